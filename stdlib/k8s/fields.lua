-- Where the kinds keep their pods, selectors and references to other resources. Both the `k8s`
-- stages and kustomize.defaults read these tables.

local fields = {}

---Kubernetes gives these names a meaning.
fields.FIXED_NAMES = { APIService = true, CustomResourceDefinition = true, Namespace = true }

---By kind: the path of its pod template. A Pod is its own.
---@type table<string, string>
fields.POD_TEMPLATES = {
  CronJob = "spec.jobTemplate.spec.template",
  DaemonSet = "spec.template",
  Deployment = "spec.template",
  DeploymentConfig = "spec.template",
  Job = "spec.template",
  Pod = "",
  PodTemplate = "template",
  ReplicaSet = "spec.template",
  ReplicationController = "spec.template",
  Rollout = "spec.template",
  StatefulSet = "spec.template",
}

---By kind: the label maps with which it selects pods. Those that are absent select nothing or
---everything, and stay so.
---@type table<string, string[]>
fields.SELECTORS = {
  CronJob = { "spec.jobTemplate.spec.selector.matchLabels" },
  DaemonSet = { "spec.selector.matchLabels" },
  Deployment = { "spec.selector.matchLabels" },
  DeploymentConfig = { "spec.selector" },
  Job = { "spec.selector.matchLabels" },
  NetworkPolicy = {
    "spec.podSelector.matchLabels",
    "spec.ingress[*].from[*].podSelector.matchLabels",
    "spec.egress[*].to[*].podSelector.matchLabels",
  },
  PodDisruptionBudget = { "spec.selector.matchLabels" },
  ReplicaSet = { "spec.selector.matchLabels" },
  ReplicationController = { "spec.selector" },
  Rollout = { "spec.selector.matchLabels" },
  Service = { "spec.selector" },
  StatefulSet = { "spec.selector.matchLabels" },
}

---@class fields.Reference
---@field path string To the maps that hold the name.
---@field field? string The key of the name, if it is not "name".
---@field kind? string Of the resource named, unless a `kind` beside its `name` says otherwise.
---@field is_read? boolean The pod reads its content.
---@field kustomize? true|string[] kustomize follows it too. A list has the kinds of pod in which it
---does, or, outside pods, the kinds that it may name.

-- stylua: ignore start
local ACCOUNT_USERS = {
  "CronJob", "DaemonSet", "Deployment", "Job", "Pod", "ReplicationController", "StatefulSet",
}
local CONFIG_USERS = {
  "CronJob", "DaemonSet", "Deployment", "Job", "Pod", "PodTemplate", "ReplicaSet", "StatefulSet",
}
-- stylua: ignore end

---@type fields.Reference[] Paths start at a pod's spec.
fields.POD_REFERENCES = {
  { path = "", field = "serviceAccountName", kind = "ServiceAccount", kustomize = ACCOUNT_USERS },
  { path = "", field = "serviceAccount", kind = "ServiceAccount" },
  { path = "", field = "priorityClassName", kind = "PriorityClass", kustomize = ACCOUNT_USERS },
  { path = "", field = "runtimeClassName", kind = "RuntimeClass" },
  { path = "", field = "subdomain", kind = "Service" },
  { path = "imagePullSecrets[*]", kind = "Secret", kustomize = CONFIG_USERS },
  { path = "resourceClaims[*]", field = "resourceClaimName", kind = "ResourceClaim" },
  {
    path = "resourceClaims[*]",
    field = "resourceClaimTemplateName",
    kind = "ResourceClaimTemplate",
  },
  { path = "volumes[*].configMap", kind = "ConfigMap", is_read = true, kustomize = CONFIG_USERS },
  {
    path = "volumes[*].secret",
    field = "secretName",
    kind = "Secret",
    is_read = true,
    kustomize = CONFIG_USERS,
  },
  {
    path = "volumes[*].projected.sources[*].configMap",
    kind = "ConfigMap",
    is_read = true,
    kustomize = CONFIG_USERS,
  },
  {
    path = "volumes[*].projected.sources[*].secret",
    kind = "Secret",
    is_read = true,
    kustomize = CONFIG_USERS,
  },
  {
    path = "volumes[*].persistentVolumeClaim",
    field = "claimName",
    kind = "PersistentVolumeClaim",
    kustomize = ACCOUNT_USERS,
  },
  {
    path = "volumes[*].ephemeral.volumeClaimTemplate.spec",
    field = "storageClassName",
    kind = "StorageClass",
  },
  { path = "volumes[*].azureFile", field = "secretName", kind = "Secret" },
  { path = "volumes[*].csi.nodePublishSecretRef", kind = "Secret" },
  { path = "volumes[*].*.secretRef", kind = "Secret" },
}

fields.CONTAINER_LISTS = { "initContainers", "containers", "ephemeralContainers" }

for _, list in ipairs(fields.CONTAINER_LISTS) do
  for path, kind in pairs {
    ["env[*].valueFrom.configMapKeyRef"] = "ConfigMap",
    ["env[*].valueFrom.secretKeyRef"] = "Secret",
    ["envFrom[*].configMapRef"] = "ConfigMap",
    ["envFrom[*].secretRef"] = "Secret",
  } do
    table.insert(fields.POD_REFERENCES, {
      path = list .. "[*]." .. path,
      kind = kind,
      is_read = true,
      kustomize = list ~= "ephemeralContainers" and CONFIG_USERS or nil,
    })
  end
end

local WEBHOOKS = { { path = "webhooks[*].clientConfig.service", kind = "Service" } }
local ROUTE = {
  { path = "spec.parentRefs[*]", kind = "Gateway" },
  { path = "spec.rules[*].backendRefs[*]", kind = "Service" },
}

---By the kind that refers.
---@type table<string, fields.Reference[]>
fields.REFERENCES = {
  APIService = { { path = "spec.service", kind = "Service", kustomize = true } },
  Application = { { path = "spec", field = "project", kind = "AppProject" } },
  ApplicationSet = { { path = "spec.template.spec", field = "project", kind = "AppProject" } },
  ClusterRoleBinding = {
    { path = "roleRef", kustomize = { "ClusterRole" } },
    { path = "subjects[*]" },
  },
  CustomResourceDefinition = {
    { path = "spec.conversion.webhook.clientConfig.service", kind = "Service" },
  },
  Endpoints = { { path = "subsets[*].addresses[*].targetRef" } },
  GRPCRoute = ROUTE,
  Gateway = { { path = "spec.listeners[*].tls.certificateRefs[*]", kind = "Secret" } },
  HTTPRoute = ROUTE,
  HorizontalPodAutoscaler = {
    {
      path = "spec.scaleTargetRef",
      kustomize = { "Deployment", "ReplicaSet", "ReplicationController", "StatefulSet" },
    },
  },
  Ingress = {
    { path = "spec", field = "ingressClassName", kind = "IngressClass" },
    { path = "spec.defaultBackend.service", kind = "Service", kustomize = true },
    { path = "spec.rules[*].http.paths[*].backend.service", kind = "Service", kustomize = true },
    { path = "spec.tls[*]", field = "secretName", kind = "Secret", kustomize = true },
  },
  MutatingWebhookConfiguration = WEBHOOKS,
  PersistentVolume = {
    { path = "spec", field = "storageClassName", kind = "StorageClass", kustomize = true },
    { path = "spec.claimRef", kind = "PersistentVolumeClaim" },
    { path = "spec.*.secretRef", kind = "Secret" },
    { path = "spec.csi.nodePublishSecretRef", kind = "Secret" },
    { path = "spec.csi.nodeStageSecretRef", kind = "Secret" },
  },
  PersistentVolumeClaim = {
    { path = "spec", field = "storageClassName", kind = "StorageClass", kustomize = true },
    { path = "spec", field = "volumeName", kind = "PersistentVolume", kustomize = true },
    { path = "spec.dataSource" },
    { path = "spec.dataSourceRef" },
  },
  RoleBinding = {
    { path = "roleRef", kustomize = { "Role", "ClusterRole" } },
    { path = "subjects[*]" },
  },
  Rollout = {
    { path = "spec.workloadRef" },
    { path = "spec.strategy.blueGreen", field = "activeService", kind = "Service" },
    { path = "spec.strategy.blueGreen", field = "previewService", kind = "Service" },
    { path = "spec.strategy.canary", field = "canaryService", kind = "Service" },
    { path = "spec.strategy.canary", field = "stableService", kind = "Service" },
  },
  Secret = {
    {
      path = "metadata.annotations",
      field = "kubernetes.io/service-account.name",
      kind = "ServiceAccount",
    },
  },
  ServiceAccount = {
    { path = "imagePullSecrets[*]", kind = "Secret", kustomize = true },
    { path = "secrets[*]", kind = "Secret" },
  },
  StatefulSet = {
    { path = "spec", field = "serviceName", kind = "Service", kustomize = true },
    {
      path = "spec.volumeClaimTemplates[*].spec",
      field = "storageClassName",
      kind = "StorageClass",
      kustomize = true,
    },
  },
  ValidatingAdmissionPolicyBinding = {
    { path = "spec", field = "policyName", kind = "ValidatingAdmissionPolicy", kustomize = true },
  },
  ValidatingWebhookConfiguration = WEBHOOKS,
  VerticalPodAutoscaler = { { path = "spec.targetRef" } },
}

---The kinds whose names a role's `resourceNames` follow, by their names in `resources`.
fields.RULE_RESOURCES = {
  configmaps = "ConfigMap",
  deployments = "Deployment",
  persistentvolumeclaims = "PersistentVolumeClaim",
  persistentvolumes = "PersistentVolume",
  secrets = "Secret",
  serviceaccounts = "ServiceAccount",
  services = "Service",
  statefulsets = "StatefulSet",
}

return fields
