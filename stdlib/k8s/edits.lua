-- The edits that the `k8s` stages and kustomize both make. What they differ in comes as arguments.

local host = require "host.fields"

local edits = {}

local NOTHING = {}

---@type table<string, FieldSearch>
local searches = {}

---The search for one path, which may create it.
---@param path string
---@return FieldSearch
function edits.path(path)
  searches[path] = searches[path] or host.search { { path = path, create = true } }
  return searches[path]
end

---Iterates over the fields that a search finds: the holder, the key and the position of the spec.
---@param root Tree
---@param search FieldSearch
---@param create? "holder"|"map"
---@param cause? Tree With `cause_key`, the entry that what is created takes its origin from.
---@param cause_key? Key
---@return fun(): Tree, string, integer
---@return table?
function edits.each(root, search, create, cause, cause_key)
  local found, last = host.find(root, search, create, cause, cause_key), 0
  if not found then
    return next, --[[@as function]]
      NOTHING
  end
  return function()
    last = last + 3
    return found[last - 2], found[last - 1], found[last]
  end
end

---A change of namespace.
---@class edits.Move
---@field from Tree With `key`, the entry that has the namespace.
---@field key Key
---@field edit "set"|"fill" With "fill", what has a namespace keeps it.
---@field takes_subject fun(subject: Tree): boolean? Whether a subject of a binding moves too.

local OWN_NAMESPACE, NAMESPACE = edits.path "metadata/namespace", edits.path "namespace"
local SUBJECTS = host.search({ { path = "subjects[]/namespace", create = true } }, true)

---@param move edits.Move
---@param doc Tree
---@param kind string
---@param is_namespaced boolean
function edits.move(move, doc, kind, is_namespaced)
  if is_namespaced then
    host.edit(doc, OWN_NAMESPACE, move.edit, move.from, move.key)
  end
  if kind == "RoleBinding" or kind == "ClusterRoleBinding" then
    for subject in edits.each(doc, SUBJECTS, "holder") do
      if move.takes_subject(subject) then
        host.edit(subject, NAMESPACE, move.edit, move.from, move.key)
      end
    end
  end
end

return edits
