-- kustomize's rules for references, which follow their objects once, on the whole build. An object
-- answers to the names that it had before, as each of the kinds that it had.

local Index = require "k8s.index"
local Resource = require "kustomize.resource"
local edits = require "k8s.edits"
local entries = require "kustomize.entries"
local ids = require "kustomize.ids"
local lists = require "runtime.lists"
local references = require "k8s.references"

local NOTHING = {}
local ANY_KIND = ""
local SUBJECT_NAMESPACES = edits.path "subjects/namespace"

---@class kustomize.ReferenceField: references.Field
---@field target kustomize.Gvk
---@field is_role boolean It is the name in a roleRef.

---@class kustomize.Link: references.Link
---@field referrer kustomize.Resource
---@field field kustomize.ReferenceField

---@class kustomize.ReferencePass
---@field resources kustomize.Resource[]
---@field index index.Index
---@field subject_scopes table<kustomize.Resource, table<string, true>> By RoleBinding.
---@field moves? table<string, table<string, true>> By original scope: those its objects are in now.

---@param resource kustomize.Resource
---@return string?
local function scope_of(resource)
  local scope = resource.id.scope
  return scope ~= ids.CLUSTER and scope or nil
end

---@type index.Rules
local NAMING = {
  each_name = function(resource, file)
    local earlier = resource.previous
    for position = 1, #earlier do
      file(resource, earlier[position].name)
    end
  end,
  scope_of = scope_of,
}

---@param set kustomize.Set
---@return index.Index
local function index_of(set)
  local by_kind = {}
  set:each(function(resource)
    local earlier = resource.previous
    for position = 1, #earlier do
      Index.group(by_kind, earlier[position].type.kind, resource)
    end
  end)
  by_kind[ANY_KIND] = set:all()
  return Index.new(by_kind, NAMING)
end

---@param known kustomize.NameReference[]
---@param type kustomize.Type
---@return references.Plan
local function plan_for(known, type)
  local fields = {}
  for _, target in ipairs(known) do
    for _, spec in ipairs(target.specs) do
      if ids.selects(spec, type) then
        fields[#fields + 1] = {
          path = spec.path,
          kind = target.kind or ANY_KIND,
          target = target,
          is_role = spec.path:find "roleRef/name$" ~= nil,
        }
      end
    end
  end
  return references.plan(fields)
end

---@param known kustomize.NameReference[]
---@return references.Rules
local function rules_for(known)
  local plans = {}
  return {
    doc_of = function(resource)
      return resource.doc
    end,
    plan_of = function(resource)
      local type = Resource.original_id(resource).type
      plans[type] = plans[type] or plan_for(known, type)
      return plans[type]
    end,
    name_at = entries.text,
    viewpoint = function(link)
      return scope_of(link.referrer)
    end,
    takes_maps = true,
  }
end

---@param binding kustomize.Resource
---@return table<string, true>
local function read_subject_scopes(binding)
  local scopes = {}
  for subject in edits.each(binding.doc, SUBJECT_NAMESPACES) do
    if subject.kind == "ServiceAccount" then
      if subject.namespace == null then
        entries.fail(subject, "namespace", "this namespace is blank; give one, or remove the key")
      end
      scopes[entries.text(subject, "namespace")] = true
    end
  end
  scopes[binding.id.scope] = nil
  return scopes
end

---A RoleBinding also sees the service accounts of the namespaces that its subjects state.
---@param pass kustomize.ReferencePass
---@param link kustomize.Link
---@param found kustomize.Resource[]
---@return kustomize.Resource[]
local function with_other_accounts(pass, link, found)
  local binding, all = link.referrer, lists.copy(found)
  pass.subject_scopes[binding] = pass.subject_scopes[binding] or read_subject_scopes(binding)
  for scope in pairs(pass.subject_scopes[binding]) do
    for _, resource in ipairs(pass.index:within(scope, link.kind, link.name) or NOTHING) do
      if resource.id.type.kind == "ServiceAccount" and resource.id.namespace ~= "" then
        all[#all + 1] = resource
      end
    end
  end
  return all
end

---@param resource kustomize.Resource
---@param gvk kustomize.Gvk
---@return boolean
local function was_of(resource, gvk)
  local earlier = resource.previous
  for position = 1, #earlier do
    if ids.selects(gvk, earlier[position].type) then
      return true
    end
  end
  return false
end

---@param found kustomize.Resource[]
---@param gvk kustomize.Gvk
---@return kustomize.Resource[]
local function of_type(found, gvk)
  if not found[1] or not found[2] and was_of(found[1], gvk) then
    return found
  end
  return lists.filter(found, function(resource)
    return was_of(resource, gvk)
  end)
end

---@param resources kustomize.Resource[]
---@return table<string, table<string, true>>
local function moves_of(resources)
  local moves = {}
  for _, resource in ipairs(resources) do
    local from = Resource.original_id(resource).scope
    moves[from] = moves[from] or {}
    moves[from][resource.id.scope] = true
  end
  return moves
end

---A stated namespace is an original one if anything in sight came from it, or else a present one.
---@param pass kustomize.ReferencePass
---@param link kustomize.Link
---@param found kustomize.Resource[]
---@return kustomize.Resource[]
local function in_stated_namespace(pass, link, found)
  pass.moves = pass.moves or moves_of(pass.resources)
  local namespace, own_scope = entries.text(link.holder, "namespace"), scope_of(link.referrer)
  local went_to = pass.moves[namespace]
  local is_original = went_to and (not own_scope or went_to[own_scope])
  for scope in pairs(pass.subject_scopes[link.referrer] or NOTHING) do
    is_original = is_original or went_to and went_to[scope]
  end
  return lists.filter(found, function(resource)
    return (is_original and Resource.original_id(resource) or resource.id).scope == namespace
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

---Keeps those that were given the same prefixes and suffixes as the referrer.
---@param found kustomize.Resource[]
---@param referrer kustomize.Resource
---@param allows_none boolean To have none counts as the same.
---@return kustomize.Resource[]
local function with_like_affixes(found, referrer, allows_none)
  return lists.filter(found, function(resource)
    return end_alike(resource.prefix, referrer.prefix, allows_none)
      and end_alike(resource.suffix, referrer.suffix, allows_none)
  end)
end

---@param pass kustomize.ReferencePass
---@param link kustomize.Link
---@param found kustomize.Resource[] Those in sight that once had the kind and the name.
---@return kustomize.Resource[]
local function narrow(pass, link, found)
  local holder, referrer = link.holder, link.referrer
  if referrer.id.type.kind == "RoleBinding" then
    found = with_other_accounts(pass, link, found)
  end
  found = of_type(found, link.field.target)
  if link.field.is_role and holder.apiGroup and holder.kind then
    local stated = { group = entries.text(holder, "apiGroup"), kind = entries.text(holder, "kind") }
    found = of_type(found, stated)
  end
  if found[1] and link.is_map and holder.namespace ~= nil and holder.namespace ~= null then
    found = in_stated_namespace(pass, link, found)
  end
  if found[2] then
    found = with_like_affixes(found, referrer, true)
  end
  return found[2] and with_like_affixes(found, referrer, false) or found
end

---@param link kustomize.Link
---@param found kustomize.Resource[] They must agree on what the link is to state.
local function follow(link, found)
  local chosen = found[1]
  for position = 2, #found do
    local rival = found[position].id
    if rival.name ~= chosen.id.name or link.is_map and rival.namespace ~= chosen.id.namespace then
      entries.fail(link.holder, link.key, "'%s' could mean %s", link.name, Resource.describe(found))
    end
  end
  if chosen then
    references.write(link, "name", chosen.doc.metadata)
    if link.is_map and chosen.id.namespace ~= "" then
      references.write(link, "namespace", chosen.doc.metadata)
    end
  end
end

---@param set kustomize.Set
---@param known kustomize.NameReference[]
local function update(set, known)
  local pass = { index = index_of(set), resources = set:all(), subject_scopes = {} }
  references.each(pass.index, pass.resources, rules_for(known), function(link, found)
    ---@cast link kustomize.Link
    follow(link, narrow(pass, link, found))
  end)
end

return { update = update }
