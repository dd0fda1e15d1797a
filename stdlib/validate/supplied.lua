-- The schemas that --schema supplies: CRDs, and a cluster's OpenAPI documents.

local check = require "runtime.check"
local kinds = require "k8s.kinds"
local lists = require "runtime.lists"
local report = require "runtime.report"
local resource = require "k8s.resource"
local schemas = require "host.schema"
local tree = require "host.tree"

---@class supplied.Definition
---@field document Tree
---@field reference string The `$ref` of the kind's schema in it.
---@field references table<string, string> The `$ref` of each type, by its name in the built-in table.

local supplied = {
  ---By "Kind.group".
  ---@type table<string, Tree>
  crds = {},
  ---By "Kind.group" and version.
  ---@type table<string, table<string, supplied.Definition>>
  definitions = {},
}

---The built-in table corrects what OpenAPI says of quantities and of required fields.
---@param definition Tree Edited in place.
---@param short_name string
local function correct(definition, short_name)
  local known = schemas.find(short_name)
  if known and short_name == "resource.Quantity" then
    definition.type, definition.format, definition.oneOf = known.type, known.format, nil
  elseif known and check.is(definition.required, "list") then
    local required = lists.filter(definition.required, function(field)
      return lists.has(known.required or {}, field)
    end)
    definition.required = tree.list(table.unpack(required))
  end
end

---@param document Tree
---@param definitions Tree
---@param prefix string
local function add_openapi(document, definitions, prefix)
  local references = {}
  for name, definition in pairs(definitions) do
    if check.is(definition, "map") then
      local short_name = name:match "^io%.k8s%..*%.([^.]+%.[^.]+%.[^.]+)$" or name
      short_name = short_name:gsub("^api%.", "")
      references[short_name] = prefix .. name
      correct(definition, short_name)
      for _, identity in ipairs(resource.maps(definition, "x-kubernetes-group-version-kind[*]")) do
        local kind = kinds.name_of {
          apiVersion = ("%s/%s"):format(identity.group, identity.version),
          kind = identity.kind,
        }
        supplied.definitions[kind] = supplied.definitions[kind] or {}
        supplied.definitions[kind][tostring(identity.version)] =
          { document = document, reference = prefix .. name, references = references }
      end
    end
  end
end

---@param doc any
---@return boolean is_schema
local function add(doc)
  if not check.is(doc, "map") then
    return false
  elseif doc.kind == "CustomResourceDefinition" then
    kinds.learn(doc)
    supplied.crds[kinds.defined_by(doc) or ""] = doc
    return true
  end
  local version_3 = tree.get(doc, "components.schemas")
  local definitions = version_3 or doc.swagger and doc.definitions
  if check.is(definitions, "map") then
    add_openapi(doc, definitions, version_3 and "#/components/schemas/" or "#/definitions/")
    return true
  end
  local has_schema = false
  for _, item in ipairs(tree.select(doc, "items[*]")) do
    has_schema = add(item) or has_schema
  end
  return has_schema
end

---@param path string A file, folder or glob.
function supplied.load(path)
  local _, docs = require("runtime.operands").read { path }
  local has_schema = false
  for _, doc in ipairs(docs) do
    has_schema = add(doc) or has_schema
  end
  if not has_schema then
    report.fail(nil, "--schema %s holds no CustomResourceDefinition or OpenAPI document", path)
  end
end

return supplied
