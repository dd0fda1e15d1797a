-- The metadata of a resource itself. That of a template inside it is held to less.

local terms = require "validate.terms"

local metadata = {}

local ANY_NAME = { format = "path-segment" }

---A kind that is not listed takes a DNS name.
local NAMES = {
  ["APIService.apiregistration.k8s.io"] = ANY_NAME,
  ["CertificateSigningRequest.certificates.k8s.io"] = ANY_NAME,
  ["ClusterRole.rbac.authorization.k8s.io"] = ANY_NAME,
  ["ClusterRoleBinding.rbac.authorization.k8s.io"] = ANY_NAME,
  ["CronJob.batch"] = { format = "subdomain", maxLength = 52 },
  ["Event"] = ANY_NAME,
  ["CSIDriver.storage.k8s.io"] = ANY_NAME,
  ["IPAddress.networking.k8s.io"] = terms.IP,
  ["Namespace"] = terms.DNS_LABEL,
  ["PodDisruptionBudget.policy"] = ANY_NAME,
  ["Role.rbac.authorization.k8s.io"] = ANY_NAME,
  ["RoleBinding.rbac.authorization.k8s.io"] = ANY_NAME,
  ["Service"] = { format = "service-name" },
  ["StatefulSet.apps"] = terms.DNS_LABEL,
}

local NAME_PREFIX = terms.matching(
  "^([a-z0-9][-a-z0-9.]*)?$",
  "start with a-z or 0-9, and use only those, '-' and '.'"
)

---The groups whose finalizers need a prefix.
local STRICT_GROUPS = {
  [""] = true,
  apps = true,
  autoscaling = true,
  batch = true,
  ["networking.k8s.io"] = true,
  ["rbac.authorization.k8s.io"] = true,
}

local STRICT_FINALIZER = {
  format = "qualified-name",
  pattern = "/|^(kubernetes|orphan|foregroundDeletion)$",
  ["x-hint"] = "a finalizer is named like example.com/cleanup",
}

---@param kind string "Kind.group".
---@param is_namespaced boolean
---@param is_built_in boolean
---@return table[] schemas For the root of the resource.
function metadata.schemas(kind, is_namespaced, is_built_in)
  -- A review is a question, which is answered and not stored.
  if is_built_in and kind:find "Review%." then
    return {}
  end
  local name = NAMES[kind] or terms.SUBDOMAIN
  local needs_name = kind ~= "LimitRange" -- The server makes one up.
  local has_own_demand = kind:find "^App.*%.argoproj%.io$" -- Argo CD's CRDs require `metadata`.
  local own = {
    ["x-at-least-one"] = needs_name and { "name", "generateName" } or nil,
    properties = {
      name = name,
      generateName = name == ANY_NAME and name or NAME_PREFIX,
      namespace = is_namespaced and terms.DNS_LABEL or nil,
      finalizers = {
        items = STRICT_GROUPS[kind:match "%.(.*)" or ""] and STRICT_FINALIZER
          or terms.QUALIFIED_NAME,
      },
      labels = { ["x-rule"] = "labels", allOf = { terms.LABELS } },
      annotations = { ["x-rule"] = "annotations", allOf = { terms.ANNOTATIONS } },
    },
  }
  return {
    {
      ["x-rule"] = "names",
      ["x-built-in"] = true,
      required = needs_name and not has_own_demand and { "metadata" } or nil,
      properties = { metadata = own },
    },
  }
end

return metadata
