-- The changes that an API server refuses to make to a resource that exists.

local deletion = require "diff.deletion"
local kinds = require "k8s.kinds"
local schemas = require "host.schema"
local tree = require "host.tree"

---Says whether a change at or below its path is refused.
---@alias diff.Rule fun(old: Tree, new: Tree, difference: host.Difference): any

---@param value any
---@return boolean
local function is_nothing(value)
  return value == nil or value == null
end

local function always()
  return true
end

local function never()
  return false
end

---For a field that the server fills in, so that stating its default changes nothing.
---@param path string
---@param default any
---@return diff.Rule
local function defaults_to(path, default)
  local function value_in(doc)
    local value = tree.get(doc, path)
    return is_nothing(value) and default or value
  end
  return function(old, new)
    return not tree.equal(value_in(old), value_in(new))
  end
end

---@type diff.Rule
local function once_set(_, _, difference)
  return difference.old ~= nil and difference.old ~= ""
end

---@type diff.Rule
local function if_marked(old)
  return old.immutable == true
end

---An address that is left out is kept, and one that was left out has been allotted.
---@type diff.Rule
local function cluster_address(old, new, difference)
  local is_alias = tree.get(old, "spec.type") == "ExternalName"
    or tree.get(new, "spec.type") == "ExternalName"
  return not is_alias and difference.new ~= nil and difference.new ~= ""
end

---@type diff.Rule
local function while_balanced(old, new)
  return tree.get(old, "spec.type") == "LoadBalancer"
    and tree.get(new, "spec.type") == "LoadBalancer"
end

---@param quantity any
---@return number
local function size_of(quantity)
  local is_scalar = type(quantity) == "string" or type(quantity) == "number"
  return is_scalar and schemas.quantity(quantity) or 0
end

---@type diff.Rule
local function if_smaller(_, _, difference)
  return size_of(difference.new) < size_of(difference.old)
end

---The fields of a claim that the server fills in, whatever they were.
local CLAIM_DEFAULTS =
  { apiVersion = "v1", kind = "PersistentVolumeClaim", volumeMode = "Filesystem" }

---@type diff.Rule
local function claim_template(_, _, difference)
  local name, old, new = difference.path:match "%f[%w]%w+$", difference.old, difference.new
  if name == "storage" then
    return size_of(old) ~= size_of(new)
  end
  local default = CLAIM_DEFAULTS[name]
  return not default or (old or default) ~= (new or default)
end

local SCHEDULING_PATHS = {
  "^spec%.template%.metadata",
  "^spec%.template%.spec%.nodeSelector",
  "^spec%.template%.spec%.tolerations",
  "^spec%.template%.spec%.schedulingGates",
  "^spec%.template%.spec%.affinity%.nodeAffinity",
}

---Where a suspended Job's pods are to run may still change.
---@type diff.Rule
local function job_template(old, _, difference)
  for _, pattern in ipairs(tree.get(old, "spec.suspend") == true and SCHEDULING_PATHS or {}) do
    if difference.path:find(pattern) then
      return false
    end
  end
  return true
end

---An indexed Job may change them together with its parallelism.
---@type diff.Rule
local function job_completions(_, new)
  return tree.get(new, "spec.completionMode") ~= "Indexed"
    or tree.get(new, "spec.completions") ~= tree.get(new, "spec.parallelism")
end

---@type diff.Rule
local function unless_image(_, _, difference)
  return not difference.path:find "^spec%.%a+%b[]%.image$"
end

---@type diff.Rule
local function unless_added(_, _, difference)
  return difference.old ~= nil and not difference.path:find "%.tolerationSeconds$"
end

local SELECTOR = { ["spec.selector"] = always }
local BINDING = {
  roleRef = always,
  ["roleRef.apiGroup"] = defaults_to("roleRef.apiGroup", "rbac.authorization.k8s.io"),
}

---By kind and path. The longest path that holds a change decides.
---@type table<string, table<string, diff.Rule>>
local RULES = {
  ConfigMap = { data = if_marked, binaryData = if_marked, immutable = if_marked },
  PersistentVolume = {
    spec = always,
    ["spec.accessModes"] = never,
    ["spec.capacity"] = never,
    ["spec.claimRef"] = never,
    ["spec.mountOptions"] = never,
    ["spec.nodeAffinity"] = once_set,
    ["spec.persistentVolumeReclaimPolicy"] = never,
    ["spec.storageClassName"] = never,
    ["spec.volumeAttributesClassName"] = never,
    ["spec.volumeMode"] = defaults_to("spec.volumeMode", "Filesystem"),
  },
  PersistentVolumeClaim = {
    spec = always,
    ["spec.resources.requests.storage"] = if_smaller,
    ["spec.volumeAttributesClassName"] = never,
    ["spec.volumeMode"] = defaults_to("spec.volumeMode", "Filesystem"),
    ["spec.volumeName"] = once_set,
  },
  Pod = {
    spec = always,
    ["spec.activeDeadlineSeconds"] = never,
    ["spec.containers"] = unless_image,
    ["spec.initContainers"] = unless_image,
    ["spec.schedulingGates"] = never,
    ["spec.tolerations"] = unless_added,
  },
  ResourceQuota = { ["spec.scopes"] = always },
  Secret = {
    type = defaults_to("type", "Opaque"),
    data = if_marked,
    stringData = if_marked,
    immutable = if_marked,
  },
  Service = {
    ["spec.clusterIP"] = cluster_address,
    ["spec.clusterIPs[1]"] = cluster_address,
    ["spec.healthCheckNodePort"] = while_balanced,
    ["spec.loadBalancerClass"] = while_balanced,
  },
  ["CSIDriver.storage.k8s.io"] = {
    ["spec.attachRequired"] = defaults_to("spec.attachRequired", true),
    ["spec.volumeLifecycleModes"] = defaults_to("spec.volumeLifecycleModes", { "Persistent" }),
  },
  ["ClusterRoleBinding.rbac.authorization.k8s.io"] = BINDING,
  ["CustomResourceDefinition.apiextensions.k8s.io"] = {
    ["spec.names.kind"] = always,
    ["spec.scope"] = always,
  },
  ["DaemonSet.apps"] = SELECTOR,
  ["Deployment.apps"] = SELECTOR,
  ["EndpointSlice.discovery.k8s.io"] = { addressType = always },
  ["IngressClass.networking.k8s.io"] = { ["spec.controller"] = always },
  ["Job.batch"] = {
    ["spec.backoffLimitPerIndex"] = always,
    ["spec.completionMode"] = defaults_to("spec.completionMode", "NonIndexed"),
    ["spec.completions"] = job_completions,
    ["spec.managedBy"] = always,
    ["spec.podFailurePolicy"] = always,
    ["spec.selector"] = always,
    ["spec.successPolicy"] = always,
    ["spec.template"] = job_template,
  },
  ["PriorityClass.scheduling.k8s.io"] = {
    value = always,
    preemptionPolicy = defaults_to("preemptionPolicy", "PreemptLowerPriority"),
  },
  ["ReplicaSet.apps"] = SELECTOR,
  ["ResourceClaim.resource.k8s.io"] = { spec = always },
  ["ResourceClaimTemplate.resource.k8s.io"] = { spec = always },
  ["RoleBinding.rbac.authorization.k8s.io"] = BINDING,
  ["RuntimeClass.node.k8s.io"] = { handler = always },
  ["StatefulSet.apps"] = {
    ["spec.podManagementPolicy"] = defaults_to("spec.podManagementPolicy", "OrderedReady"),
    ["spec.selector"] = always,
    ["spec.serviceName"] = always,
    ["spec.volumeClaimTemplates"] = claim_template,
  },
  ["StorageClass.storage.k8s.io"] = {
    parameters = always,
    provisioner = always,
    reclaimPolicy = defaults_to("reclaimPolicy", "Delete"),
    volumeBindingMode = defaults_to("volumeBindingMode", "Immediate"),
  },
  ["VolumeAttributesClass.storage.k8s.io"] = { driverName = always, parameters = always },
}

---@param rules table<string, diff.Rule>
---@param path string
---@return diff.Rule
local function rule_at(rules, path)
  local rule = never
  for stop in (path .. "."):gmatch "()[.[]" do
    rule = rules[path:sub(1, stop - 1)] or rule
  end
  return rule
end

---@param schema any
---@return boolean
local function forbids_change(schema)
  for _, rule in ipairs(tree.select(schema, '["x-kubernetes-validations"][*].rule')) do
    local text = tostring(rule):gsub("%s", "")
    if text == "self==oldSelf" or text == "oldSelf==self" then
      return true
    end
  end
  return false
end

---A CRD's rule is applied only where both versions have a value.
---@param difference host.Difference
---@param new Tree
---@return boolean
local function breaks_crd_rule(difference, new)
  local schema = kinds.schema(new)
  for _, step in ipairs(tree.steps(difference.path)) do
    if forbids_change(schema) then
      return true
    end
    local properties = tree.kind(schema.properties) and schema.properties or {}
    schema = step.kind ~= "key" and schema.items
      or properties[step.key]
      or schema.additionalProperties
    if tree.kind(schema) ~= "map" then
      return false
    end
  end
  return difference.old ~= nil and difference.new ~= nil and forbids_change(schema)
end

---@param difference host.Difference
---@param old Tree
---@param new Tree
---@return boolean
return function(difference, old, new)
  local name, is_refused = kinds.name_of(new), false
  if is_nothing(difference.old) and is_nothing(difference.new) then
    return false
  elseif RULES[name] then
    is_refused = rule_at(RULES[name], difference.path)(old, new, difference)
  elseif kinds.crd_of(name) then
    is_refused = breaks_crd_rule(difference, new)
  end
  local is_renamed = is_refused and tree.get(old, "metadata.name") ~= tree.get(new, "metadata.name")
  return is_refused and not is_renamed and not deletion.is_made_anew(new)
end
