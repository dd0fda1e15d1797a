-- Values: from files and flags, and down through a chart and its subcharts.

local check = require "runtime.check"
local documents = require "runtime.documents"
local files = require "runtime.files"
local helm = require "host.helm"
local merge = require "host.merge"
local report = require "runtime.report"
local syntax = require "host.syntax"
local templates = require "host.template"
local trees = require "host.tree"

local values = {}

---@return Tree
function values.new_map()
  return templates.retype({}, "plain")
end

---@param stream Tree
---@return Tree
function values.of_stream(stream)
  local merged = nil
  for position, doc in ipairs(stream) do
    if check.type_of(doc) ~= "map" then
      local where = { stream, ("[%d]"):format(position) }
      report.fail(where, "values must be a map, not %s", check.describe(doc))
    end
    merged = merged and merge.deep(merged, doc, true) or doc
  end
  return merged or values.new_map()
end

---Reads a values file as Helm does: several documents are merged, and none is an empty map.
---@param path string From the working folder.
---@return Tree
function values.read_file(path)
  return values.of_stream(documents.read_yaml(files.decode(files.read(path), path), path))
end

---@param file helm.File? A chart's values.yaml.
---@return Tree
function values.read_defaults(file)
  if not file then
    return values.new_map()
  end
  local stream = syntax.read_yaml(files.decode(file.content, file.path), file.path, nil, true)
  return templates.import(values.of_stream(stream), "helm")
end

---What the user supplies, in Helm's order of precedence.
---@param options helm.RenderOptions
---@return Tree
function values.supplied(options)
  local supplied = values.new_map()
  for _, layer in ipairs(options.values or {}) do
    merge.deep(supplied, layer, true)
  end
  supplied = templates.import(supplied, "helm")
  for _, flag in ipairs(options.set or {}) do
    trees.set_flag(supplied, flag.text, false, flag.where)
  end
  for _, flag in ipairs(options.set_string or {}) do
    trees.set_flag(supplied, flag.text, true, flag.where)
  end
  for _, flag in ipairs(options.set_file or {}) do
    local text = flag.name .. "=" .. flag.content:gsub("[\\,{]", "\\%0")
    trees.set_flag(supplied, text, true, flag.where)
  end
  return templates.retype(supplied, "int64")
end

---@param part helm.Part
---@param map Tree
---@param keeps_nulls boolean?
local function coalesce(part, map, keeps_nulls)
  helm.add_defaults(map, part.defaults, part.child_names, keeps_nulls)
  for _, child in ipairs(part.children) do
    local name = child.name
    if map[name] == nil then
      templates.share(map, name, values.new_map())
    elseif trees.kind(map[name]) ~= "map" then
      report.fail(
        report.entry(map, name),
        "%s holds the values of a subchart, so it must be a map, not %s",
        name,
        check.describe(map[name])
      )
    end
    helm.inherit_globals(map[name], map)
    coalesce(child, map[name], keeps_nulls)
  end
end

---A copy of `supplied` with the defaults of a chart and its subcharts, and globals passed down.
---@param part helm.Part
---@param supplied Tree
---@param keeps_nulls? boolean
---@return Tree
function values.coalesced(part, supplied, keeps_nulls)
  local copy = trees.copy(supplied)
  coalesce(part, copy, keeps_nulls)
  return copy
end

---The same to be read only. Each subchart needs one, so it shares what it can with `supplied`.
---@param part helm.Part
---@param supplied Tree
---@return Tree
function values.for_conditions(part, supplied)
  local copy = helm.copy_for_defaults(supplied, part.defaults, part.child_names)
  coalesce(part, copy)
  return copy
end

---The value at a path of keys with dots between them, as Chart.yaml writes one.
---@param map Tree
---@param path string
---@return any
function values.at(map, path)
  local value = map
  for key in (path .. "."):gmatch "([^.]*)%." do
    if trees.kind(value) ~= "map" then
      return nil
    end
    value = value[key]
  end
  return value
end

---Warns of each supplied value whose type is not that of the chart's default.
---@param part helm.Part
---@param supplied any
---@param prefix string
function values.check_types(part, supplied, prefix)
  if trees.kind(supplied) ~= "map" then
    return
  end
  helm.check_types(supplied, part.defaults, prefix)
  -- The defaults of a chart with declared dependencies already hold those of its subcharts.
  for _, child in ipairs(#part.dependencies == 0 and part.children or {}) do
    values.check_types(child, supplied[child.name], prefix .. child.name .. ".")
  end
end

return values
