-- The image transformer.

local entries = require "kustomize.entries"
local report = require "runtime.report"
local selectors = require "kustomize.selector"
local specs = require "kustomize.specs"
local workloads = require "k8s.workloads"

local images = {}

local CONTAINER_LISTS = { "containers", "initContainers" }
local VERSION = "(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?$"

---The fields that hold images, by the last part of the image's name, so that a long list of
---changes does not try each against all.
---@alias images.Index table<string, images.Field[]>

---@class images.Field
---@field holder Tree
---@field key string
---@field reference string
---@field visits integer kustomize comes twice to a container's image that is on a spec's path.

---@param index images.Index
---@param field images.Field
local function file(index, field)
  local last_part = ("/" .. field.reference):match "^.*/([^:@]*)"
  index[last_part] = index[last_part] or {}
  table.insert(index[last_part], field)
end

---Removes and returns the fields whose image a name may match.
---@param index images.Index
---@param name string
---@return images.Field[]
local function take(index, name)
  local last_part = selectors.is_literal((name:gsub("%.", ""))) and name:match "[^/]*$"
  local taken = {}
  for key, list in
    pairs(last_part and not last_part:find "[.:@]" and { [last_part] = index[last_part] } or index)
  do
    table.move(list, 1, #list, #taken + 1, taken)
    index[key] = nil
  end
  return taken
end

---@param set kustomize.Set
---@param list kustomize.Spec[]
---@return images.Index
local function index_images(set, list)
  local index, specs_for, known = {}, specs.by_type(list), {}
  local function visit(holder, key)
    local field = key == "image" and known[holder] or nil
    if not field then
      entries.expect_scalar(holder, key, "an image")
      field = { holder = holder, key = key, reference = entries.text(holder, key), visits = 0 }
      known[holder] = key == "image" and field or known[holder]
      file(index, field)
    end
    field.visits = field.visits + 1
  end
  for _, resource in ipairs(set:all()) do
    local type = resource.id.type
    for _, container in ipairs(workloads.containers(resource.doc, CONTAINER_LISTS)) do
      visit(container, "image")
    end
    for _, spec in ipairs(type.kind ~= "CustomResourceDefinition" and specs_for(type) or {}) do
      for holder, key in entries.along(resource.doc, spec.path) do
        visit(holder, key)
      end
    end
  end
  return index
end

---@param index images.Index
---@param change Tree
local function apply(index, change)
  local name = change.name or ""
  local matches = selectors.regex("^" .. name .. VERSION, change, "name")
  local suffix = not change.newTag and not change.digest and change.tagSuffix
  local cause = change.newTag and "newTag"
    or change.digest and "digest"
    or suffix and "tagSuffix"
    or "newName"
  local new = { name = change.newName, tag = change.newTag, digest = change.digest }
  for _, field in ipairs(take(index, name)) do
    for visit = 1, field.visits do
      if matches(field.reference) then
        local image = workloads.parse_image(field.reference)
        new.tag = suffix and (image.tag or "") .. suffix or new.tag
        if suffix and visit > 1 then
          report.warn(entries.where(change, cause), "kustomize adds a tagSuffix twice; use newTag")
        end
        local reference = workloads.change_image(image, new)
        if reference ~= field.reference then
          field.reference = reference
          entries.put(field.holder, field.key, reference, change, cause)
        end
      end
    end
    file(index, field)
  end
end

---@param set kustomize.Set
---@param changes Tree[] Each sees what those before it did.
---@param list kustomize.Spec[]
function images.change(set, changes, list)
  local index = changes[1] and index_images(set, list)
  for _, change in ipairs(changes) do
    apply(index, change)
  end
end

return images
