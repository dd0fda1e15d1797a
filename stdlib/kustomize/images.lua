-- The image transformer.

local entries = require "kustomize.entries"
local report = require "runtime.report"
local selectors = require "kustomize.selector"
local shared = require "k8s.images"
local specs = require "kustomize.specs"

local images = {}

local IN_CONTAINERS = shared.search { "containers", "initContainers" }
local VERSION = "(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?$"
local ANY_NAME = "/"

---@class images.Change
---@field config Tree
---@field position integer
---@field matches fun(reference: string): boolean

---The changes by the last part of the names that they can match, so that a long list of them is
---not tried against every image. Those that are patterns are under ANY_NAME.
---@alias images.Index table<string, images.Change[]>

---@param configs Tree[]
---@return images.Index
local function index_of(configs)
  local index = {}
  for position, config in ipairs(configs) do
    local name = config.name or ""
    local is_literal = selectors.is_literal((name:gsub("%.", "")))
    local last_part = is_literal and ("/" .. name):match "/([^/.:@]*)$" or ANY_NAME
    local matches = selectors.regex("^" .. name .. VERSION, config, "name")
    index[last_part] = index[last_part] or {}
    table.insert(index[last_part], { config = config, position = position, matches = matches })
  end
  return index
end

---@param index images.Index
---@param reference string
---@param after integer A position.
---@return images.Change? change The first after that which matches.
local function next_change(index, reference, after)
  local first
  for _, last_part in ipairs { ("/" .. reference):match "^.*/([^:@]*)", ANY_NAME } do
    for _, change in ipairs(index[last_part] or {}) do
      if first and change.position > first.position then
        break
      elseif change.position > after and change.matches(reference) then
        first = change
      end
    end
  end
  return first
end

---@param config Tree
---@param reference string
---@param is_repeat boolean kustomize comes twice to a container's image that is on a spec's path.
---@return images.Result
local function apply(config, reference, is_repeat)
  local image = shared.parse(reference)
  local new = { name = config.newName, tag = config.newTag, digest = config.digest }
  local cause = new.tag and "newTag"
    or new.digest and "digest"
    or config.tagSuffix and "tagSuffix"
    or "newName"
  if cause == "tagSuffix" then
    new.tag = (image.tag or "") .. config.tagSuffix
    if is_repeat then
      report.warn(entries.where(config, cause), "kustomize adds a tagSuffix twice; use newTag")
    end
  end
  return { reference = shared.change(image, new), cause = config, cause_key = cause }
end

---@param index images.Index
---@return images.Rule
local function rule_of(index)
  return function(reference, visits)
    local result
    local change = next_change(index, reference, 0)
    while change do
      for visit = 1, visits do
        local new = change.matches(reference) and apply(change.config, reference, visit > 1)
        if new and new.reference ~= reference then
          result, reference = new, new.reference
        end
      end
      change = next_change(index, reference, change.position)
    end
    return result
  end
end

---@param set kustomize.Set
---@param configs Tree[] Each sees what those before it did.
---@param list kustomize.Spec[]
function images.change(set, configs, list)
  local rewrite, plans = shared.rewriter(rule_of(index_of(configs)), true), specs.plans(list)
  local searches = { IN_CONTAINERS }
  for _, resource in ipairs(set:all()) do
    local type = resource.id.type
    searches[2] = plans[type].search
    rewrite(resource.doc, type.kind, searches)
  end
end

return images
