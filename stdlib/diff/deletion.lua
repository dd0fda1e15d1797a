-- What Argo CD deletes once an Application or a resource is gone from Git.

local kinds = require "k8s.kinds"
local lists = require "runtime.lists"
local resource = require "k8s.resource"
local tree = require "host.tree"

local deletion = {}

local FINALIZER = "resources-finalizer.argocd.argoproj.io"
local CASCADING =
  { [FINALIZER] = true, [FINALIZER .. "/foreground"] = true, [FINALIZER .. "/background"] = true }
local KEEPING_POLICIES = { ["create-only"] = true, ["create-update"] = true }

---@param doc Tree
---@return string? finalizer That makes its deletion cascade.
local function finalizer_of(doc)
  for _, finalizer in ipairs(tree.select(doc, "metadata.finalizers[*]")) do
    if CASCADING[finalizer] then
      return finalizer
    end
  end
end

---A resource's own annotation wins over the options of its Application.
---@param name string
---@param doc Tree
---@param app Tree?
---@return string?
local function sync_option(name, doc, app)
  local own = tree.get(doc, 'metadata.annotations["argocd.argoproj.io/sync-options"]')
  local inherited = app and tree.select(app, "spec.syncPolicy.syncOptions[*]") or {}
  for _, text in ipairs(lists.append({ own }, inherited)) do
    local value = (",%s,"):format(text):match(",%s*" .. name .. "=(%a+)%s*,")
    if value then
      return value
    end
  end
end

---@param app Tree
---@return boolean
local function prunes_by_itself(app)
  return tree.get(app, "spec.syncPolicy.automated.prune") == true
    and tree.get(app, "spec.syncPolicy.automated.enabled") ~= false
end

---Whether a resource outlives the cascading deletion of its Application.
---@param doc Tree
---@param app Tree
---@return boolean
local function is_kept(doc, app)
  return kinds.name_of(doc) == "CustomResourceDefinition.apiextensions.k8s.io"
    or sync_option("Delete", doc, app) == "false"
    or tree.get(doc, 'metadata.annotations["helm.sh/resource-policy"]') == "keep"
end

---What a cascade deletes. A Namespace takes along even what Argo CD would keep.
---@param docs Tree[]
---@param app Tree
---@return table<Tree, boolean> is_deleted
---@return boolean needs_confirmation
function deletion.cascade(docs, app)
  local is_deleted, namespaces, needs_confirmation = {}, {}, false
  for _, doc in ipairs(docs) do
    is_deleted[doc] = not is_kept(doc, app)
    if is_deleted[doc] and kinds.name_of(doc) == "Namespace" then
      namespaces[resource.name(doc) or ""] = true
    end
    needs_confirmation = needs_confirmation
      or is_deleted[doc] and sync_option("Delete", doc, app) == "confirm"
  end
  for _, doc in ipairs(docs) do
    is_deleted[doc] = is_deleted[doc] or namespaces[resource.namespace(doc)] == true
  end
  return is_deleted, needs_confirmation
end

---@param doc Tree
---@return boolean
local function is_hook(doc)
  local hook = tree.get(doc, 'metadata.annotations["argocd.argoproj.io/hook"]')
  if hook ~= nil then
    return hook ~= "Skip"
  end
  hook = tree.get(doc, 'metadata.annotations["helm.sh/hook"]')
  return hook ~= nil and hook ~= "crd-install"
end

---Argo CD deletes a hook before it creates it again, and does so to anything under Force=true.
---@param doc Tree
---@return boolean
function deletion.is_made_anew(doc)
  return is_hook(doc) or sync_option("Force", doc) == "true"
end

---What becomes of a resource that its Application no longer has.
---@param doc Tree
---@param app Tree
---@param is_empty boolean? The Application has no resource left.
---@return string
function deletion.pruning(doc, app, is_empty)
  local option = sync_option("Prune", doc, app)
  if is_hook(doc) then
    return "a hook, which is never pruned"
  elseif option == "false" then
    return "stays on the cluster, by Prune=false"
  elseif option == "confirm" then
    return "pruned once that is confirmed"
  elseif not prunes_by_itself(app) then
    return "stays until a sync with pruning"
  elseif is_empty and tree.get(app, "spec.syncPolicy.automated.allowEmpty") ~= true then
    return "stays until a manual sync, since nothing is left and allowEmpty is not set"
  end
  return "pruned automatically"
end

---@class diff.Removal
---@field app Tree
---@field old_set Tree? The ApplicationSet that made it.
---@field new_set Tree? The same, unless that is gone too.
---@field parent Tree? The Application that deployed it or its set, as it is now or last was.
---@field parent_verdict diff.Verdict? If that is gone too.

---@class diff.Verdict
---@field cascades boolean
---@field reason string

---@param set Tree
---@return string? policy
local function keeping_policy(set)
  local policy = tree.get(set, "spec.syncPolicy.applicationsSync")
  return KEEPING_POLICIES[policy] and policy or nil
end

---How Kubernetes is asked to delete an ApplicationSet. kubectl and Argo CD differ in their defaults.
---@param removal diff.Removal
---@return string policy "foreground", "background" or "orphan".
local function propagation_of(removal)
  local parent = removal.parent
  if not parent then
    return "background"
  elseif not removal.parent_verdict then
    return sync_option("PrunePropagationPolicy", parent, parent) or "foreground"
  end
  return finalizer_of(parent) == FINALIZER .. "/background" and "background" or "foreground"
end

---@param removal diff.Removal
---@return string? reason Why the Application itself is not deleted.
local function reason_to_stay(removal)
  local set, parent = removal.new_set or removal.old_set, removal.parent
  local propagation = set and not removal.new_set and propagation_of(removal)
  -- Kubernetes collects the Applications of a deleted set, unless its finalizer frees them first.
  local is_freed = set and propagation == "background" and finalizer_of(set)
  if propagation == "orphan" then
    return "its ApplicationSet is pruned with PrunePropagationPolicy=orphan"
  elseif set and keeping_policy(set) and (removal.new_set or is_freed) then
    return ("applicationsSync: %s keeps the Application, unless the controller's --policy overrides it"):format(
      keeping_policy(set)
    )
  elseif removal.new_set or not parent then
    return nil
  end
  local doc, name = set or removal.app, parent.metadata.name
  if not removal.parent_verdict then
    return sync_option("Prune", doc, parent) == "false" and ("%s does not prune it"):format(name)
      or nil
  elseif not removal.parent_verdict.cascades or is_kept(doc, parent) then
    return ("the deletion of %s leaves the Application in place"):format(name)
  end
end

---The finalizers that count are those of the old side, since they are the ones on the cluster.
---@param removal diff.Removal
---@return diff.Verdict
function deletion.verdict(removal)
  local set, parent, staying = removal.old_set, removal.parent, reason_to_stay(removal)
  if staying then
    return { cascades = false, reason = staying }
  elseif not finalizer_of(removal.app) then
    local preserves = set and tree.get(set, "spec.syncPolicy.preserveResourcesOnDeletion") == true
    local reason = preserves and "its ApplicationSet has preserveResourcesOnDeletion"
      or "it has no resources finalizer"
    return { cascades = false, reason = reason }
  end
  local reason = "it has the resources finalizer"
  local is_left_to_parent = not removal.new_set and not removal.parent_verdict
  if parent and is_left_to_parent and not prunes_by_itself(parent) then
    reason = ("%s, and goes once %s is synced with pruning"):format(reason, parent.metadata.name)
  end
  return { cascades = true, reason = reason }
end

return deletion
