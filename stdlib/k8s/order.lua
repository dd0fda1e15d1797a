-- The order in which to apply resources.

local selection = require "k8s.selection"
local tree = require "tree"

local order = {}

local OTHER_KINDS = "*"

-- What others need comes first. Webhooks come last, since they would hold up their own Service.
-- stylua: ignore
local APPLY_ORDER = {
  "PriorityClass", "Namespace", "CustomResourceDefinition", "NetworkPolicy", "ResourceQuota",
  "LimitRange", "PodSecurityPolicy", "PodDisruptionBudget", "RuntimeClass", "ServiceAccount",
  "Secret", "ConfigMap", "StorageClass", "PersistentVolume", "PersistentVolumeClaim",
  "ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding", "Service", "DaemonSet", "Pod",
  "ReplicationController", "ReplicaSet", "Deployment", "HorizontalPodAutoscaler", "StatefulSet",
  "Job", "CronJob", "IngressClass", "Ingress", "APIService", "AppProject", OTHER_KINDS,
  "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration",
}

local RANKS = {}
for rank, kind in ipairs(APPLY_ORDER) do
  RANKS[kind] = rank
end

---@param doc any
---@return number
local function rank_of(doc)
  if type(doc) ~= "table" then
    return RANKS[OTHER_KINDS]
  end
  local wave =
    tonumber(tostring(tree.get(doc, 'metadata.annotations["argocd.argoproj.io/sync-wave"]')))
  return (wave or 0) * #APPLY_ORDER + (RANKS[doc.kind] or RANKS[OTHER_KINDS])
end

---Sorts into apply order: by Argo CD's sync wave, then by kind, and otherwise as they were.
---@param docs Tree[]
---@return Tree[] docs
function order.sort(docs)
  selection.editable("k8s.sort", docs)
  local ranks = {}
  for _, doc in ipairs(docs) do
    ranks[doc] = rank_of(doc)
    if selection.items_of(doc) then
      order.sort(doc.items)
    end
  end
  table.sort(docs, function(a, b)
    return ranks[a] < ranks[b]
  end)
  return docs
end

return order
