-- What Argo CD does to the documents of every type of source.

local check = require "runtime.check"
local history = require "host.history"
local kinds = require "k8s.kinds"
local report = require "runtime.report"
local resource = require "k8s.resource"
local tree = require "tree"

local resources = {}

---The API server leaves the kind out of the items of a SecretList and its like.
---@param list Tree
---@return Tree[]
local function items_of(list)
  local kind = type(list.kind) == "string" and list.kind:match "^(.+)List$"
  for _, item in ipairs(kind and list.items or {}) do
    if tree.type(item) == "map" and not item.kind and not item.apiVersion then
      item.apiVersion, item.kind = list.apiVersion, kind
    end
  end
  return list.items
end

---Go writes a List without items as `items: null`.
---@param doc Tree
---@return boolean
local function is_empty_list(doc)
  return doc.items == null and doc.spec == nil and doc.status == nil
end

---Appends documents to `docs`, with each List replaced by its items.
---@param docs Tree[]
---@param more Tree[]
---@return Tree[] docs
function resources.append(docs, more)
  for _, doc in ipairs(more) do
    if check.type_of(doc) ~= "map" then
      local where = type(doc) == "table" and doc or nil
      report.fail(where, "a resource must be a map, not %s", check.describe(doc))
    elseif tree.type(doc.items) == "list" then
      resources.append(docs, items_of(doc))
    elseif not is_empty_list(doc) then
      if doc.kind == "CustomResourceDefinition" then
        kinds.learn(doc)
      end
      docs[#docs + 1] = doc
    end
  end
  return docs
end

---@param doc Tree
---@param namespace string?
---@param where Where
local function set_namespace(doc, namespace, where)
  if tree.type(doc.metadata) ~= "map" then
    return
  elseif not kinds.is_namespaced(doc) then
    doc.metadata.namespace = nil
    return
  end
  local own = doc.metadata.namespace
  if namespace and (own == nil or own == null or own == "") then
    doc.metadata.namespace = namespace
    history.locate(doc.metadata, "namespace", where)
  end
end

---Gives namespaced resources a namespace, takes it from the others, and of two with one identity
---keeps the last.
---@param docs Tree[] Edited in place.
---@param destination { namespace: string? }
---@return Tree[]
function resources.place(docs, destination)
  local namespace, where = destination.namespace, { destination, "namespace" }
  local latest, hidden, kept = {}, {}, {}
  for _, doc in ipairs(docs) do
    set_namespace(doc, namespace, where)
    local name = resource.name(doc)
    local identity = name
      and table.concat({ kinds.name_of(doc), resource.namespace(doc) or "", name }, "\0")
    local earlier = latest[identity]
    if earlier then
      hidden[earlier] = true
      local place = report.place(earlier)
      report.warn(
        doc,
        "%s is also at %s; Argo CD applies only this one",
        resource.describe(doc),
        place
      )
    end
    if identity then
      latest[identity] = doc
    end
  end
  for _, doc in ipairs(docs) do
    kept[#kept + 1] = not hidden[doc] and doc or nil
  end
  return kept
end

return resources
