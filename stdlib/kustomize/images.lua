-- The image transformer.

local report = require "runtime.report"
local selectors = require "kustomize.selector"
local shared = require "k8s.images"
local specs = require "kustomize.specs"

local images = {}

local IN_CONTAINERS = shared.search { "containers", "initContainers" }
local VERSION = "(:[a-zA-Z0-9_.{}-]*)?(@sha256:[a-zA-Z0-9_.{}-]*)?$"

---@class images.Change
---@field config Tree
---@field position integer
---@field matches fun(reference: string): boolean

---Spares trying a long list of changes against every image. A name is a regular expression, but
---most have nothing special in them except dots.
---@class images.Index
---@field by_name table<string, images.Change[]> Those.
---@field outlines table<integer, table<string, true>> By length: their dots, with `x` between.
---@field patterns images.Change[] The others.

---@param configs Tree[]
---@return images.Index
local function index_of(configs)
  local index = { by_name = {}, outlines = {}, patterns = {} }
  for position, config in ipairs(configs) do
    local name, list = config.name or "", index.patterns
    if selectors.is_literal((name:gsub("%.", ""))) then
      list = index.by_name[name] or {}
      index.by_name[name], index.outlines[#name] = list, index.outlines[#name] or {}
      index.outlines[#name][name:gsub("[^.]", "x")] = true
    end
    local matches = selectors.regex("^" .. name .. VERSION, config, "name")
    list[#list + 1] = { config = config, position = position, matches = matches }
  end
  return index
end

---@param index images.Index
---@param reference string
---@return images.Change[][] lists Each in order; they hold every change that can match.
local function candidates(index, reference)
  local lists = { index.patterns }
  for stop in (reference .. ":"):gmatch "()[:@]" do
    for outline in pairs(index.outlines[stop - 1] or {}) do
      local name = outline:gsub("()(x+)", function(start, run)
        return reference:sub(start, start + #run - 1)
      end)
      lists[#lists + 1] = index.by_name[name]
    end
  end
  return lists
end

---@param index images.Index
---@param reference string
---@param after integer A position.
---@return images.Change? change The first after that which matches.
local function next_change(index, reference, after)
  local first
  for _, list in ipairs(candidates(index, reference)) do
    for _, change in ipairs(list) do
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
      report.warn(report.entry(config, cause), "kustomize adds a tagSuffix twice; use newTag")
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
  set:each(function(resource)
    local type = resource.id.type
    searches[2] = plans[type].search
    rewrite(resource.doc, type.kind, searches)
  end)
end

return images
