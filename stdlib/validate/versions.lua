-- Which API versions a release of Kubernetes serves.

local sandbox = require "runtime.sandbox"

local versions = {
  ---The release that k8s/schemas.yaml describes, as the 34 of 1.34.
  OF_TABLE = 34,
}

---By API version and kind, where * is any other kind: the release that removed it, and what to use.
---@type table<string, table<string, [integer, string]>>
local REMOVED = {
  ["admissionregistration.k8s.io/v1beta1"] = {
    MutatingWebhookConfiguration = { 22, "admissionregistration.k8s.io/v1" },
    ValidatingWebhookConfiguration = { 22, "admissionregistration.k8s.io/v1" },
  },
  ["apiextensions.k8s.io/v1beta1"] = { ["*"] = { 22, "apiextensions.k8s.io/v1" } },
  ["apiregistration.k8s.io/v1beta1"] = { ["*"] = { 22, "apiregistration.k8s.io/v1" } },
  ["apps/v1beta1"] = { ["*"] = { 16, "apps/v1" } },
  ["apps/v1beta2"] = { ["*"] = { 16, "apps/v1" } },
  ["authentication.k8s.io/v1beta1"] = { TokenReview = { 22, "authentication.k8s.io/v1" } },
  ["authorization.k8s.io/v1beta1"] = { ["*"] = { 22, "authorization.k8s.io/v1" } },
  ["autoscaling/v2beta1"] = { ["*"] = { 25, "autoscaling/v2" } },
  ["autoscaling/v2beta2"] = { ["*"] = { 26, "autoscaling/v2" } },
  ["batch/v1beta1"] = { CronJob = { 25, "batch/v1" } },
  ["batch/v2alpha1"] = { CronJob = { 21, "batch/v1" } },
  ["certificates.k8s.io/v1beta1"] = { CertificateSigningRequest = { 22, "certificates.k8s.io/v1" } },
  ["coordination.k8s.io/v1beta1"] = { Lease = { 22, "coordination.k8s.io/v1" } },
  ["discovery.k8s.io/v1beta1"] = { ["*"] = { 25, "discovery.k8s.io/v1" } },
  ["events.k8s.io/v1beta1"] = { ["*"] = { 25, "events.k8s.io/v1" } },
  ["extensions/v1beta1"] = {
    Ingress = { 22, "networking.k8s.io/v1" },
    NetworkPolicy = { 16, "networking.k8s.io/v1" },
    PodSecurityPolicy = { 16, "Pod Security Admission" },
    ["*"] = { 16, "apps/v1" },
  },
  ["flowcontrol.apiserver.k8s.io/v1beta1"] = { ["*"] = { 26, "flowcontrol.apiserver.k8s.io/v1" } },
  ["flowcontrol.apiserver.k8s.io/v1beta2"] = { ["*"] = { 29, "flowcontrol.apiserver.k8s.io/v1" } },
  ["flowcontrol.apiserver.k8s.io/v1beta3"] = { ["*"] = { 32, "flowcontrol.apiserver.k8s.io/v1" } },
  ["networking.k8s.io/v1beta1"] = {
    Ingress = { 22, "networking.k8s.io/v1" },
    IngressClass = { 22, "networking.k8s.io/v1" },
  },
  ["node.k8s.io/v1beta1"] = { ["*"] = { 25, "node.k8s.io/v1" } },
  ["policy/v1beta1"] = {
    PodDisruptionBudget = { 25, "policy/v1" },
    PodSecurityPolicy = { 25, "Pod Security Admission" },
  },
  ["rbac.authorization.k8s.io/v1alpha1"] = { ["*"] = { 23, "rbac.authorization.k8s.io/v1" } },
  ["rbac.authorization.k8s.io/v1beta1"] = { ["*"] = { 22, "rbac.authorization.k8s.io/v1" } },
  ["scheduling.k8s.io/v1beta1"] = { PriorityClass = { 22, "scheduling.k8s.io/v1" } },
  ["storage.k8s.io/v1beta1"] = {
    CSIDriver = { 22, "storage.k8s.io/v1" },
    CSINode = { 22, "storage.k8s.io/v1" },
    CSIStorageCapacity = { 27, "storage.k8s.io/v1" },
    StorageClass = { 22, "storage.k8s.io/v1" },
    VolumeAttachment = { 22, "storage.k8s.io/v1" },
  },
}

---The release that the run is for.
---@return integer minor
function versions.target()
  local minor = (sandbox.flags.kube_version or ""):match "^v?%d+%.(%d+)"
  return math.tointeger(tonumber(minor or "")) or versions.OF_TABLE
end

---@param api_version string
---@param kind string
---@return integer? release Nil if no release has removed it.
---@return string? successor
function versions.removal(api_version, kind)
  local kinds = REMOVED[api_version]
  local removal = kinds and (kinds[kind] or kinds["*"])
  if removal then
    return removal[1], removal[2]
  end
end

return versions
