-- The objects in rendered templates, in the order that `helm template` prints them.

local helm = require "host.helm"
local report = require "runtime.report"
local trees = require "host.tree"
local trim = require("text").trim

local manifests = {}

-- stylua: ignore
local INSTALL_ORDER = {
  "PriorityClass", "Namespace", "NetworkPolicy", "ResourceQuota", "LimitRange", "PodSecurityPolicy",
  "PodDisruptionBudget", "ServiceAccount", "Secret", "SecretList", "ConfigMap", "StorageClass",
  "PersistentVolume", "PersistentVolumeClaim", "CustomResourceDefinition", "ClusterRole",
  "ClusterRoleList", "ClusterRoleBinding", "ClusterRoleBindingList", "Role", "RoleList",
  "RoleBinding", "RoleBindingList", "Service", "DaemonSet", "Pod", "ReplicationController",
  "ReplicaSet", "Deployment", "HorizontalPodAutoscaler", "StatefulSet", "Job", "CronJob",
  "IngressClass", "Ingress", "APIService", "MutatingWebhookConfiguration",
  "ValidatingWebhookConfiguration",
}

---@type table<string, integer>
local RANKS = {}
for rank, kind in ipairs(INSTALL_ORDER) do
  RANKS[kind] = rank
end

-- stylua: ignore
local HOOKS = {
  ["pre-install"] = "hook", ["post-install"] = "hook", ["pre-upgrade"] = "hook",
  ["post-upgrade"] = "hook", ["pre-delete"] = "hook", ["post-delete"] = "hook",
  ["pre-rollback"] = "hook", ["post-rollback"] = "hook", test = "test", ["test-success"] = "test",
}

---@class helm.Manifest
---@field doc any Null if there are only comments, which Helm still sorts and prints.
---@field trimmed Tree? The same at the very end of the output, if it differs.
---@field kind string
---@field rank number

---@param doc Tree
---@param hooks string
---@return "hook"|"test"|nil
local function role_of(doc, hooks)
  local role = "hook"
  for word in (hooks .. ","):gmatch "([^,]*)," do
    local name = trim(word):lower()
    if not HOOKS[name] then
      local where = { doc, 'metadata.annotations["helm.sh/hook"]' }
      local hint = report.hint(name, report.keys(HOOKS))
      report.warn(where, "Helm drops this object, as it knows no hook '%s'%s", name, hint)
      return nil
    end
    role = HOOKS[name] == "test" and "test" or role
  end
  return role
end

---@param a helm.Manifest
---@param b helm.Manifest
---@return boolean
local function installs_before(a, b)
  if a.rank ~= b.rank then
    return a.rank < b.rank
  end
  return a.kind < b.kind
end

---@type table<helm.Step, { output: host.TemplateOutput, docs: Tree?, trimmed_last: Value? }>
local latest = {}

---Most of a chart's text is often CRDs, which come out the same for every release. Once an output
---has repeated, its documents are kept, and copied instead of being read again.
---@param step helm.Step
---@param output host.TemplateOutput
---@return Tree docs
---@return Value? trimmed_last
local function documents_of(step, output)
  local known = latest[step]
  if not known or not helm.is_alike(known.output, output) then
    latest[step] = { output = output }
    return helm.manifests(output)
  elseif not known.docs then
    known.docs, known.trimmed_last = helm.manifests(known.output)
  end
  return trees.copy(known.docs --[[@as Tree]]),
    known.trimmed_last and trees.copy(known.trimmed_last)
end

---@param step helm.Step
---@param output host.TemplateOutput
---@param ordinary helm.Manifest[]
---@param hooks helm.Manifest[]
---@param skip_tests boolean?
local function read_output(step, output, ordinary, hooks, skip_tests)
  local docs, trimmed_last = documents_of(step, output)
  local count = #docs
  for position = 1, count do
    local doc = docs[position]
    local kind, hook_names = helm.head(docs, position)
    local manifest = { doc = doc, kind = kind, rank = RANKS[kind] or math.huge }
    if not hook_names then
      manifest.trimmed = position == count and trimmed_last or nil
      ordinary[#ordinary + 1] = manifest
    else
      local role = role_of(doc, hook_names)
      hooks[#hooks + 1] = (role == "hook" or role == "test" and not skip_tests) and manifest or nil
    end
  end
end

---Objects by kind, then hooks by kind. Within a kind they keep their order.
---@param steps helm.Step[]
---@param outputs table<helm.Step, host.TemplateOutput>
---@param skip_tests boolean?
---@return any[] docs Some may be null.
function manifests.of(steps, outputs, skip_tests)
  local ordinary, hooks, docs = {}, {}, {}
  for _, step in ipairs(steps) do
    read_output(step, outputs[step], ordinary, hooks, skip_tests)
  end
  table.sort(ordinary, installs_before)
  table.sort(hooks, installs_before)
  for position, manifest in ipairs(ordinary) do
    docs[position] = position == #ordinary and manifest.trimmed or manifest.doc
  end
  for _, manifest in ipairs(hooks) do
    docs[#docs + 1] = manifest.doc
  end
  return docs
end

return manifests
