-- The identity of a resource, read so that a malformed one causes no error here.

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

---Resources by kind and name, which makes following references linear.
---@class resource.Index
---@field private by_kind table<any, table<string, Tree[]>>
local Index = {}
Index.__index = Index

---@param docs Tree[]
---@return resource.Index
function resource.index(docs)
  local by_kind = {}
  for _, doc in ipairs(docs) do
    local kind, name = doc.kind, resource.name(doc)
    if kind and name then
      by_kind[kind] = by_kind[kind] or {}
      by_kind[kind][name] = by_kind[kind][name] or {}
      table.insert(by_kind[kind][name], doc)
    end
  end
  return setmetatable({ by_kind = by_kind }, Index)
end

---Those in `namespace`, or else those that state none and so could be in it. Without a namespace,
---all of that kind and name.
---@param kind any
---@param name any
---@param namespace string?
---@return Tree[]
function Index:find(kind, name, namespace)
  local named = self.by_kind[kind] and self.by_kind[kind][name] or {}
  if not namespace then
    return named
  end
  local exact, unplaced = {}, {}
  for _, doc in ipairs(named) do
    local own = resource.namespace(doc)
    if own == namespace or not own then
      table.insert(own and exact or unplaced, doc)
    end
  end
  return #exact > 0 and exact or unplaced
end

return resource
