-- kustomize's built-in field specs: the part of k8s.fields that it knows, and its own additions.

local fields = require "k8s.fields"

local NOTHING = {}
local ADMISSION = "admissionregistration.k8s.io"
local RBAC = "rbac.authorization.k8s.io"

---@param list kustomize.Spec[]
---@param gvk kustomize.Gvk
---@param path string
---@param create? boolean
local function add(list, gvk, path, create)
  list[#list + 1] =
    { group = gvk.group, version = gvk.version, kind = gvk.kind, path = path, create = create }
end

local CRON_JOB = { group = "batch", kind = "CronJob" }
local JOB = { group = "batch", kind = "Job" }
local REPLICATION_CONTROLLER = { version = "v1", kind = "ReplicationController" }
local STATEFUL_SET = { group = "apps", kind = "StatefulSet" }
local DAEMON_SET, REPLICA_SET = { kind = "DaemonSet" }, { kind = "ReplicaSet" }
local DEPLOYMENT = { kind = "Deployment" }

---@param field "labels"|"annotations"
---@param stateful_set kustomize.Gvk
---@return kustomize.Spec[]
local function in_templates(field, stateful_set)
  local list = { { path = "metadata/" .. field, create = true } }
  for _, gvk in ipairs {
    REPLICATION_CONTROLLER,
    DEPLOYMENT,
    REPLICA_SET,
    DAEMON_SET,
    stateful_set,
    JOB,
    CRON_JOB,
  } do
    add(list, gvk, fields.POD_TEMPLATES[gvk.kind] .. "metadata/" .. field, true)
  end
  add(list, CRON_JOB, "spec/jobTemplate/metadata/" .. field, true)
  return list
end

---@return kustomize.Spec[]
local function template_labels()
  local list = in_templates("labels", STATEFUL_SET)
  add(list, STATEFUL_SET, "spec/volumeClaimTemplates[]/metadata/labels", true)
  return list
end

---@param list kustomize.Spec[]
---@param gvks kustomize.Gvk[]
---@param create? boolean
local function add_selectors(list, gvks, create)
  for _, gvk in ipairs(gvks) do
    for _, path in ipairs(fields.SELECTORS[gvk.kind]) do
      add(list, gvk, path, create)
    end
  end
end

---@return kustomize.Spec[]
local function common_labels()
  local list = template_labels()
  add_selectors(list, {
    JOB,
    CRON_JOB,
    { group = "policy", kind = "PodDisruptionBudget" },
    { group = "networking.k8s.io", kind = "NetworkPolicy" },
  })
  add_selectors(list, {
    { version = "v1", kind = "Service" },
    REPLICATION_CONTROLLER,
    DEPLOYMENT,
    REPLICA_SET,
    DAEMON_SET,
    STATEFUL_SET,
  }, true)
  for _, term in ipairs {
    "affinity/podAffinity/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
    "affinity/podAffinity/requiredDuringSchedulingIgnoredDuringExecution",
    "affinity/podAntiAffinity/preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
    "affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution",
    "topologySpreadConstraints",
  } do
    local path = "spec/template/spec/" .. term .. "/labelSelector/matchLabels"
    add(list, { group = "apps", kind = "Deployment" }, path)
    add(list, STATEFUL_SET, path)
  end
  -- The order in which a patch reaches them, which decides between twins.
  table.sort(list, function(a, b)
    return a.path < b.path
  end)
  return list
end

---@return kustomize.Spec[]
local function images()
  local list = {}
  for _, pod in ipairs { "spec/", "spec/template/spec/" } do
    for _, path in ipairs {
      "containers[]/image",
      "initContainers[]/image",
      "volumes[]/image/reference",
    } do
      add(list, {}, pod .. path, true)
    end
  end
  return list
end

---@return kustomize.Spec[]
local function var_references()
  local list = {
    { kind = "CronJob", path = "spec/jobTemplate/spec/template/volumes/nfs/server" },
    { kind = "Deployment", path = "spec/template/metadata/annotations" },
    { kind = "Ingress", path = "spec/rules/host" },
    { kind = "Ingress", path = "spec/tls/hosts" },
    { kind = "Ingress", path = "spec/tls/secretName" },
    { kind = "PersistentVolume", path = "spec/nfs/server" },
    { kind = "Service", path = "spec/ports/port" },
    { kind = "Service", path = "spec/ports/targetPort" },
    { kind = "StatefulSet", path = "spec/volumeClaimTemplates/spec/nfs/server" },
    { path = "metadata/labels" },
    { path = "metadata/annotations" },
  }
  for kind in ("CronJob DaemonSet Deployment Job Pod ReplicaSet StatefulSet"):gmatch "%S+" do
    local pod = fields.POD_TEMPLATES[kind] .. "spec/"
    for _, path in ipairs { "args", "command", "env/value", "volumeMounts/mountPath" } do
      add(list, { kind = kind }, pod .. "containers/" .. path)
      add(list, { kind = kind }, pod .. "initContainers/" .. path)
    end
    if kind ~= "CronJob" and kind ~= "StatefulSet" then
      add(list, { kind = kind }, pod .. "volumes/nfs/server")
    end
  end
  return list
end

---The kinds that can be named, in kustomize's order.
---@type kustomize.Gvk[]
local TARGETS = {
  { kind = "StorageClass", group = "storage.k8s.io", version = "v1" },
  { kind = "ServiceAccount", version = "v1" },
  { kind = "Role", group = RBAC },
  { kind = "ClusterRole", group = RBAC },
  { kind = "ConfigMap", version = "v1" },
  { kind = "Secret", version = "v1" },
  { kind = "Service", version = "v1" },
  { kind = "PriorityClass", group = "scheduling.k8s.io", version = "v1" },
  { kind = "PersistentVolume", version = "v1" },
  { kind = "PersistentVolumeClaim", version = "v1" },
  { kind = "Deployment" },
  { kind = "StatefulSet" },
  { kind = "ValidatingAdmissionPolicy", group = ADMISSION },
  { kind = "ReplicaSet" },
  { kind = "ReplicationController" },
}

---The kinds that refer only when they are of this group.
local REFERRER_GROUPS = {
  APIService = "apiregistration.k8s.io",
  ClusterRoleBinding = RBAC,
  RoleBinding = RBAC,
  ValidatingAdmissionPolicyBinding = ADMISSION,
}

local NGINX = "metadata/annotations/nginx.ingress.kubernetes.io\\/"

---By the kind named. A path that ends at a map has the namespace follow too.
---@type table<string, kustomize.Spec[]>
local OWN_REFERENCES = {
  ConfigMap = {
    { kind = "Node", path = "spec/configSource/configMap" },
    { kind = "Role", path = "rules/resourceNames" },
    { kind = "ClusterRole", path = "rules/resourceNames" },
    { kind = "Ingress", path = NGINX .. "fastcgi-params-configmap" },
  },
  PersistentVolume = { { kind = "ClusterRole", path = "rules/resourceNames" } },
  Secret = {
    { kind = "Ingress", path = "metadata/annotations/ingress.kubernetes.io\\/auth-secret" },
    { kind = "Ingress", path = NGINX .. "auth-secret" },
    { kind = "Ingress", path = NGINX .. "auth-tls-secret" },
    { kind = "StorageClass", path = "parameters/secretName" },
    { kind = "StorageClass", path = "parameters/adminSecretName" },
    { kind = "StorageClass", path = "parameters/userSecretName" },
    { kind = "StorageClass", path = "parameters/secretRef" },
    { kind = "Role", path = "rules/resourceNames" },
    { kind = "ClusterRole", path = "rules/resourceNames" },
    { kind = "PersistentVolume", path = "spec/azureFile/secretName" },
    {
      group = "serving.knative.dev",
      version = "v1",
      kind = "Service",
      path = "spec/template/spec/containers/env/valueFrom/secretKeyRef/name",
    },
  },
  Service = {
    { kind = "Ingress", path = "spec/rules/http/paths/backend/serviceName" },
    { kind = "Ingress", path = "spec/backend/serviceName" },
    {
      group = ADMISSION,
      kind = "MutatingWebhookConfiguration",
      path = "webhooks/clientConfig/service",
    },
    {
      group = ADMISSION,
      kind = "ValidatingWebhookConfiguration",
      path = "webhooks/clientConfig/service",
    },
  },
  ServiceAccount = {
    { group = RBAC, kind = "RoleBinding", path = "subjects" },
    { group = RBAC, kind = "ClusterRoleBinding", path = "subjects" },
  },
}

---@param specs table<string, kustomize.Spec[]> By the kind named.
---@param kind string The kind that refers.
local function add_references(specs, kind)
  local usual = { group = REFERRER_GROUPS[kind], kind = kind }
  for _, reference in ipairs(fields.references_of(kind)) do
    local gvk = reference.path == "spec/serviceName" and STATEFUL_SET or usual
    local targets = reference.kustomize
    if targets == true then
      targets = { reference.kind }
    end
    for _, target in ipairs(targets or NOTHING) do
      add(specs[target], gvk, reference.path)
    end
  end
end

---@return kustomize.NameReference[]
local function name_references()
  local list, specs = {}, {}
  for position, gvk in ipairs(TARGETS) do
    specs[gvk.kind] = OWN_REFERENCES[gvk.kind] or {}
    list[position] =
      { group = gvk.group, version = gvk.version, kind = gvk.kind, specs = specs[gvk.kind] }
  end
  for kind in pairs(fields.POD_TEMPLATES) do
    add_references(specs, kind)
  end
  for kind in pairs(fields.REFERENCES) do
    if not fields.POD_TEMPLATES[kind] then
      add_references(specs, kind)
    end
  end
  return list
end

---@return kustomize.Spec[]
local function replicas()
  local list = {}
  for kind, is_known in pairs(fields.SCALED_KINDS) do
    list[#list + 1] = is_known and { kind = kind, path = "spec/replicas", create = true } or nil
  end
  return list
end

---@type kustomize.Configuration
return {
  commonAnnotations = in_templates("annotations", { kind = "StatefulSet" }),
  commonLabels = common_labels(),
  images = images(),
  labels = {},
  namePrefix = { { path = "metadata/name" } },
  nameReference = name_references(),
  nameSuffix = { { path = "metadata/name" } },
  namespace = {
    { kind = "Namespace", path = "metadata/name", create = true },
    {
      group = "apiregistration.k8s.io",
      kind = "APIService",
      path = "spec/service/namespace",
      create = true,
    },
    {
      group = "apiextensions.k8s.io",
      kind = "CustomResourceDefinition",
      path = "spec/conversion/webhook/clientConfig/service/namespace",
    },
  },
  replicas = replicas(),
  templateLabels = template_labels(),
  varReference = var_references(),
}
