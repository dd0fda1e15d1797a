-- Where a pod may run: tolerations, affinity, spreading, priority and runtime classes.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

local WEIGHT = { weight = { minimum = 1, maximum = 100 } }

rules:fields("scheduling", "core.v1.Toleration", {
  key = terms.QUALIFIED_NAME,
  value = terms.LABEL_VALUE,
})

rules:check("scheduling", "core.v1.Toleration", function(toleration, fault)
  if toleration.operator == "Exists" then
    terms.forbid(toleration, fault, "with the operator Exists", "value")
  elseif not toleration.key then
    fault(toleration, "operator", "must be Exists, since there is no key")
  end
  if toleration.effect ~= "NoExecute" then
    terms.forbid(toleration, fault, "unless the effect is NoExecute", "tolerationSeconds")
  end
end)

rules:fields("scheduling", "core.v1.NodeSelectorRequirement", { key = terms.QUALIFIED_NAME })
rules:check("scheduling", "core.v1.NodeSelectorRequirement", terms.check_operands)

-- Only the values of a required term are held to be label values.
rules:fields("scheduling", "core.v1.NodeSelector", {
  nodeSelectorTerms = {
    items = {
      properties = {
        matchExpressions = { items = { properties = { values = { items = terms.LABEL_VALUE } } } },
      },
    },
  },
})

rules:fields("scheduling", "core.v1.NodeSelectorTerm", {
  matchFields = {
    items = { properties = { key = terms.one_of "metadata.name", values = { maxItems = 1 } } },
  },
})

rules:fields("scheduling", "core.v1.PreferredSchedulingTerm", WEIGHT)
rules:fields("scheduling", "core.v1.WeightedPodAffinityTerm", WEIGHT)
rules:fields("scheduling", "core.v1.PodAffinityTerm", {
  namespaces = { items = terms.DNS_LABEL },
  topologyKey = terms.QUALIFIED_NAME,
})

rules:fields("scheduling", "core.v1.PodSpec", {
  topologySpreadConstraints = terms.unique_by("topologyKey", "whenUnsatisfiable"),
})

rules:fields("scheduling", "core.v1.TopologySpreadConstraint", {
  matchLabelKeys = { items = terms.QUALIFIED_NAME },
  maxSkew = terms.POSITIVE,
  minDomains = terms.POSITIVE,
})

rules:check("scheduling", "core.v1.TopologySpreadConstraint", function(constraint, fault)
  if constraint.whenUnsatisfiable == "ScheduleAnyway" then
    terms.forbid(constraint, fault, "with ScheduleAnyway", "minDomains")
  end
  if not constraint.labelSelector then
    terms.forbid(constraint, fault, "without a labelSelector", "matchLabelKeys")
  end
end)

local SYSTEM_CLASSES = { ["system-cluster-critical"] = true, ["system-node-critical"] = true }
local HIGHEST_PRIORITY = 1000000000

rules:check("scheduling", "scheduling.v1.PriorityClass", function(class, fault)
  local name = class.metadata and class.metadata.name or ""
  if SYSTEM_CLASSES[name] then
    return
  elseif name:find "^system%-" then
    fault(class.metadata, "name", "may not start with 'system-'")
  elseif (class.value or 0) > HIGHEST_PRIORITY then
    fault(class, "value", "expected at most %d, found %s", HIGHEST_PRIORITY, class.value)
  end
end)

rules:fields("scheduling", "node.v1.RuntimeClass", { handler = terms.DNS_LABEL })

return rules
