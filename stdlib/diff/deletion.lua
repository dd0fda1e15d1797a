-- What Argo CD deletes once an Application or a resource is gone from Git.

local kinds = require "k8s.kinds"
local tree = require "host.tree"

local deletion = {}

local FINALIZER = "resources-finalizer.argocd.argoproj.io"
local CASCADING =
  { [FINALIZER] = true, [FINALIZER .. "/foreground"] = true, [FINALIZER .. "/background"] = true }
local KEEPING_POLICIES = { ["create-only"] = true, ["create-update"] = true }

---@param doc Tree
---@return boolean
local function has_finalizer(doc)
  for _, finalizer in ipairs(tree.select(doc, "metadata.finalizers[*]")) do
    if CASCADING[finalizer] then
      return true
    end
  end
  return false
end

---A resource's own annotation wins over the options of its Application.
---@param name string
---@param doc Tree
---@param app Tree?
---@return string?
local function sync_option(name, doc, app)
  local own = tree.get(doc, 'metadata.annotations["argocd.argoproj.io/sync-options"]')
  for _, options in ipairs {
    { own },
    app and tree.select(app, "spec.syncPolicy.syncOptions[*]") or {},
  } do
    for _, text in ipairs(options) do
      local value = (",%s,"):format(text):match(",%s*" .. name .. "=(%a+)%s*,")
      if value then
        return value
      end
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
function deletion.is_kept(doc, app)
  return kinds.name_of(doc) == "CustomResourceDefinition.apiextensions.k8s.io"
    or sync_option("Delete", doc, app) == "false"
    or tree.get(doc, 'metadata.annotations["helm.sh/resource-policy"]') == "keep"
end

---What becomes of a resource that its Application no longer has.
---@param doc Tree
---@param app Tree
---@return string
function deletion.pruning(doc, app)
  local option = sync_option("Prune", doc, app)
  if option == "false" then
    return "stays on the cluster, by Prune=false"
  elseif option == "confirm" then
    return "pruned once that is confirmed"
  end
  return prunes_by_itself(app) and "pruned automatically" or "stays until a sync with pruning"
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

---@param removal diff.Removal
---@return string? reason Why the Application itself is not deleted.
local function reason_to_stay(removal)
  local set, parent = removal.new_set or removal.old_set, removal.parent
  -- Without a finalizer on a set that is deleted, Kubernetes collects its Applications.
  if set and keeping_policy(set) and (removal.new_set or has_finalizer(set)) then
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
  elseif not removal.parent_verdict.cascades or deletion.is_kept(doc, parent) then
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
  elseif not has_finalizer(removal.app) then
    local preserves = set and tree.get(set, "spec.syncPolicy.preserveResourcesOnDeletion") == true
    local reason = preserves and "its ApplicationSet has preserveResourcesOnDeletion"
      or "it has no resources finalizer"
    return { cascades = false, reason = reason }
  end
  local reason = "it has the resources finalizer"
  if
    parent
    and not removal.new_set
    and not removal.parent_verdict
    and not prunes_by_itself(parent)
  then
    reason = ("%s, and goes once %s is synced with pruning"):format(reason, parent.metadata.name)
  end
  return { cascades = true, reason = reason }
end

return deletion
