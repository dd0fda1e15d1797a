-- The lists that kustomize merges rather than replaces: those of Kubernetes 1.21.

local ids = require "kustomize.ids"
local tree = require "tree"

local schemas = {}

---@param properties table
---@return table
local function map(properties)
  return { properties = properties }
end

---@param keys string With spaces between; none for a list of scalars.
---@param properties? table Of its items.
---@return table
local function merged(keys, properties)
  local names = tree.list()
  for name in keys:gmatch "%S+" do
    names[#names + 1] = name
  end
  return {
    ["x-kubernetes-patch-strategy"] = "merge",
    ["x-kubernetes-list-map-keys"] = names,
    items = properties and map(properties),
  }
end

local METADATA = map { finalizers = merged "", ownerReferences = merged "uid" }
local CONDITIONS = map { conditions = merged "type" }

---@param ports? table
---@return table
local function containers(ports)
  return merged("name", {
    env = merged "name",
    ports = ports,
    volumeDevices = merged "devicePath",
    volumeMounts = merged "mountPath",
  })
end

local POD = map {
  containers = containers(merged "containerPort protocol"),
  ephemeralContainers = containers(),
  hostAliases = merged "ip",
  imagePullSecrets = merged "name",
  initContainers = containers(merged "containerPort protocol"),
  topologySpreadConstraints = merged "topologyKey whenUnsatisfiable",
  volumes = merged(
    "name",
    { ephemeral = map { volumeClaimTemplate = map { metadata = METADATA } } }
  ),
}
local TEMPLATE = map { metadata = METADATA, spec = POD }
local WORKLOAD = { spec = map { template = TEMPLATE }, status = CONDITIONS }
local WEBHOOKS = { webhooks = merged "name" }

---What a kind merges besides its metadata.
local PROPERTIES = {
  APIService = { status = CONDITIONS },
  CSINode = { spec = map { drivers = merged "name" } },
  CronJob = { spec = map { jobTemplate = map { metadata = METADATA, spec = WORKLOAD.spec } } },
  DaemonSet = WORKLOAD,
  Deployment = WORKLOAD,
  Job = WORKLOAD,
  MutatingWebhookConfiguration = WEBHOOKS,
  Namespace = { status = CONDITIONS },
  Node = {
    spec = map { podCIDRs = merged "" },
    status = map { addresses = merged "type", conditions = merged "type" },
  },
  PersistentVolumeClaim = { status = CONDITIONS },
  Pod = { spec = POD, status = map { conditions = merged "type", podIPs = merged "ip" } },
  PodDisruptionBudget = { status = CONDITIONS },
  PodTemplate = { template = TEMPLATE },
  ReplicaSet = WORKLOAD,
  ReplicationController = WORKLOAD,
  Service = { spec = map { ports = merged "port protocol" }, status = CONDITIONS },
  ServiceAccount = { secrets = merged "name" },
  StatefulSet = WORKLOAD,
  ValidatingWebhookConfiguration = WEBHOOKS,
}

---What an `openapi` document may refer to without defining it.
schemas.DEFINITIONS = {
  ["io.k8s.api.core.v1.Container"] = POD.properties.containers.items,
  ["io.k8s.api.core.v1.PodSpec"] = POD,
  ["io.k8s.api.core.v1.PodTemplateSpec"] = TEMPLATE,
  ["io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"] = METADATA,
}

local AUTOSCALER = "HorizontalPodAutoscaler"

---Besides the kinds without a namespace, which are all known.
local NAMESPACED_KINDS = {
  [""] = {
    v1 = "Binding ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate "
      .. "ReplicationController ResourceQuota Secret Service ServiceAccount",
  },
  apps = { v1 = "ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet" },
  autoscaling = { v1 = AUTOSCALER, v2beta1 = AUTOSCALER, v2beta2 = AUTOSCALER },
  batch = { both = "CronJob", v1 = "Job" },
  ["coordination.k8s.io"] = { both = "Lease" },
  ["discovery.k8s.io"] = { both = "EndpointSlice" },
  ["events.k8s.io"] = { both = "Event" },
  extensions = { v1beta1 = "Ingress" },
  ["networking.k8s.io"] = { both = "Ingress", v1 = "NetworkPolicy" },
  policy = { both = "PodDisruptionBudget" },
  ["rbac.authorization.k8s.io"] = { both = "Role RoleBinding" },
  ["storage.k8s.io"] = { v1beta1 = "CSIStorageCapacity" },
}

---@alias kustomize.Schemas fun(type: kustomize.Type): Tree?

---@type table<kustomize.Type, Tree>
local known = {}

---@param type kustomize.Type
---@return boolean
function schemas.is_custom(type)
  return not (ids.is_cluster_kind(type) or ids.is_among(NAMESPACED_KINDS, type))
end

---@type kustomize.Schemas
function schemas.built_in(type)
  if not known[type] and not schemas.is_custom(type) then
    known[type] = tree.copy(map(PROPERTIES[type.kind] or {}))
    known[type].properties.metadata = METADATA
  end
  return known[type]
end

return schemas
