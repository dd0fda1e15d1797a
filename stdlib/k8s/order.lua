-- The order in which to apply resources.

local ranking = require "k8s.ranking"
local selection = require "k8s.selection"
local tree = require "tree"

local order = {}

-- What others need comes first. Webhooks come last, since they would hold up their own Service.
-- stylua: ignore
local FIRST = {
  "PriorityClass", "Namespace", "CustomResourceDefinition", "NetworkPolicy", "ResourceQuota",
  "LimitRange", "PodSecurityPolicy", "PodDisruptionBudget", "RuntimeClass", "ServiceAccount",
  "Secret", "ConfigMap", "StorageClass", "PersistentVolume", "PersistentVolumeClaim",
  "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "Service", "DaemonSet", "Pod",
  "ReplicationController", "ReplicaSet", "Deployment", "HorizontalPodAutoscaler", "StatefulSet",
  "Job", "CronJob", "IngressClass", "Ingress", "APIService", "AppProject",
}

local WAVE = 'metadata.annotations["argocd.argoproj.io/sync-wave"]'

---@type ranking.Order
local APPLY_ORDER = {
  ranks = ranking.ranks(FIRST, ranking.WEBHOOKS),
  wave_of = function(doc)
    return type(doc) == "table" and tonumber(tostring(tree.get(doc, WAVE))) or 0
  end,
}

---Sorts into apply order: by Argo CD's sync wave, then by kind, and otherwise as they were.
---@param docs Tree[]
---@return Tree[] docs
function order.sort(docs)
  selection.editable("k8s.sort", docs)
  for _, doc in ipairs(docs) do
    if selection.items_of(doc) then
      order.sort(doc.items)
    end
  end
  ranking.sort(docs, APPLY_ORDER)
  return docs
end

return order
