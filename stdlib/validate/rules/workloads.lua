-- The kinds that keep pods running.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"
local tree = require "host.tree"

local COUNTS = {
  minReadySeconds = terms.NON_NEGATIVE,
  replicas = terms.NON_NEGATIVE,
  revisionHistoryLimit = terms.NON_NEGATIVE,
}

local STEPS = { maxSurge = terms.COUNT_OR_PERCENTAGE, maxUnavailable = terms.COUNT_OR_PERCENTAGE }

---@param requirement Tree
---@param labels Tree
---@return boolean
local function is_met(requirement, labels)
  local operator, value = requirement.operator, labels[requirement.key or ""]
  if operator == "In" or operator == "NotIn" then
    return terms.holds(requirement.values, value) == (operator == "In")
  end
  return operator ~= (value and "DoesNotExist" or "Exists")
end

---@param spec Tree
---@param fault validate.Fault
---@param wanted Tree?
---@param requirements Tree?
local function check_selected(spec, fault, wanted, requirements)
  local metadata = spec.template.metadata
  local labels = metadata and metadata.labels or {}
  local function miss(format, ...)
    fault(metadata or spec.template, metadata and "labels" or "metadata", format, ...)
  end
  for key, value in terms.entries(wanted) do
    if labels[key] ~= value then
      local found = labels[key] and ("have '%s'"):format(labels[key]) or "lack it"
      miss("the selector wants %s to be '%s', but the pod's labels %s", key, value, found)
    end
  end
  for _, requirement in terms.each(requirements) do
    if not is_met(requirement, labels) then
      miss("the pod's labels fail the selector's '%s %s'", requirement.key, requirement.operator)
    end
  end
end

---@type validate.Check
local function check_selector(spec, fault)
  local selector = spec.selector
  if not selector or not spec.template then
    return
  elseif terms.is_empty(selector.matchLabels) and terms.is_empty(selector.matchExpressions) then
    fault(spec, "selector", "is empty; give it matchLabels")
  end
  check_selected(spec, fault, selector.matchLabels, selector.matchExpressions)
end

local ENDINGS = { "template.spec.restartPolicy", "template.spec.activeDeadlineSeconds" }

---@type validate.Check
local function check_restarts(spec, fault)
  local pod = spec.template and spec.template.spec
  if pod then
    if pod.restartPolicy == "Never" or pod.restartPolicy == "OnFailure" then
      fault(pod, "restartPolicy", "must be Always; a Job is for pods that end")
    end
    terms.forbid(pod, fault, "in a pod that is kept running", "activeDeadlineSeconds")
  end
end

for _, kind in ipairs { "DaemonSet", "Deployment", "ReplicaSet", "StatefulSet" } do
  local spec = ("apps.v1.%sSpec"):format(kind)
  rules:needs("workloads", "apps.v1." .. kind, "spec")
  rules:check("selectors", spec, check_selector)
  rules:check_if("workloads", spec, ENDINGS, check_restarts)
  rules:fields("workloads", spec, kind ~= "StatefulSet" and COUNTS or {
    minReadySeconds = terms.NON_NEGATIVE,
    ordinals = { properties = { start = terms.NON_NEGATIVE } },
    replicas = terms.NON_NEGATIVE,
    serviceName = terms.DNS_LABEL,
  })
end

rules:needs("workloads", "apps.v1.ReplicaSetSpec", "template")
rules:needs("workloads", "core.v1.ReplicationController", "spec")
rules:needs("workloads", "core.v1.ReplicationControllerSpec", "template")
rules:fields("workloads", "core.v1.ReplicationControllerSpec", COUNTS)
rules:check_if("workloads", "core.v1.ReplicationControllerSpec", ENDINGS, check_restarts)

rules:check("selectors", "core.v1.ReplicationControllerSpec", function(spec, fault)
  if spec.template then
    check_selected(spec, fault, spec.selector)
  end
end)

rules:check_if(
  "workloads",
  "apps.v1.DeploymentSpec",
  { "progressDeadlineSeconds", "minReadySeconds" },
  function(spec, fault)
    local deadline = spec.progressDeadlineSeconds or 600
    if deadline <= (spec.minReadySeconds or 0) then
      fault(
        spec,
        "progressDeadlineSeconds",
        "is %s, but must be more than minReadySeconds",
        deadline
      )
    end
  end
)

-- Updates

rules:fields("strategy", "apps.v1.RollingUpdateDeployment", STEPS)

rules:check("strategy", "apps.v1.DeploymentStrategy", function(strategy, fault)
  local steps = strategy.rollingUpdate
  if strategy.type == "Recreate" then
    terms.forbid(strategy, fault, "with the type Recreate", "rollingUpdate")
  elseif steps then
    terms.check_share(steps, fault, "maxUnavailable")
    if terms.amount(steps.maxUnavailable) == 0 and terms.amount(steps.maxSurge) == 0 then
      fault(steps, "maxUnavailable", "may not be 0 when maxSurge is 0")
    end
  end
end)

rules:check("strategy", "apps.v1.DaemonSetUpdateStrategy", function(strategy, fault)
  local steps = strategy.type ~= "OnDelete" and strategy.rollingUpdate
  if not steps then
    return
  end
  for field in pairs(STEPS) do
    terms.check_share(steps, fault, field)
    if type(steps[field]) == "string" then
      terms.check_format(steps, fault, field, "percentage")
    elseif (steps[field] or 0) < 0 then
      fault(steps, field, "may not be negative")
    end
  end
  local surge, unavailable =
    terms.amount(steps.maxSurge or 0), terms.amount(steps.maxUnavailable or 1)
  if surge and unavailable and (surge == 0) == (unavailable == 0) then
    fault(steps, "maxUnavailable", "is 1 by default, and exactly one of it and maxSurge must be 0")
  end
end)

rules:check("strategy", "apps.v1.StatefulSetUpdateStrategy", function(strategy, fault)
  if strategy.type == "OnDelete" then
    terms.forbid(strategy, fault, "with the type OnDelete", "rollingUpdate")
  elseif (tree.get(strategy, "rollingUpdate.partition") or 0) < 0 then
    fault(strategy.rollingUpdate, "partition", "may not be negative")
  end
end)

rules:fields("strategy", "apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy", {
  whenDeleted = terms.one_of("Retain", "Delete"),
  whenScaled = terms.one_of("Retain", "Delete"),
})

return rules
