-- The transformers that change ids: namespace, prefix and suffix. References follow at the end.

local Set = require "kustomize.set"
local entries = require "kustomize.entries"
local fields = require "k8s.fields"
local specs = require "kustomize.specs"
local trees = require "host.tree"

local names = {}

---@param type kustomize.Type
---@return boolean
local function has_fixed_name(type)
  return fields.FIXED_NAMES[type.kind]
    and (type.kind ~= "APIService" or type.group == "apiregistration.k8s.io")
end

---@param set kustomize.Set
---@param side "prefixes"|"suffixes"
---@param config Tree With `field`, the entry that has the text.
---@param field string
---@param list kustomize.Spec[]
function names.affix(set, side, config, field, list)
  local affix, specs_for = config[field], specs.by_type(list)
  for _, resource in ipairs(affix and set:all() or {}) do
    local type = Set.original_id(resource).type
    for _, spec in ipairs(has_fixed_name(type) and {} or specs_for(type)) do
      if spec.path == "metadata/name" then
        resource[side] = resource[side] or {}
        table.insert(resource[side], affix)
        Set.remember(resource)
      end
      for holder, key in
        entries.along(resource.doc, spec.path, spec.create and "holder", config, field)
      do
        entries.expect_scalar(holder, key, field)
        local old = entries.text(holder, key)
        entries.put(holder, key, side == "prefixes" and affix .. old or old .. affix, config, field)
      end
    end
    set:refresh(resource)
  end
end

---@class kustomize.Move
---@field config Tree With `field`, the entry that has the namespace.
---@field field string
---@field specs kustomize.Spec[]
---@field unset_only? boolean
---@field subjects? "defaultOnly"|"allServiceAccounts"|"none" Which subjects of bindings move.

---@param move kustomize.Move
---@param holder Tree
---@param key string
local function set_namespace(move, holder, key)
  entries.expect_scalar(holder, key, "a namespace")
  if not move.unset_only or entries.text(holder, key) == "" then
    entries.copy(holder, key, move.config, move.field)
  end
end

---@param move kustomize.Move
---@param binding Tree
local function move_subjects(move, binding)
  local field, wanted = "name", "default"
  if move.subjects == "allServiceAccounts" then
    field, wanted = "kind", "ServiceAccount"
  end
  local subjects = move.subjects ~= "none" and trees.kind(binding.subjects) and binding.subjects
  for _, subject in ipairs(subjects or {}) do
    if trees.kind(subject) == "map" and subject[field] == wanted then
      set_namespace(move, subject, "namespace")
    end
  end
end

---@param move kustomize.Move
---@param resource kustomize.Resource
---@param list kustomize.Spec[] Those for its type.
function names.move_one(move, resource, list)
  local doc, type = resource.doc, resource.id.type
  local is_binding = type.kind == "RoleBinding" or type.kind == "ClusterRoleBinding"
  if not type.is_cluster_scoped then
    set_namespace(move, doc.metadata, "namespace")
  end
  if is_binding then
    move_subjects(move, doc)
  end
  for _, spec in ipairs(list) do
    local is_settled = spec.path == "metadata/namespace"
      or spec.path == "metadata/name" and type.api_version ~= "v1"
      or spec.path == "subjects/namespace" and is_binding and spec.kind
    if not is_settled then
      for holder, key in
        entries.along(doc, spec.path, spec.create and "holder", move.config, move.field)
      do
        set_namespace(move, holder, key)
      end
    end
  end
end

---@param set kustomize.Set
---@param move kustomize.Move
function names.move(set, move)
  local specs_for = specs.by_type(move.specs)
  for _, resource in ipairs(set:all()) do
    -- A chart was given the namespace, and has put its objects where it wants them.
    if not resource.from_helm then
      Set.remember(resource)
      names.move_one(move, resource, specs_for(resource.id.type))
      set:refresh(resource)
    end
  end
  set:check_distinct(entries.where(move.config, move.field))
end

return names
