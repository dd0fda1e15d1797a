-- The transformers that change ids: namespace, prefix and suffix. References follow at the end.

local Resource = require "kustomize.resource"
local edits = require "k8s.edits"
local fields = require "k8s.fields"
local host = require "host.fields"
local report = require "runtime.report"
local specs = require "kustomize.specs"

local names = {}

---@param _ kustomize.Spec
---@param type kustomize.Type
---@return boolean
local function has_fixed_name(_, type)
  return fields.FIXED_NAMES[type.kind]
    and (type.kind ~= "APIService" or type.group == "apiregistration.k8s.io")
end

---@param set kustomize.Set
---@param side "prefix"|"suffix"
---@param config Tree With `field`, the entry that has the text.
---@param field string
---@param list kustomize.Spec[]
function names.affix(set, side, config, field, list)
  local affix, plans = config[field], specs.plans(list, has_fixed_name)
  if not affix then
    return
  end
  local around = setmetatable({}, {
    -- Resources that have had the same affixes share one chain of them.
    __index = function(chains, inner)
      chains[inner] = { text = affix, inner = inner or nil }
      return chains[inner]
    end,
  })
  set:each(function(resource)
    local plan = plans[Resource.original_id(resource).type]
    for position = 1, #plan do
      if plan[position].path == "metadata/name" then
        resource[side] = around[resource[side] or false]
        Resource.remember(resource)
      end
    end
    host.edit(resource.doc, plan.search, side, config, field)
    set:refresh(resource)
  end)
end

---Which subjects of a binding move, by the values of setRoleBindingSubjects.
---@type table<string, fun(subject: Tree): boolean>
names.SUBJECT_MODES = {
  allServiceAccounts = function(subject)
    return subject.kind == "ServiceAccount"
  end,
  defaultOnly = function(subject)
    return subject.name == "default"
  end,
  none = function()
    return false
  end,
}

---@param config Tree With `field`, the entry that has the namespace.
---@param field string
---@param subjects? string One of SUBJECT_MODES.
---@param unset_only? boolean
---@return edits.Move
function names.new_move(config, field, subjects, unset_only)
  return {
    from = config,
    key = field,
    edit = unset_only and "fill" or "set",
    takes_subject = names.SUBJECT_MODES[subjects or "defaultOnly"],
  }
end

---Whether kustomize ignores a spec, because its own rules cover that field.
---@param spec kustomize.Spec
---@param type kustomize.Type
---@return any
local function is_settled(spec, type)
  local is_binding = type.kind == "RoleBinding" or type.kind == "ClusterRoleBinding"
  return spec.path == "metadata/namespace"
    or spec.path == "metadata/name" and type.api_version ~= "v1"
    or spec.path == "subjects/namespace" and is_binding and spec.kind
end

---@param set kustomize.Set
---@param move edits.Move
---@param list kustomize.Spec[]
function names.move(set, move, list)
  local plans = specs.plans(list, is_settled)
  set:each(function(resource)
    -- A chart was given the namespace, and has put its objects where it wants them.
    if not resource.from_helm then
      local type = resource.id.type
      Resource.remember(resource)
      edits.move(move, resource.doc, type.kind, not type.is_cluster_scoped)
      if plans[type][1] then
        host.edit(resource.doc, plans[type].search, move.edit, move.from, move.key)
      end
      set:refresh(resource)
    end
  end)
  set:check_distinct(report.entry(move.from, move.key))
end

return names
