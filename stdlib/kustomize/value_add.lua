-- The ValueAddTransformer, which sets fields to a value, by default the name of its folder.

local edits = require "k8s.edits"
local entries = require "kustomize.entries"
local field_path = require "kustomize.field_path"
local lists = require "runtime.lists"
local loader = require "kustomize.loader"
local names = require "kustomize.names"
local paths = require "runtime.paths"
local report = require "runtime.report"
local selectors = require "kustomize.selector"
local shapes = require "kustomize.shapes"
local trim = require("text").trim

local value_add = {}

---@param path string
---@param position integer From 1.
---@param part string
---@return string
local function with_path_part(path, position, part)
  local root, rest = path:match "^(/?)(.*)$"
  local parts = rest == "" and {} or entries.split(rest, "/")
  table.insert(parts, math.min(position, #parts + 1), part)
  return loader.clean(root .. table.concat(parts, "/"))
end

---@param doc Tree
---@param config Tree
---@param target Tree
local function set_field(doc, config, target)
  local steps, position = field_path.parts(target.fieldPath, "/"), target.filePathPosition or 0
  local query = { steps = steps, cause = { target, "fieldPath" }, creates = true }
  local match = field_path.find(doc, query)[1]
  if match then
    local holder, key, value = match.holder, match.key, config.value
    entries.expect_scalar(holder, key, "a ValueAddTransformer")
    -- To kustomize, even `null` is a path.
    local spelling, is_quoted = entries.spelling(holder, key)
    if position > 0 then
      value = with_path_part(spelling, position, value)
    end
    local put = is_quoted and entries.put or entries.put_plain
    put(holder, key, value, config, "value")
  end
end

---@param set kustomize.Set
---@param config Tree
---@param target Tree
local function add_to(set, config, target)
  if not target.fieldPath or (target.filePathPosition or 0) < 0 then
    report.fail(target, "a target needs a fieldPath, and its filePathPosition cannot be negative")
  end
  local move = target.fieldPath == "metadata/namespace" and names.new_move(config, "value")
  selectors.each(set, target.selector or {}, function(resource)
    if move then
      local type = resource.id.type
      edits.move(move, resource.doc, type.kind, not type.is_cluster_scoped)
    else
      set_field(resource.doc, config, target)
    end
    set:refresh(resource)
  end)
end

---@param layer kustomize.Layer
---@param config Tree
---@return Tree[]
local function targets_of(layer, config)
  local targets = lists.copy(config.targets or {})
  local stream = config.targetFilePath and loader.read_data(layer, config, "targetFilePath")
  if stream and stream[1] then
    local file = shapes.conform(stream, 1, shapes.VALUE_TARGETS, shapes.AS_PLUGIN)
    lists.append(targets, file.targets or {})
  end
  if not targets[1] then
    report.fail(config, "this transformer has no targets")
  end
  return targets
end

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param config Tree
function value_add.transform(layer, set, config)
  local value = trim(config.value or "")
  if value == "" then
    value = select(2, paths.split(layer.real))
  end
  entries.put(config, "value", value, config, "value")
  for _, target in ipairs(targets_of(layer, config)) do
    add_to(set, config, target)
  end
end

return value_add
