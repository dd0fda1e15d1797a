-- Which files of rules each kind needs, so that a run loads no others.

local lists = require "runtime.lists"
local metadata = require "validate.rules.metadata"

local rules = { of_metadata = metadata.schemas }

local PODS = "pods containers resources volumes scheduling selectors storage"
local WORKLOADS = PODS .. " workloads"
local JOBS = WORKLOADS .. " jobs"

local FILES = {
  ["Application.argoproj.io"] = "argo",
  ["CSIDriver.storage.k8s.io"] = "storage",
  ["ClusterRole.rbac.authorization.k8s.io"] = "access selectors",
  ["ClusterRoleBinding.rbac.authorization.k8s.io"] = "access",
  ["ConfigMap"] = "data",
  ["CronJob.batch"] = JOBS,
  ["CustomResourceDefinition.apiextensions.k8s.io"] = "definitions",
  ["DaemonSet.apps"] = WORKLOADS,
  ["Deployment.apps"] = WORKLOADS,
  ["EndpointSlice.discovery.k8s.io"] = "services",
  ["Endpoints"] = "services",
  ["HorizontalPodAutoscaler.autoscaling"] = "scaling",
  ["Ingress.networking.k8s.io"] = "ingresses",
  ["IngressClass.networking.k8s.io"] = "ingresses",
  ["Job.batch"] = JOBS,
  ["LimitRange"] = "resources",
  ["MutatingWebhookConfiguration.admissionregistration.k8s.io"] = "webhooks selectors",
  ["NetworkPolicy.networking.k8s.io"] = "network_policies selectors",
  ["PersistentVolume"] = "storage scheduling",
  ["PersistentVolumeClaim"] = "storage selectors",
  ["Pod"] = PODS,
  ["PodDisruptionBudget.policy"] = "scaling selectors",
  ["PodTemplate"] = PODS,
  ["PriorityClass.scheduling.k8s.io"] = "scheduling",
  ["ReplicaSet.apps"] = WORKLOADS,
  ["ReplicationController"] = WORKLOADS,
  ["ResourceQuota"] = "resources",
  ["Role.rbac.authorization.k8s.io"] = "access",
  ["RoleBinding.rbac.authorization.k8s.io"] = "access",
  ["RuntimeClass.node.k8s.io"] = "scheduling",
  ["Secret"] = "data",
  ["Service"] = "services",
  ["StatefulSet.apps"] = WORKLOADS,
  ["StorageClass.storage.k8s.io"] = "storage",
  ["ValidatingWebhookConfiguration.admissionregistration.k8s.io"] = "webhooks selectors",
}

---@param kind string "Kind.group".
---@return table<string, table[]> refinements Schemas by type.
function rules.refinements(kind)
  local all = {}
  for file in (FILES[kind] or ""):gmatch "%S+" do
    for type_name, schemas in pairs(require("validate.rules." .. file).refinements) do
      local list = all[type_name] or {}
      all[type_name] = lists.append(list, schemas)
    end
  end
  return all
end

return rules
