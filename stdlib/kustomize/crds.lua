-- The files of a kustomization's `crds`: OpenAPI definitions by name, whose marked fields become specs.

local loader = require "kustomize.loader"
local report = require "runtime.report"
local tree = require "tree"

local crds = {}

---The part of a configuration that each mark adds to.
local MARKS = {
  ["x-kubernetes-annotation"] = "commonAnnotations",
  ["x-kubernetes-identity"] = "namePrefix",
  ["x-kubernetes-label-selector"] = "commonLabels",
}

---@param definition any
---@return Tree properties
local function properties_of(definition)
  local found = tree.type(definition) == "map"
    and (tree.get(definition, "Schema.properties") or tree.get(definition, "schema.properties"))
  return tree.type(found) == "map" and found or {}
end

---@param read table<string, table>
---@param kind string
---@param path string
---@param property Tree
local function add_marks(read, kind, path, property)
  for mark, name in pairs(MARKS) do
    if type(property[mark]) == "string" then
      table.insert(read[name], { kind = kind, path = path })
    end
  end
  local version = property["x-kubernetes-object-ref-api-version"]
  local target = property["x-kubernetes-object-ref-kind"]
  if type(version) == "string" and type(target) == "string" then
    local key = property["x-kubernetes-object-ref-name-key"] or "name"
    local spec = { kind = kind, path = ("%s/%s"):format(path, key) }
    table.insert(read.nameReference, { version = version, kind = target, specs = { spec } })
  end
end

---@param layer kustomize.Layer
---@param list Tree
---@param position integer
---@return table<string, table>
function crds.read(layer, list, position)
  local definitions = loader.read_data(layer, list, position)[1]
  local read = { commonAnnotations = {}, commonLabels = {}, namePrefix = {}, nameReference = {} }
  local is_open = {}
  local function visit(kind, name, prefix)
    is_open[name] = true
    for key, property in pairs(properties_of(definitions[name])) do
      if tree.type(property) == "map" then
        add_marks(read, kind, prefix .. key, property)
        local inner = property["$ref"]
        if type(inner) == "string" and not is_open[inner] then
          visit(kind, inner, prefix .. key .. "/")
        end
      end
    end
    is_open[name] = nil
  end
  for name, definition in pairs(tree.type(definitions) == "map" and definitions or {}) do
    if tree.type(definition) ~= "map" and definition ~= null then
      report.fail(
        definitions,
        "`crds` takes OpenAPI definitions by name; list a manifest under `resources`"
      )
    end
    local properties = properties_of(definition)
    if properties.apiVersion and properties.kind and properties.metadata then
      visit((name:gsub("^.*%.", "")), name, "")
    end
  end
  return read
end

return crds
