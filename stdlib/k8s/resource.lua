-- The identity and the parts of a resource, read so that a malformed one causes no error here.

local fields = require "k8s.fields"
local tree = require "tree"

local resource = {}

local HASHED_NAME = "^(.+)%-" .. ("[2456789bcdfghkmt]"):rep(10) .. "$"

---@param doc Tree
---@param field string
---@return string?
local function metadata_text(doc, field)
  local metadata = doc.metadata
  local value = type(metadata) == "table" and metadata[field]
  return type(value) == "string" and value ~= "" and value or nil
end

---@param doc Tree
---@return string?
function resource.name(doc)
  return metadata_text(doc, "name")
end

---@param doc Tree
---@return string?
function resource.namespace(doc)
  return metadata_text(doc, "namespace")
end

---The name of a generated ConfigMap or Secret without the hash that kustomize appends.
---@param kind any
---@param name string?
---@return string? stem Nil if it has no such hash.
function resource.without_hash(kind, name)
  return (kind == "ConfigMap" or kind == "Secret") and name and name:match(HASHED_NAME) or nil
end

---"Deployment/web", or "Deployment/web in shop".
---@param doc Tree
---@return string
function resource.describe(doc)
  local namespace = resource.namespace(doc)
  return ("%s/%s%s"):format(
    doc.kind or "?",
    resource.name(doc) or "?",
    namespace and " in " .. namespace or ""
  )
end

---The maps that a path matches.
---@param root Tree
---@param path string
---@return Tree[]
function resource.maps(root, path)
  local maps = {}
  for _, value in ipairs(tree.select(root, path)) do
    maps[#maps + 1] = tree.type(value) == "map" and value or nil
  end
  return maps
end

local POD_TEMPLATES = {}
for kind, start in pairs(fields.POD_TEMPLATES) do
  POD_TEMPLATES[kind] = start:sub(1, -2):gsub("/", ".")
end

---The pod template of a workload, or a Pod itself.
---@param doc Tree
---@return Tree?
function resource.pod_template(doc)
  local path = POD_TEMPLATES[doc.kind]
  return path and resource.maps(doc, path)[1]
end

return resource
