-- Replacements, which copy a field of one object into others.

local Resource = require "kustomize.resource"
local assignment = require "kustomize.assignment"
local entries = require "kustomize.entries"
local field_path = require "kustomize.field_path"
local history = require "host.history"
local ids = require "kustomize.ids"
local lists = require "runtime.lists"
local loader = require "kustomize.loader"
local report = require "runtime.report"
local selectors = require "kustomize.selector"
local shapes = require "kustomize.shapes"
local trees = require "host.tree"

local replacements = {}

local DEFAULT_PATH = "metadata.name"

---@param set kustomize.Set
---@param source Tree
---@return kustomize.Resource
local function source_resource(set, source)
  local name, namespace = source.name, source.namespace
  local function is_meant(id)
    local own = id.namespace == "" and "default" or id.namespace
    return (not name or id.name == name)
      and (not namespace or own == namespace)
      and ids.selects(source, id.type)
  end
  local found = lists.filter(set:named(name), function(resource)
    return Resource.any_id(resource, is_meant)
  end)
  if not found[1] then
    report.fail(source, "this source matches nothing%s", name and set:hint(name, source.kind) or "")
  elseif found[2] then
    report.fail(
      source,
      "a source must match one object, but this matches %s",
      Resource.describe(found)
    )
  end
  return found[1]
end

---@param set kustomize.Set
---@param source Tree
---@return assignment.Value
local function read_source(set, source)
  local resource, path = source_resource(set, source), source.fieldPath or DEFAULT_PATH
  local query = { steps = field_path.split(path), cause = { source, "fieldPath" } }
  local match = field_path.find(resource.doc, query)[1]
  local value = match and match.holder[match.key]
  if not match or value == null or trees.kind(value) and next(value) == nil then
    entries.fail(source, "fieldPath", "%s has nothing at %s", Resource.describe { resource }, path)
  end
  local box, options = trees.list(), source.options or {}
  entries.copy(box, 1, match.holder, match.key)
  if options.delimiter then
    entries.expect_scalar(box, 1, "a source with a delimiter")
    local parts = entries.split(entries.text(box, 1), options.delimiter)
    local part = parts[(options.index or 0) + 1]
    if not part then
      entries.fail(options, "index", "the value has %d parts, and the index counts from 0", #parts)
    end
    -- A part of a number is a number.
    local is_typed = type(value) ~= "string" and (tonumber(part) or #parts == 1)
    local put = is_typed and entries.put_plain or entries.put
    put(box, 1, part, box, 1)
  end
  history.copied(box, 1, { source, source.fieldPath and "fieldPath" })
  return { box = box }
end

---@param replacement Tree
---@return assignment.Value
local function read_source_value(replacement)
  local box = trees.list()
  entries.copy(box, 1, replacement, "sourceValue")
  return { box = box, is_untyped = true }
end

---@param task assignment.Task
---@param set kustomize.Set
---@param resource kustomize.Resource
---@param target Tree
local function copy_into(task, set, resource, target)
  local paths, creates =
    target.fieldPaths and target.fieldPaths[1] and target.fieldPaths, task.options.create
  for position, path in ipairs(paths or { DEFAULT_PATH }) do
    local cause = paths and { paths, position } or { target, "select" }
    local query =
      { steps = field_path.split(path), cause = cause, is_target = true, creates = creates }
    if not assignment.apply(task, resource.doc, query) then
      local hint = creates and "" or "; see options.create"
      field_path.fail(query, "%s has no %s%s", Resource.describe { resource }, path, hint)
    end
  end
  local before = resource.id
  set:refresh(resource)
  if resource.id.name == "" or resource.id.type.kind == "" then
    report.fail(target, "this leaves %s without a name or a kind", ids.describe(before))
  end
end

---@param selector kustomize.Selector
---@param resource kustomize.Resource
---@return boolean
local function has_matching_id(selector, resource)
  local earlier = resource.previous
  return Resource.any_id(resource, function(id)
    -- An earlier id has the namespace that was in effect, and the present one only what is stated.
    local is_earlier = id ~= resource.id or id == earlier[#earlier]
    return selector.type(id.type)
      and selector.name(id.name)
      and selector.namespace(is_earlier and id.scope or id.namespace)
  end)
end

---@param rejections kustomize.Selector[]
---@param resource kustomize.Resource
---@return boolean
local function is_rejected(rejections, resource)
  for _, rejection in ipairs(rejections) do
    local by_metadata = rejection.metadata and rejection.metadata(resource.doc)
    if by_metadata or rejection.has_id and has_matching_id(rejection, resource) then
      return true
    end
  end
  return false
end

---@param set kustomize.Set
---@param target Tree
---@return kustomize.Resource[]
local function targeted(set, target)
  if not target.select then
    report.fail(target, "this target has no `select`")
  end
  local wanted, rejections = selectors.compile(target.select), {}
  for position, rejection in ipairs(target.reject or {}) do
    rejections[position] = selectors.compile(rejection)
  end
  return lists.filter(set:named(wanted.literal_name), function(resource)
    return has_matching_id(wanted, resource)
      and (not wanted.metadata or wanted.metadata(resource.doc))
      and not is_rejected(rejections, resource)
  end)
end

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param replacement Tree
local function apply_one(layer, set, replacement)
  if (replacement.source == nil) == (replacement.sourceValue == nil) or not replacement.targets then
    report.fail(replacement, "a replacement needs `targets`, and either `source` or `sourceValue`")
  end
  local value = replacement.source and read_source(set, replacement.source)
    or read_source_value(replacement)
  for _, target in ipairs(replacement.targets) do
    local task = { value = value, options = target.options or {}, untyped = layer.build.untyped }
    for _, resource in ipairs(targeted(set, target)) do
      copy_into(task, set, resource, target)
    end
  end
end

---@param layer kustomize.Layer
---@param entry Tree With a `path`.
---@return Tree[]
local function read_file(layer, entry)
  if entry.source or entry.targets and entry.targets[1] then
    report.fail(entry, "a replacement has either a `path`, or its own source and targets")
  end
  local stream = loader.read_data(layer, entry, "path")
  if not stream[1] then
    entries.fail(entry, "path", "this file has no replacements")
  end
  local is_list = trees.kind(stream[1]) == "list"
  local shape = is_list and { shapes.REPLACEMENT } or shapes.REPLACEMENT
  local read = shapes.conform(stream, 1, shape, shapes.AS_PLUGIN)
  return is_list and read or { read }
end

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param list Tree
function replacements.apply(layer, set, list)
  for _, entry in ipairs(list) do
    for _, replacement in ipairs(entry.path and read_file(layer, entry) or { entry }) do
      apply_one(layer, set, replacement)
    end
  end
end

return replacements
