-- Chart.yaml, checked as Helm checks it, and in the form that templates know as .Chart.

local check = require "runtime.check"
local files = require "runtime.files"
local report = require "runtime.report"
local syntax = require "host.syntax"
local templates = require "host.template"

local metadata = {}

---@class helm.Dependency
---@field Name string
---@field Version string
---@field Repository string
---@field Condition string
---@field Alias string
---@field Tags string[]
---@field ImportValues { child: string, parent: string }[]
---@field where Tree

---@class helm.Metadata
---@field Name string
---@field Version string
---@field APIVersion string
---@field KubeVersion string
---@field Type string
---@field Annotations table<string, string>?
---@field Dependencies helm.Dependency[]? Nil is not the same as none: see helm.dependencies.
---@field [string] any

-- stylua: ignore
local CHART_TEXTS = {
  APIVersion = "apiVersion", AppVersion = "appVersion", Condition = "condition",
  Description = "description", Home = "home", Icon = "icon", KubeVersion = "kubeVersion",
  Name = "name", Tags = "tags", Type = "type", Version = "version",
}
local MAINTAINER_TEXTS = { Name = "name", Email = "email", URL = "url" }
-- stylua: ignore
local DEPENDENCY_TEXTS = {
  Alias = "alias", Condition = "condition", Name = "name", Repository = "repository",
  Version = "version",
}

---Helm takes a field's name in any case.
---@param map Tree
---@param name string
---@return string
local function key_for(map, name)
  if map[name] == nil then
    for key in pairs(map) do
      if key:lower() == name:lower() then
        return key
      end
    end
  end
  return name
end

---A field of the given type, or nil if it is missing or null.
---@param parent Tree
---@param key string|integer
---@param wanted string
---@return any
local function field(parent, key, wanted)
  local value = parent[key]
  if value == nil or value == null then
    return nil
  elseif check.type_of(value) ~= wanted then
    local phrase = check.with_article(wanted)
    report.fail(report.entry(parent, key), "this must be %s, not %s", phrase, check.describe(value))
  end
  return value
end

---Where Helm wants a string it takes any scalar, so `appVersion: 1.10` is "1.1".
---@param parent Tree
---@param key string|integer
---@return string
local function text_at(parent, key)
  local value = parent[key]
  if math.type(value) == "float" then
    return ("%.7g"):format(value)
  elseif type(value) == "number" or type(value) == "boolean" then
    return tostring(value)
  end
  return field(parent, key, "string") or ""
end

---@param parent Tree
---@param key string|integer
---@return string
local function line_at(parent, key)
  return (text_at(parent, key):gsub("%s", " "):gsub("%c", ""))
end

---@param map Tree
---@param keys table<string, string> By Go's name for each.
---@return table<string, any>
local function lines_of(map, keys)
  local result = {}
  for name, key in pairs(keys) do
    result[name] = line_at(map, key_for(map, key))
  end
  return result
end

---@generic T
---@param map Tree
---@param key string
---@param read fun(list: Tree, position: integer): T
---@return T[]
local function list_at(map, key, read)
  local list, result = field(map, key_for(map, key), "list") or {}, {}
  for position = 1, #list do
    result[#result + 1] = read(list, position)
  end
  return result
end

---@param list Tree
---@param position integer
---@return Tree
local function map_at(list, position)
  if list[position] == null then
    report.fail(report.entry(list, position), "this item is empty; remove it")
  end
  return field(list, position, "map")
end

---@param list Tree
---@param position integer
---@return { child: string, parent: string }?
local function import_at(list, position)
  local item = list[position]
  if type(item) == "string" then
    return { child = "exports." .. item, parent = "." }
  elseif check.type_of(item) == "map" then
    return { child = tostring(item.child or "<nil>"), parent = tostring(item.parent or "<nil>") }
  end
  return nil
end

---@param map Tree
---@return helm.Dependency[]?
local function dependencies_of(map)
  local taken = {}
  return field(map, key_for(map, "dependencies"), "list")
    and list_at(map, "dependencies", function(list, position)
      local item = map_at(list, position)
      local dependency = lines_of(item, DEPENDENCY_TEXTS)
      dependency.Tags = list_at(item, "tags", line_at)
      dependency.ImportValues = list_at(item, "import-values", import_at)
      dependency.where = item
      if dependency.Alias:find "[^%w_-]" then
        report.fail({ item, "alias" }, "an alias may have only letters, digits, - and _")
      end
      local name = metadata.name_in_parent(dependency)
      if taken[name] then
        report.fail(item, "a second dependency is called '%s'; give it an alias", name)
      end
      taken[name] = true
      return dependency
    end)
end

---@param map Tree
---@return table<string, string>?
local function annotations_of(map)
  local annotations = field(map, key_for(map, "annotations"), "map")
  for key in pairs(annotations or {}) do
    annotations[key] = text_at(annotations, key)
  end
  return annotations
end

---@param result helm.Metadata
---@param map Tree
local function validate(result, map)
  local name, version = result.Name, result.Version
  if name == "" or name == "." or name == ".." or name:find "/" then
    report.fail({ map, "name" }, "a chart needs a name that could be a folder's")
  elseif not report.try(templates.call, "semver", version) then
    report.fail({ map, "version" }, "a chart needs a version such as 1.2.3, not '%s'", version)
  elseif result.Type ~= "" and result.Type ~= "application" and result.Type ~= "library" then
    report.fail({ map, "type" }, "a chart's type is application or library, not '%s'", result.Type)
  end
end

---@param file helm.File
---@return Tree
local function read_map(file)
  local stream = syntax.read_yaml(files.decode(file.content, file.path), file.path, nil, true)
  return field(stream, 1, "map") or syntax.read_yaml("{}", file.path)[1]
end

---@param chart_file helm.File
---@param requirements_file helm.File? Where a chart of apiVersion v1 lists its dependencies.
---@return helm.Metadata
---@return Tree as_written
function metadata.read(chart_file, requirements_file)
  local map = read_map(chart_file)
  local result = lines_of(map, CHART_TEXTS)
  result.APIVersion = result.APIVersion == "" and "v1" or result.APIVersion
  result.Deprecated = field(map, key_for(map, "deprecated"), "boolean") or false
  result.Keywords = list_at(map, "keywords", line_at)
  result.Sources = list_at(map, "sources", line_at)
  result.Maintainers = list_at(map, "maintainers", function(list, position)
    return lines_of(map_at(list, position), MAINTAINER_TEXTS)
  end)
  result.Annotations = annotations_of(map)
  result.Dependencies = requirements_file and dependencies_of(read_map(requirements_file))
    or dependencies_of(map)
  validate(result, map)
  return result, map
end

---@param dependency helm.Dependency
---@return string
function metadata.name_in_parent(dependency)
  return dependency.Alias ~= "" and dependency.Alias or dependency.Name
end

---A constraint that cannot be read is not met.
---@param version string
---@param constraint string
---@return boolean
function metadata.meets(version, constraint)
  local is_valid, is_met = report.try(templates.call, "semverCompare", constraint, version)
  return is_valid and is_met
end

return metadata
