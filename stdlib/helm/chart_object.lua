-- What the templates of a chart know as .Chart.

local helm = require "host.helm"
local history = require "host.history"
local metadata = require "helm.metadata"
local templates = require "host.template"
local trees = require "host.tree"

local chart_object = {}

---@param list Value[]
---@return Tree
local function as_list(list)
  return trees.list(table.unpack(list))
end

---@param dependency helm.Dependency
---@return table
local function dependency_object(dependency)
  local imports = trees.list()
  for position, import in ipairs(dependency.ImportValues) do
    imports[position] = templates.retype(import, "string_map")
  end
  return {
    Alias = dependency.Alias,
    Condition = dependency.Condition,
    Enabled = true,
    ImportValues = imports,
    Name = metadata.name_in_parent(dependency),
    Repository = dependency.Repository,
    Tags = as_list(dependency.Tags),
    Version = dependency.Version,
  }
end

---@param part helm.Part
---@param is_root boolean
---@return Tree
function chart_object.new(part, is_root)
  local described = part.chart.metadata
  local object = {}
  for name, value in pairs(described) do
    if type(value) ~= "table" then
      object[name] = value
    end
  end
  object.Name, object.IsRoot = part.name, is_root
  object.Keywords, object.Sources = as_list(described.Keywords), as_list(described.Sources)
  object.Maintainers = as_list(described.Maintainers)
  object.Dependencies = trees.list()
  for position, dependency in ipairs(part.dependencies) do
    object.Dependencies[position] = dependency_object(dependency)
  end
  local annotations = described.Annotations
  object.Annotations = annotations and templates.retype(annotations, "string_map")
    or helm.nil_string_map()
  local copy = trees.copy(object)
  for name, key in pairs { AppVersion = "appVersion", Name = "name", Version = "version" } do
    history.locate(copy, name, { part.chart.chart_yaml, key })
  end
  return copy
end

---@param part helm.Part
---@param objects table<helm.Part, Tree> Has the `.Chart` of each of its children.
function chart_object.locate_aliases(part, objects)
  local by_alias = {}
  for _, dependency in ipairs(part.dependencies) do
    by_alias[dependency.Alias] = dependency
  end
  for _, child in ipairs(part.children) do
    if by_alias[child.name] then
      history.locate(objects[child], "Name", { by_alias[child.name].where, "alias" })
    end
  end
end

return chart_object
