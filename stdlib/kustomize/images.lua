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
---@alias images.Index table<string, [Tree, string][]>

---@param index images.Index
---@param field [Tree, string]
local function file(index, field)
  local last_part = ("/" .. entries.text(field[1], field[2])):match "^.*/([^:@]*)"
  index[last_part] = index[last_part] or {}
  table.insert(index[last_part], field)
end

---Removes and returns the fields whose image a name may match.
---@param index images.Index
---@param name string
---@return [Tree, string][]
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

---A field that is both in a container and on a spec's path is there twice, as in kustomize.
---@param set kustomize.Set
---@param list kustomize.Spec[]
---@return images.Index
local function index_images(set, list)
  local index, specs_for = {}, specs.by_type(list)
  for _, resource in ipairs(set:all()) do
    local type = resource.id.type
    for _, container in ipairs(workloads.containers(resource.doc, CONTAINER_LISTS)) do
      file(index, { container, "image" })
    end
    for _, spec in ipairs(type.kind ~= "CustomResourceDefinition" and specs_for(type) or {}) do
      for holder, key in entries.along(resource.doc, spec.path) do
        entries.expect_scalar(holder, key, "an image")
        file(index, { holder, key })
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
  local new, suffixed = { name = change.newName, tag = change.newTag, digest = change.digest }, {}
  for _, field in ipairs(take(index, name)) do
    local holder, key = field[1], field[2]
    local reference = entries.text(holder, key)
    if matches(reference) then
      local image = workloads.parse_image(reference)
      if suffix then
        if suffixed[holder] then
          report.warn(entries.where(change, cause), "kustomize adds a tagSuffix twice; use newTag")
        end
        new.tag, suffixed[holder] = (image.tag or "") .. suffix, true
      end
      entries.put(holder, key, workloads.change_image(image, new), change, cause)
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
