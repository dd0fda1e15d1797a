-- .Capabilities, as `helm template` fills it without a cluster.

local report = require "runtime.report"
local templates = require "host.template"

local capabilities = {}

local DEFAULT_KUBE_VERSION = "v1.36.0"

-- The list is fixed: it follows neither the Kubernetes version nor a chart's CRDs.
local API_VERSIONS = [[
  v1
  admissionregistration.k8s.io/v1 admissionregistration.k8s.io/v1alpha1
  admissionregistration.k8s.io/v1beta1
  internal.apiserver.k8s.io/v1alpha1
  apps/v1 apps/v1beta1 apps/v1beta2
  authentication.k8s.io/v1 authentication.k8s.io/v1alpha1 authentication.k8s.io/v1beta1
  authorization.k8s.io/v1 authorization.k8s.io/v1beta1
  autoscaling/v1 autoscaling/v2
  batch/v1 batch/v1beta1
  certificates.k8s.io/v1 certificates.k8s.io/v1beta1 certificates.k8s.io/v1alpha1
  coordination.k8s.io/v1alpha2 coordination.k8s.io/v1beta1 coordination.k8s.io/v1
  discovery.k8s.io/v1 discovery.k8s.io/v1beta1
  events.k8s.io/v1 events.k8s.io/v1beta1
  extensions/v1beta1
  flowcontrol.apiserver.k8s.io/v1 flowcontrol.apiserver.k8s.io/v1beta1
  flowcontrol.apiserver.k8s.io/v1beta2 flowcontrol.apiserver.k8s.io/v1beta3
  networking.k8s.io/v1 networking.k8s.io/v1beta1
  node.k8s.io/v1 node.k8s.io/v1alpha1 node.k8s.io/v1beta1
  policy/v1 policy/v1beta1
  rbac.authorization.k8s.io/v1 rbac.authorization.k8s.io/v1beta1 rbac.authorization.k8s.io/v1alpha1
  resource.k8s.io/v1 resource.k8s.io/v1beta2 resource.k8s.io/v1beta1 resource.k8s.io/v1alpha3
  scheduling.k8s.io/v1alpha2 scheduling.k8s.io/v1beta1 scheduling.k8s.io/v1
  storage.k8s.io/v1beta1 storage.k8s.io/v1 storage.k8s.io/v1alpha1
  storagemigration.k8s.io/v1beta1
  apiextensions.k8s.io/v1beta1 apiextensions.k8s.io/v1
]]

local HELM_VERSION = {
  Version = "v4.2.0",
  GitCommit = "",
  GitTreeState = "clean",
  GoVersion = "",
  KubeClientVersion = "v1.36",
}

---@param text string Such as "1.34" or "v1.34.2-gke.100".
---@return Tree
local function kube_version_of(text)
  local major, minor = text:match "^v?([1-9]%d*)%.(%d+)"
  if not major then
    report.fail(nil, "'%s' is no Kubernetes version; write one such as 1.34.0", text)
  end
  local version = templates.retype({ Version = "v" .. text:gsub("^v", "") }, "kube_version")
  version.Major, version.Minor = major, minor
  return version
end

---@type table<string, Tree>
local known = {}

---No template can change the result, so renders share it.
---@param kube_version string?
---@param api_versions string[]? Besides the built-in ones.
---@return Tree
function capabilities.of(kube_version, api_versions)
  kube_version = kube_version or DEFAULT_KUBE_VERSION
  local key = kube_version .. "\0" .. table.concat(api_versions or {}, "\0")
  if not known[key] then
    local versions = {}
    for version in API_VERSIONS:gmatch "%S+" do
      versions[#versions + 1] = version
    end
    for version in table.concat(api_versions or {}, ","):gmatch "[^,]+" do
      versions[#versions + 1] = version
    end
    local object = templates.retype({ KubeVersion = kube_version_of(kube_version) }, "capabilities")
    object.APIVersions = templates.retype(versions, "version_set")
    object.HelmVersion = templates.retype(HELM_VERSION, "build_info")
    known[key] = object
  end
  return known[key]
end

return capabilities
