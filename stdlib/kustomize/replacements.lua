-- Replacements, which copy a field of one object into others.

local Set = require "kustomize.set"
local check = require "runtime.check"
local entries = require "kustomize.entries"
local field_path = require "kustomize.field_path"
local history = require "host.history"
local ids = require "kustomize.ids"
local loader = require "kustomize.loader"
local report = require "runtime.report"
local selectors = require "kustomize.selector"
local shapes = require "kustomize.shapes"
local syntax = require "host.syntax"
local trees = require "host.tree"

local replacements = {}

local DEFAULT_PATH = "metadata.name"

---The value being copied, as the only item of a list, where it keeps its spelling and origin.
---@alias replacements.Box Tree

---@param set kustomize.Set
---@param source Tree
---@return kustomize.Resource
local function source_resource(set, source)
  local name, namespace, found = source.name, source.namespace, {}
  local function is_meant(id)
    local own = id.namespace == "" and "default" or id.namespace
    return (not name or id.name == name)
      and (not namespace or own == namespace)
      and ids.selects(source, id.type)
  end
  for _, resource in ipairs(name and set:with("name", name) or set:all()) do
    found[#found + 1] = Set.any_id(resource, is_meant) and resource or nil
  end
  if not found[1] then
    report.fail(source, "this source matches nothing%s", name and set:hint(name, source.kind) or "")
  elseif found[2] then
    report.fail(source, "a source must match one object, but this matches %s", Set.describe(found))
  end
  return found[1]
end

---@param set kustomize.Set
---@param source Tree
---@return replacements.Box
local function read_source(set, source)
  local resource, path = source_resource(set, source), source.fieldPath or DEFAULT_PATH
  local query = { steps = field_path.split(path), cause = { source, "fieldPath" } }
  local match = field_path.find(resource.doc, query)[1]
  local value = match and match.holder[match.key]
  if not match or value == null or trees.kind(value) and next(value) == nil then
    entries.fail(source, "fieldPath", "%s has nothing at %s", Set.describe { resource }, path)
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
    entries.put(box, 1, part, box, 1)
  end
  history.copied(box, 1, { source, source.fieldPath and "fieldPath" })
  return box
end

---@param old string
---@param new string
---@param options Tree
---@return string
local function spliced(old, new, options)
  local parts, index = entries.split(old, options.delimiter), options.index or 0
  if index < 0 then
    table.insert(parts, 1, new)
  else
    parts[math.min(index, #parts) + 1] = new
  end
  return table.concat(parts, options.delimiter)
end

---A scalar keeps its type, and one that a replacement has made takes that of its text.
---@param match field_path.Match
---@param box replacements.Box
---@param options Tree
---@param untyped table<Tree, table<Key, true>> The entries that replacements have made.
local function assign(match, box, options, untyped)
  local holder, key = match.holder, match.key
  local old, text = holder[key], entries.text(box, 1)
  if options.delimiter then
    entries.expect_scalar(holder, key, "a target with a delimiter")
    text = spliced(entries.text(holder, key), text, options)
  end
  if trees.kind(old) or old == nil and trees.kind(box[1]) then
    entries.copy(holder, key, box, 1)
  elseif old == nil or untyped[holder] and untyped[holder][key] then
    untyped[holder] = untyped[holder] or {}
    untyped[holder][key] = true
    entries.put_plain(holder, key, text, box, 1)
  elseif type(old) == "string" then
    entries.put(holder, key, text, box, 1)
  else
    local place = report.place(report.entry(holder, key))
    entries.put_plain(holder, key, text, box, 1)
    if
      type(holder[key]) ~= type(old)
      or math.type(old) == "integer" and math.type(holder[key]) == "float"
    then
      entries.fail(
        box,
        1,
        "this is %s, so kustomize cannot put it in place of %s at %s",
        check.describe(holder[key]),
        check.describe(old),
        place
      )
    end
  end
end

---Replaces inside YAML or JSON that a string holds. kustomize writes JSON anew, with sorted keys.
---@param match field_path.Match
---@param query field_path.Query
---@param replace fun(root: Tree, query: field_path.Query): boolean
---@return boolean has_matched
local function replace_embedded(match, query, replace)
  local holder, key = match.holder, match.key
  local text = holder[key]
  local stream = loader.parse(text, "(embedded text)", report.entry(holder, key))
  local root = trees.kind(stream[1]) and trees.copy(stream[1])
  local inner =
    { steps = match.rest, cause = query.cause, is_target = true, creates = query.creates }
  if not root or not replace(root, inner) then
    return false
  elseif text:find "^%s*[{[]" then
    text = syntax.write_json(root, text:find "\n" and text:find "  " and "  " or nil, true, true)
  else
    text = syntax.write({ root }):match "^%s*(.*%S)"
  end
  entries.put(holder, key, text, query.cause[1], query.cause[2])
  return true
end

---@param layer kustomize.Layer
---@param resource kustomize.Resource
---@param box replacements.Box
---@param target Tree
local function copy_into(layer, resource, box, target)
  local options = target.options or {}
  local function replace(root, query)
    local has_matched = false
    for _, match in ipairs(field_path.find(root, query)) do
      if not match.rest then
        assign(match, box, root == resource.doc and options or {}, layer.build.untyped)
      end
      has_matched = not match.rest or replace_embedded(match, query, replace) or has_matched
    end
    return has_matched
  end
  local paths = target.fieldPaths and target.fieldPaths[1] and target.fieldPaths
  for position, path in ipairs(paths or { DEFAULT_PATH }) do
    local cause = paths and { paths, position } or { target, "select" }
    local query =
      { steps = field_path.split(path), cause = cause, is_target = true, creates = options.create }
    if query.steps[1] == "metadata" and query.steps[2] == "annotations" and query.steps[3] then
      entries.as_strings(resource.doc.metadata, "annotations")
    end
    if not replace(resource.doc, query) then
      entries.fail(
        cause[1],
        cause[2],
        "%s has no %s%s",
        Set.describe { resource },
        path,
        options.create and "" or "; see options.create"
      )
    end
  end
end

---@param selector kustomize.Selector
---@param resource kustomize.Resource
---@return boolean
local function has_matching_id(selector, resource)
  local earlier = Set.earlier_ids(resource)
  return Set.any_id(resource, function(id)
    -- An earlier id has the namespace that was in effect, and the present one only what is stated.
    local is_earlier = id ~= resource.id or id == earlier[#earlier]
    return selector.type(id.type)
      and selector.name(id.name)
      and selector.namespace(is_earlier and id.scope or id.namespace)
  end)
end

---@param set kustomize.Set
---@param target Tree
---@return kustomize.Resource[]
local function targeted(set, target)
  if not target.select then
    report.fail(target, "this target has no `select`")
  end
  local wanted, rejections, found = selectors.compile(target.select), {}, {}
  for position, rejection in ipairs(target.reject or {}) do
    rejections[position] = selectors.compile(rejection)
  end
  for _, resource in ipairs(wanted.candidates(set)) do
    local is_wanted = has_matching_id(wanted, resource)
      and (not wanted.metadata or wanted.metadata(resource.doc))
    for _, rejection in ipairs(is_wanted and rejections or {}) do
      is_wanted = is_wanted
        and not (rejection.metadata and rejection.metadata(resource.doc))
        and not (rejection.has_id and has_matching_id(rejection, resource))
    end
    found[#found + 1] = is_wanted and resource or nil
  end
  return found
end

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param replacement Tree
local function apply_one(layer, set, replacement)
  if (replacement.source == nil) == (replacement.sourceValue == nil) or not replacement.targets then
    report.fail(replacement, "a replacement needs `targets`, and either `source` or `sourceValue`")
  end
  local box = replacement.source and read_source(set, replacement.source) or trees.list()
  if replacement.sourceValue then
    entries.copy(box, 1, replacement, "sourceValue")
  end
  for _, target in ipairs(replacement.targets) do
    for _, resource in ipairs(targeted(set, target)) do
      copy_into(layer, resource, box, target)
      set:refresh(resource)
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
  local read = shapes.conform(stream, 1, shape, { unknown_fields = true, unquoted_text = true })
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
