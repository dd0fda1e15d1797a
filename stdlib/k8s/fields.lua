-- Where the kinds keep their pods, selectors and references to other resources. Both the `k8s`
-- stages and kustomize.defaults read these tables, whose paths are field specs (core/field_spec.h).

local lists = require "runtime.lists"

local fields = {}

---Kubernetes gives these names a meaning.
fields.FIXED_NAMES = { APIService = true, CustomResourceDefinition = true, Namespace = true }

---By kind: the start of the paths into its pod template. A Pod is its own.
---@type table<string, string>
fields.POD_TEMPLATES = {
  CronJob = "spec/jobTemplate/spec/template/",
  DaemonSet = "spec/template/",
  Deployment = "spec/template/",
  DeploymentConfig = "spec/template/",
  Job = "spec/template/",
  Pod = "",
  PodTemplate = "template/",
  ReplicaSet = "spec/template/",
  ReplicationController = "spec/template/",
  Rollout = "spec/template/",
  StatefulSet = "spec/template/",
}

---By kind: the label maps with which it selects pods. Those that are absent select nothing or
---everything, and stay so.
---@type table<string, string[]>
fields.SELECTORS = {
  CronJob = { "spec/jobTemplate/spec/selector/matchLabels" },
  DaemonSet = { "spec/selector/matchLabels" },
  Deployment = { "spec/selector/matchLabels" },
  DeploymentConfig = { "spec/selector" },
  Job = { "spec/selector/matchLabels" },
  NetworkPolicy = {
    "spec/podSelector/matchLabels",
    "spec/ingress/from/podSelector/matchLabels",
    "spec/egress/to/podSelector/matchLabels",
  },
  PodDisruptionBudget = { "spec/selector/matchLabels" },
  ReplicaSet = { "spec/selector/matchLabels" },
  ReplicationController = { "spec/selector" },
  Rollout = { "spec/selector/matchLabels" },
  Service = { "spec/selector" },
  StatefulSet = { "spec/selector/matchLabels" },
}

---The kinds that have replicas even where they state none: whether kustomize scales them too.
---@type table<string, boolean>
fields.SCALED_KINDS = {
  Deployment = true,
  DeploymentConfig = false,
  ReplicaSet = true,
  ReplicationController = true,
  Rollout = false,
  StatefulSet = true,
}

---@class fields.Reference: references.Field
---@field kind? string Of the resource named, unless a `kind` beside its `name` says otherwise.
---@field plural? string It counts only in a rule that has this among its `resources`.
---@field is_read? boolean The pod reads its content.
---@field kustomize? true|string[] kustomize follows it too. A list has the kinds that it may name.
---@field kustomize_pods? table<string, true> The kinds in whose pods kustomize follows it.

-- stylua: ignore start
local ACCOUNT_USERS = {
  CronJob = true, DaemonSet = true, Deployment = true, Job = true, Pod = true,
  ReplicationController = true, StatefulSet = true,
}
local CONFIG_USERS = {
  CronJob = true, DaemonSet = true, Deployment = true, Job = true, Pod = true, PodTemplate = true,
  ReplicaSet = true, StatefulSet = true,
}
-- stylua: ignore end

---@type fields.Reference[] Paths start at a pod's spec.
fields.POD_REFERENCES = {
  { path = "serviceAccountName", kind = "ServiceAccount", kustomize_pods = ACCOUNT_USERS },
  { path = "serviceAccount", kind = "ServiceAccount" },
  { path = "priorityClassName", kind = "PriorityClass", kustomize_pods = ACCOUNT_USERS },
  { path = "runtimeClassName", kind = "RuntimeClass" },
  { path = "subdomain", kind = "Service" },
  { path = "imagePullSecrets/name", kind = "Secret", kustomize_pods = CONFIG_USERS },
  { path = "resourceClaims/resourceClaimName", kind = "ResourceClaim" },
  { path = "resourceClaims/resourceClaimTemplateName", kind = "ResourceClaimTemplate" },
  {
    path = "volumes/configMap/name",
    kind = "ConfigMap",
    is_read = true,
    kustomize_pods = CONFIG_USERS,
  },
  {
    path = "volumes/secret/secretName",
    kind = "Secret",
    is_read = true,
    kustomize_pods = CONFIG_USERS,
  },
  {
    path = "volumes/projected/sources/configMap/name",
    kind = "ConfigMap",
    is_read = true,
    kustomize_pods = CONFIG_USERS,
  },
  {
    path = "volumes/projected/sources/secret/name",
    kind = "Secret",
    is_read = true,
    kustomize_pods = CONFIG_USERS,
  },
  {
    path = "volumes/persistentVolumeClaim/claimName",
    kind = "PersistentVolumeClaim",
    kustomize_pods = ACCOUNT_USERS,
  },
  {
    path = "volumes/ephemeral/volumeClaimTemplate/spec/storageClassName",
    kind = "StorageClass",
  },
  { path = "volumes/azureFile/secretName", kind = "Secret" },
  { path = "volumes/csi/nodePublishSecretRef/name", kind = "Secret" },
  { path = "volumes/*/secretRef/name", kind = "Secret" },
}

fields.CONTAINER_LISTS = { "initContainers", "containers", "ephemeralContainers" }

for _, list in ipairs(fields.CONTAINER_LISTS) do
  for path, kind in pairs {
    ["env/valueFrom/configMapKeyRef/name"] = "ConfigMap",
    ["env/valueFrom/secretKeyRef/name"] = "Secret",
    ["envFrom/configMapRef/name"] = "ConfigMap",
    ["envFrom/secretRef/name"] = "Secret",
  } do
    table.insert(fields.POD_REFERENCES, {
      path = list .. "/" .. path,
      kind = kind,
      is_read = true,
      kustomize_pods = list ~= "ephemeralContainers" and CONFIG_USERS or nil,
    })
  end
end

local RULES = {
  { path = "rules/resourceNames", kind = "ConfigMap", plural = "configmaps" },
  { path = "rules/resourceNames", kind = "Deployment", plural = "deployments" },
  {
    path = "rules/resourceNames",
    kind = "PersistentVolumeClaim",
    plural = "persistentvolumeclaims",
  },
  { path = "rules/resourceNames", kind = "PersistentVolume", plural = "persistentvolumes" },
  { path = "rules/resourceNames", kind = "Secret", plural = "secrets" },
  { path = "rules/resourceNames", kind = "ServiceAccount", plural = "serviceaccounts" },
  { path = "rules/resourceNames", kind = "Service", plural = "services" },
  { path = "rules/resourceNames", kind = "StatefulSet", plural = "statefulsets" },
}
local WEBHOOKS = { { path = "webhooks/clientConfig/service/name", kind = "Service" } }
local ROUTE = {
  { path = "spec/parentRefs/name", kind = "Gateway" },
  { path = "spec/rules/backendRefs/name", kind = "Service" },
}

---By the kind that refers.
---@type table<string, fields.Reference[]>
fields.REFERENCES = {
  APIService = { { path = "spec/service/name", kind = "Service", kustomize = true } },
  Application = { { path = "spec/project", kind = "AppProject" } },
  ApplicationSet = { { path = "spec/template/spec/project", kind = "AppProject" } },
  ClusterRole = RULES,
  ClusterRoleBinding = {
    { path = "roleRef/name", kustomize = { "ClusterRole" } },
    { path = "subjects/name" },
  },
  CustomResourceDefinition = {
    { path = "spec/conversion/webhook/clientConfig/service/name", kind = "Service" },
  },
  Endpoints = { { path = "subsets/addresses/targetRef/name" } },
  GRPCRoute = ROUTE,
  Gateway = { { path = "spec/listeners/tls/certificateRefs/name", kind = "Secret" } },
  HTTPRoute = ROUTE,
  HorizontalPodAutoscaler = {
    {
      path = "spec/scaleTargetRef/name",
      kustomize = { "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet" },
    },
  },
  Ingress = {
    { path = "spec/ingressClassName", kind = "IngressClass" },
    { path = "spec/defaultBackend/service/name", kind = "Service", kustomize = true },
    { path = "spec/rules/http/paths/backend/service/name", kind = "Service", kustomize = true },
    { path = "spec/tls/secretName", kind = "Secret", kustomize = true },
  },
  MutatingWebhookConfiguration = WEBHOOKS,
  PersistentVolume = {
    { path = "spec/storageClassName", kind = "StorageClass", kustomize = true },
    { path = "spec/claimRef/name", kind = "PersistentVolumeClaim" },
    { path = "spec/*/secretRef/name", kind = "Secret" },
    { path = "spec/csi/nodePublishSecretRef/name", kind = "Secret" },
    { path = "spec/csi/nodeStageSecretRef/name", kind = "Secret" },
  },
  PersistentVolumeClaim = {
    { path = "spec/storageClassName", kind = "StorageClass", kustomize = true },
    { path = "spec/volumeName", kind = "PersistentVolume", kustomize = true },
    { path = "spec/dataSource/name" },
    { path = "spec/dataSourceRef/name" },
  },
  Role = RULES,
  RoleBinding = {
    { path = "roleRef/name", kustomize = { "Role", "ClusterRole" } },
    { path = "subjects/name" },
  },
  Rollout = {
    { path = "spec/workloadRef/name" },
    { path = "spec/strategy/blueGreen/activeService", kind = "Service" },
    { path = "spec/strategy/blueGreen/previewService", kind = "Service" },
    { path = "spec/strategy/canary/canaryService", kind = "Service" },
    { path = "spec/strategy/canary/stableService", kind = "Service" },
  },
  Secret = {
    {
      path = "metadata/annotations/kubernetes.io\\/service-account.name",
      kind = "ServiceAccount",
    },
  },
  ServiceAccount = {
    { path = "imagePullSecrets/name", kind = "Secret", kustomize = true },
    { path = "secrets/name", kind = "Secret" },
  },
  StatefulSet = {
    { path = "spec/serviceName", kind = "Service", kustomize = true },
    {
      path = "spec/volumeClaimTemplates/spec/storageClassName",
      kind = "StorageClass",
      kustomize = true,
    },
  },
  ValidatingAdmissionPolicyBinding = {
    { path = "spec/policyName", kind = "ValidatingAdmissionPolicy", kustomize = true },
  },
  ValidatingWebhookConfiguration = WEBHOOKS,
  VerticalPodAutoscaler = { { path = "spec/targetRef/name" } },
}

---The references that a kind can hold, its pods' included, with paths from the top.
---@param kind string
---@return fields.Reference[]
function fields.references_of(kind)
  local all, template = lists.copy(fields.REFERENCES[kind] or {}), fields.POD_TEMPLATES[kind]
  for _, reference in ipairs(template and fields.POD_REFERENCES or {}) do
    all[#all + 1] = {
      path = template .. "spec/" .. reference.path,
      kind = reference.kind,
      is_read = reference.is_read,
      kustomize = reference.kustomize_pods and reference.kustomize_pods[kind],
    }
  end
  return all
end

return fields
