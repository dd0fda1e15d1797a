-- The order of kustomize's output.

local entries = require "kustomize.entries"
local ranking = require "k8s.ranking"

local order = {}

-- stylua: ignore
local FIRST = {
  "Namespace", "ResourceQuota", "StorageClass", "CustomResourceDefinition", "ServiceAccount",
  "PodSecurityPolicy", "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "ConfigMap",
  "Secret", "Endpoints", "Service", "LimitRange", "PriorityClass", "PersistentVolume",
  "PersistentVolumeClaim", "Deployment", "StatefulSet", "CronJob", "PodDisruptionBudget",
}

local USUAL_RANKS = ranking.ranks(FIRST, ranking.WEBHOOKS)

---@param text string?
---@param stand_in string Sorts after any name.
---@return string
local function or_last(text, stand_in)
  return text ~= "" and text or stand_in
end

---@param gvk kustomize.Gvk
---@return string
local function sort_text(gvk)
  return ("%s_%s_%s"):format(
    or_last(gvk.group, "~G"),
    or_last(gvk.version, "~V"),
    or_last(gvk.kind, "~K")
  )
end

---@param a kustomize.Gvk
---@param b kustomize.Gvk
---@return boolean
local function precedes(a, b)
  if a.kind == "Namespace" and b.kind == "Namespace" and (a.group == "") ~= (b.group == "") then
    return a.group == ""
  end
  return sort_text(a) < sort_text(b)
end

---@param gvks kustomize.Gvk[] Sorted in place.
---@param ranks? table<string, integer>
function order.sort_types(gvks, ranks)
  ranking.sort(gvks, { ranks = ranks or USUAL_RANKS, precedes = precedes })
end

---@param options Tree? A kustomization's sortOptions.
---@return table<string, integer>? ranks Nil to leave the order alone.
local function ranks_for(options)
  if not options then
    return USUAL_RANKS
  end
  local custom = options.legacySortOptions
  if options.order == "legacy" then
    return custom and ranking.ranks(custom.orderFirst or {}, custom.orderLast or {}) or USUAL_RANKS
  elseif options.order ~= "fifo" then
    entries.fail(options, "order", "the order must be legacy or fifo")
  elseif custom then
    entries.fail(options, "legacySortOptions", "legacySortOptions needs `order: legacy`")
  end
end

---@param set kustomize.Set With distinct ids.
---@param options Tree? A kustomization's sortOptions.
---@return Tree[]
function order.documents(set, options)
  local ranks = ranks_for(options)
  local docs = {}
  if not ranks then
    for position, resource in ipairs(set:all()) do
      docs[position] = resource.doc
    end
    return docs
  end
  local types, by_type = {}, {}
  set:each(function(resource)
    local id = resource.id
    if not by_type[id.type] then
      types[#types + 1], by_type[id.type] = id.type, {}
    end
    by_type[id.type][or_last(id.namespace, "~X") .. "|" .. id.name] = resource.doc
  end)
  set:catch_up()
  order.sort_types(types, ranks)
  for _, type in ipairs(types) do
    for _, doc in pairs(by_type[type]) do
      docs[#docs + 1] = doc
    end
  end
  return docs
end

return order
