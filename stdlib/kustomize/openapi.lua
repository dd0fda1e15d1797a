-- The document that a kustomization's `openapi` names: the lists that merge, and the kinds without a
-- namespace.

local ids = require "kustomize.ids"
local loader = require "kustomize.loader"
local schemas = require "kustomize.schemas"
local tree = require "tree"

local openapi = {}

---The parts of a schema that lead to a merged list, with their references resolved.
---@param schema any
---@param resolve fun(name: string): table?
---@return table?
local function prune(schema, resolve)
  if tree.type(schema) ~= "map" then
    return nil
  elseif type(schema["$ref"]) == "string" then
    return resolve((schema["$ref"]:gsub("^.*/", "")))
  end
  local kept, properties = {}, {}
  for _, keyword in ipairs { "patch-strategy", "patch-merge-key", "list-map-keys" } do
    kept["x-kubernetes-" .. keyword] = schema["x-kubernetes-" .. keyword]
  end
  for name, property in pairs(tree.type(schema.properties) == "map" and schema.properties or {}) do
    properties[name] = prune(property, resolve)
  end
  kept.properties = next(properties) and properties
  kept.items = schema.type == "array" and prune(schema.items, resolve) or nil
  kept.additionalProperties = prune(schema.additionalProperties, resolve)
  return next(kept) and kept
end

---@param gvk Tree
---@return kustomize.Type
local function type_of(gvk)
  local group = (gvk.group or "") ~= "" and gvk.group .. "/" or ""
  return ids.type(group .. tostring(gvk.version), tostring(gvk.kind))
end

---@param definitions Tree
---@param given table<string, table> Those that it need not have.
---@return kustomize.Schemas
local function defined_by(definitions, given)
  local pruned, names, ready = {}, {}, {}
  local function resolve(name)
    if pruned[name] == nil then
      pruned[name] = false -- Ends a definition that refers to itself.
      pruned[name] = prune(definitions[name], resolve) or given[name] or false
    end
    return pruned[name] or nil
  end
  for name, definition in pairs(definitions) do
    for _, gvk in ipairs(tree.select(definition, '["x-kubernetes-group-version-kind"][*]')) do
      names[type_of(gvk)] = name
    end
  end
  return function(type)
    ready[type] = ready[type] or names[type] and tree.copy(resolve(names[type]) or {})
    return ready[type]
  end
end

---A custom kind has no namespace if it is served, and none of its paths has one.
---@param paths Tree
local function learn_scopes(paths)
  local is_namespaced = {}
  for path, methods in pairs(paths) do
    for _, gvk in ipairs(tree.select(methods, 'get["x-kubernetes-group-version-kind"]')) do
      local type = type_of(gvk)
      is_namespaced[type] = is_namespaced[type] or path:find "namespaces/{namespace}" ~= nil
      if schemas.is_custom(type) then
        type.is_cluster_scoped = not is_namespaced[type]
      end
    end
  end
end

---@param stream Tree
---@param key string
---@return Tree map Empty if the document has none.
local function section(stream, key)
  local value = tree.type(stream[1]) == "map" and stream[1][key]
  return tree.type(value) == "map" and value or {}
end

---Makes a layer's `openapi.path` the schemas of the whole build, from here on. The built-in ones
---stay only if kustomize has had a use for them: for a patch, and then below the document's, or for
---the scope of a custom kind, and then above.
---@param layer kustomize.Layer
function openapi.adopt(layer)
  local build, stream = layer.build, loader.read_data(layer, layer.spec.openapi, "path")
  local has_patched = build.schemas ~= nil
  local keeps_built_in = has_patched or ids.has_met(schemas.is_custom)
  local own =
    defined_by(section(stream, "definitions"), keeps_built_in and schemas.DEFINITIONS or {})
  build.has_openapi = true
  function build.schemas(type)
    local built_in = keeps_built_in and schemas.built_in(type) or nil
    return has_patched and own(type) or built_in or own(type)
  end
  learn_scopes(section(stream, "paths"))
  repeat
    layer.set:rescope()
    layer = layer.parent
  until not layer
end

return openapi
