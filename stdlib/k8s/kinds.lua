-- What is known of a kind: its scope, schema and list keys. That comes from the CRDs that this run
-- has seen, or else from the built-in table, schemas.yaml.

local schemas = require "host.schema"
local tree = require "tree"

local kinds = {}

local OBJECT_METADATA = { metadata = { ["$ref"] = "meta.v1.ObjectMeta" } }
local SOURCE_KEYS = { "ref", "name", { "repoURL", "chart", "path" } }
kinds.SOURCE_KEYS = SOURCE_KEYS

---@type table<string, merge.Keys>
local LIST_KEYS = {
  ["Application.argoproj.io"] = { ["spec.sources"] = SOURCE_KEYS },
  ["ApplicationSet.argoproj.io"] = { ["spec.template.spec.sources"] = SOURCE_KEYS },
}

---@type table<string, Tree> CRDs by "Kind.group".
local definitions = {}

---@type table<string, table<string, Tree>> Schemas by "Kind.group" and version.
local known_schemas = {}

---@param doc any
---@return string group "" for the core group.
---@return string version
function kinds.group_of(doc)
  local api_version = type(doc) == "table" and doc.apiVersion
  if type(api_version) ~= "string" then
    return "", ""
  end
  local group, version = api_version:match "^(.*)/([^/]*)$"
  return group or "", version or api_version
end

---"Deployment.apps", or "Service" in the core group.
---@param doc any
---@return string
function kinds.name_of(doc)
  local kind = type(doc) == "table" and doc.kind
  local group = kinds.group_of(doc)
  if type(kind) ~= "string" then
    return ""
  end
  return group == "" and kind or kind .. "." .. group
end

---@param crd Tree
---@return string? name The "Kind.group" that a CustomResourceDefinition defines.
function kinds.defined_by(crd)
  local kind, group = tree.get(crd, "spec.names.kind"), tree.get(crd, "spec.group")
  return type(kind) == "string" and type(group) == "string" and kind .. "." .. group or nil
end

---@type table<string, Tree|false>? Within `apart`: the definitions that were there before it.
local replaced

---Takes a CustomResourceDefinition into account from now on.
---@param crd Tree
function kinds.learn(crd)
  local name = kinds.defined_by(crd)
  if name then
    if replaced and replaced[name] == nil then
      replaced[name] = definitions[name] or false
    end
    definitions[name], known_schemas[name] = crd, nil
  end
end

---Calls a function that does not fail, and then forgets the CRDs that it has learnt.
---@generic T
---@param run fun(): T
---@return T
function kinds.apart(run)
  local outer, inner = replaced, {}
  replaced = inner
  local result = run()
  replaced = outer
  for name, before in pairs(inner) do
    definitions[name], known_schemas[name] = before or nil, nil
  end
  return result
end

---@param name string
---@return Tree?
function kinds.crd_of(name)
  return definitions[name]
end

---@param name string
---@return Tree?
local function built_in(name)
  local entry = schemas.find(name)
  return entry and entry.scope and entry
end

---The names of the table's kinds.
---@return string[]
function kinds.all()
  return schemas.find("kinds").names
end

---@param name string
---@return table<string, string>? types The table's name for each version of the kind.
function kinds.versions_of(name)
  return (built_in(name) or {}).versions
end

---Whether the API server has a Go type for the kind, as it has for no custom resource.
---@param name string
---@return boolean
function kinds.is_built_in(name)
  return built_in(name) ~= nil and not name:find "%.argoproj%.io$"
end

---Whether the built-in table or a CRD describes the kind.
---@param doc Tree
---@return boolean
function kinds.is_known(doc)
  local name = kinds.name_of(doc)
  return (definitions[name] or built_in(name)) ~= nil
end

---An unknown kind counts as namespaced, as most are.
---@param doc Tree
---@return boolean
function kinds.is_namespaced(doc)
  local name = kinds.name_of(doc)
  local scope = definitions[name] and tree.get(definitions[name], "spec.scope")
  return (scope or (built_in(name) or {}).scope) ~= "Cluster"
end

---@param name string
---@param version string
---@return Tree
local function find_schema(name, version)
  for _, served in ipairs(tree.select(definitions[name] or {}, "spec.versions[*]")) do
    local schema = type(served) == "table"
      and served.name == version
      and tree.get(served, "schema.openAPIV3Schema")
    if schema then
      return schemas.with_properties(schema, OBJECT_METADATA)
    end
  end
  -- Merge keys seldom change between versions, so any version beats none.
  local versions = (built_in(name) or {}).versions or {}
  local definition = versions[version] or select(2, next(versions))
  return definition and schemas.find(definition) or schemas.with_properties(nil, OBJECT_METADATA)
end

---The schema to merge a resource by. That of an unknown kind describes only its metadata.
---@param doc any
---@return Tree
function kinds.schema(doc)
  local name, _, version = kinds.name_of(doc), kinds.group_of(doc)
  known_schemas[name] = known_schemas[name] or {}
  known_schemas[name][version] = known_schemas[name][version] or find_schema(name, version)
  return known_schemas[name][version]
end

---The keys that the user gave, and the built-in ones for the other lists of the kind.
---@param doc any
---@param given merge.Keys?
---@return merge.Keys?
function kinds.list_keys(doc, given)
  local usual = LIST_KEYS[kinds.name_of(doc)]
  if not usual or not given then
    return given or usual
  end
  local keys = tree.copy(given)
  for path, ways in pairs(usual) do
    keys[path] = keys[path] or ways
  end
  return keys
end

return kinds
