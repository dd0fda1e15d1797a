-- Makes the fields that name an object follow its renaming. This runs once, on the whole build.

local Set = require "kustomize.set"
local edits = require "k8s.edits"
local entries = require "kustomize.entries"
local host = require "host.fields"
local ids = require "kustomize.ids"
local lists = require "runtime.lists"
local trees = require "host.tree"

local references = {}

local NOTHING = {}
local SUBJECT_NAMESPACES = edits.path "subjects/namespace"

---@class references.Index
---@field by_name table<string, kustomize.Resource[]> By earlier name.
---@field by_scope table<string, table<string, kustomize.Resource[]>> By present scope, then that.
---@field moved table<string, table<string, true>> By original scope: the scopes its objects are in.

---@alias references.Path { path: string, target: kustomize.Gvk, is_role: boolean }

---The fields in which one type can name others.
---@class references.Plan
---@field search FieldSearch
---@field [integer] references.Path

---A field of one resource, and what it may name.
---@class references.Search
---@field index references.Index
---@field referrer kustomize.Resource
---@field target kustomize.Gvk
---@field role? kustomize.Gvk What a roleRef says of its target.
---@field other_scopes table<string, true> The namespaces of a RoleBinding's service accounts.

---@param map table
---@param key any
---@return table
local function ensure(map, key)
  map[key] = map[key] or {}
  return map[key]
end

---@param resources kustomize.Resource[]
---@param can_be_named fun(type: kustomize.Type): boolean
---@return references.Index
local function index_of(resources, can_be_named)
  local index = { by_name = {}, by_scope = {}, moved = {} }
  for _, resource in ipairs(resources) do
    local original = Set.original_id(resource)
    ensure(index.moved, original.scope)[resource.id.scope] = true
    local is_indexed = original.type ~= resource.id.type or can_be_named(original.type)
    for _, id in ipairs(is_indexed and resource.previous or NOTHING) do
      local named = ensure(index.by_name, id.name)
      if named[#named] ~= resource then
        named[#named + 1] = resource
        table.insert(ensure(ensure(index.by_scope, resource.id.scope), id.name), resource)
      end
    end
  end
  return index
end

---@param resource kustomize.Resource
---@param gvk kustomize.Gvk
---@return boolean
local function was_of(resource, gvk)
  for _, id in ipairs(resource.previous) do
    if ids.selects(gvk, id.type) then
      return true
    end
  end
  return false
end

---@param search references.Search
---@param found kustomize.Resource[]
---@param resources kustomize.Resource[]?
---@param accounts_only? boolean
local function add_fitting(search, found, resources, accounts_only)
  resources = resources or NOTHING
  for position = 1, #resources do
    local resource = resources[position]
    local id = resource.id
    if
      was_of(resource, search.target)
      and (not search.role or was_of(resource, search.role))
      and (not accounts_only or id.type.kind == "ServiceAccount" and id.namespace ~= "")
    then
      found[#found + 1] = resource
    end
  end
end

---The objects of the right kind that once had the name, and that the referrer can see.
---@param search references.Search
---@param name string
---@return kustomize.Resource[]
local function candidates(search, name)
  local found, own_scope, by_scope = {}, search.referrer.id.scope, search.index.by_scope
  if own_scope == ids.CLUSTER then
    add_fitting(search, found, search.index.by_name[name])
    return found
  end
  add_fitting(search, found, ensure(by_scope, own_scope)[name])
  add_fitting(search, found, ensure(by_scope, ids.CLUSTER)[name])
  for scope in next, search.other_scopes do
    add_fitting(search, found, ensure(by_scope, scope)[name], true)
  end
  return found
end

---A stated namespace is an original one if anything in sight came from it, or else a present one.
---@param search references.Search
---@param found kustomize.Resource[]
---@param namespace string
---@return kustomize.Resource[]
local function in_namespace(search, found, namespace)
  local own_scope, scopes = search.referrer.id.scope, search.index.moved[namespace]
  local is_original = scopes and (own_scope == ids.CLUSTER or scopes[own_scope])
  for scope in pairs(search.other_scopes) do
    is_original = is_original or scopes and scopes[scope]
  end
  return lists.filter(found, function(resource)
    return (is_original and Set.original_id(resource) or resource.id).scope == namespace
  end)
end

---@param a kustomize.Affix?
---@param b kustomize.Affix?
---@param allows_none boolean
---@return boolean
local function end_alike(a, b, allows_none)
  if not a or not b then
    return allows_none or a == b
  end
  return a.text == b.text and end_alike(a.inner, b.inner, true)
end

---Of several, keeps those that were given the same prefixes and suffixes as the referrer.
---@param found kustomize.Resource[]
---@param referrer kustomize.Resource
---@return kustomize.Resource[]
local function narrow(found, referrer)
  for _, allows_none in ipairs(found[2] and { true, false } or NOTHING) do
    found = not found[2] and found
      or lists.filter(found, function(resource)
        return end_alike(resource.prefix, referrer.prefix, allows_none)
          and end_alike(resource.suffix, referrer.suffix, allows_none)
      end)
  end
  return found
end

---@param search references.Search
---@param holder Tree With `key`, the entry that has the name.
---@param key Key
---@param has_namespace boolean Whether `holder.namespace` goes with it.
local function follow(search, holder, key, has_namespace)
  local name = entries.text(holder, key)
  if not search.index.by_name[name] then
    return
  end
  local found = candidates(search, name)
  if has_namespace and holder.namespace ~= nil and holder.namespace ~= null then
    found = in_namespace(search, found, entries.text(holder, "namespace"))
  end
  found = narrow(found, search.referrer)
  local chosen = found[1]
  for _, rival in ipairs(found) do
    if
      rival.id.name ~= chosen.id.name
      or has_namespace and rival.id.namespace ~= chosen.id.namespace
    then
      entries.fail(holder, key, "'%s' could mean %s", name, Set.describe(found))
    end
  end
  if chosen then
    entries.copy(holder, key, chosen.doc.metadata, "name")
    if has_namespace and chosen.id.namespace ~= "" then
      entries.copy(holder, "namespace", chosen.doc.metadata, "namespace")
    end
  end
end

---@param search references.Search
---@param holder Tree
---@param key Key
local function follow_value(search, holder, key)
  local value = holder[key]
  local kind = trees.kind(value)
  if kind == "list" then
    for position in ipairs(value) do
      follow_value(search, value, position)
    end
  elseif not kind then
    follow(search, holder, key, false)
  elseif value.name == nil then
    entries.fail(holder, key, "this should name a %s, but it has no `name`", search.target.kind)
  else
    follow(search, value, "name", true)
  end
end

---@param resource kustomize.Resource
---@return table<string, true>
local function subject_namespaces(resource)
  local namespaces = NOTHING
  if resource.id.type.kind == "RoleBinding" then
    namespaces = {}
    for subject in edits.each(resource.doc, SUBJECT_NAMESPACES) do
      if subject.kind == "ServiceAccount" then
        if subject.namespace == null then
          entries.fail(subject, "namespace", "this namespace is blank; give one, or remove the key")
        end
        namespaces[entries.text(subject, "namespace")] = true
      end
    end
    namespaces[resource.id.scope] = nil
  end
  return namespaces
end

---@param known kustomize.NameReference[]
---@param type kustomize.Type
---@return references.Plan
local function links_of(known, type)
  local links = {}
  for _, target in ipairs(known) do
    for _, spec in ipairs(target.specs) do
      if ids.selects(spec, type) then
        links[#links + 1] =
          { path = spec.path, target = target, is_role = spec.path:find "roleRef/name$" ~= nil }
      end
    end
  end
  links.search = host.search(links)
  return links
end

---@param index references.Index
---@param resource kustomize.Resource
---@param links references.Plan
local function update_one(index, resource, links)
  local search = { index = index, referrer = resource, other_scopes = subject_namespaces(resource) }
  for holder, key, position in edits.each(resource.doc, links.search) do
    local link = links[position]
    local states_role = link.is_role and holder.apiGroup and holder.kind
    search.target = link.target
    search.role = states_role
        and { group = entries.text(holder, "apiGroup"), kind = entries.text(holder, "kind") }
      or nil
    follow_value(search, holder, key)
  end
end

---@param set kustomize.Set
---@param known kustomize.NameReference[]
function references.update(set, known)
  local links, targets = {}, {}
  for _, resource in ipairs(set:all()) do
    local type = Set.original_id(resource).type
    if not links[type] then
      links[type] = links_of(known, type)
      for _, link in ipairs(links[type]) do
        targets[link.target.kind or ""] = true
      end
    end
  end
  local index = index_of(set:all(), function(type)
    return targets[type.kind] or targets[""]
  end)
  for _, resource in ipairs(set:all()) do
    local own = links[Set.original_id(resource).type]
    if own[1] then
      update_one(index, resource, own)
    end
  end
end

return references
