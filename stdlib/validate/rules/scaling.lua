-- HorizontalPodAutoscalers and PodDisruptionBudgets.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"
local versions = require "validate.versions"

local PATH_SEGMENT = { format = "path-segment" }

---The field that each type of metric is described in.
local METRICS = {
  ContainerResource = "containerResource",
  External = "external",
  Object = "object",
  Pods = "pods",
  Resource = "resource",
}

for _, version in ipairs { "autoscaling.v1.", "autoscaling.v2." } do
  local spec = version .. "HorizontalPodAutoscalerSpec"
  rules:needs("autoscaling", version .. "HorizontalPodAutoscaler", "spec")
  rules:fields("autoscaling", spec, {
    minReplicas = terms.POSITIVE,
    targetCPUUtilizationPercentage = terms.POSITIVE,
  })
  rules:fields("autoscaling", version .. "CrossVersionObjectReference", {
    kind = PATH_SEGMENT,
    name = PATH_SEGMENT,
  })
  rules:check("autoscaling", spec, function(scaler, fault)
    local least, most = scaler.minReplicas or 1, scaler.maxReplicas
    if most and most < least then
      fault(scaler, "maxReplicas", "%s is less than minReplicas, %s", most, least)
    end
    local target = scaler.scaleTargetRef
    local has_group = target and (target.apiVersion or ""):find "./"
    if target and not has_group and target.kind ~= "ReplicationController" then
      if versions.target() >= 34 then
        fault(target, "apiVersion", "must name the target's group, as apps/v1 does")
      end
    end
  end)
end

rules:fields("autoscaling", "autoscaling.v2.MetricSpec", {
  type = terms.one_of(table.unpack(require("runtime.report").keys(METRICS))),
})

rules:check("autoscaling", "autoscaling.v2.MetricSpec", function(metric, fault)
  local own = METRICS[metric.type]
  for _, field in pairs(own and METRICS or {}) do
    local rule = field == own and terms.demand or terms.forbid
    rule(metric, fault, "for the type " .. metric.type, field)
  end
end)

rules:fields("autoscaling", "autoscaling.v2.MetricIdentifier", { name = PATH_SEGMENT })
rules:fields("autoscaling", "autoscaling.v2.MetricTarget", {
  averageUtilization = terms.POSITIVE,
  type = terms.one_of("Utilization", "Value", "AverageValue"),
})

rules:check("autoscaling", "autoscaling.v2.MetricTarget", function(target, fault)
  for _, field in ipairs { "value", "averageValue" } do
    if target[field] and terms.thousandths(target[field]) <= 0 then
      fault(target, field, "must be more than 0")
    end
  end
end)

---@param source string
---@param ... string
local function target_needs_one(source, ...)
  rules:fields("autoscaling", ("autoscaling.v2.%sMetricSource"):format(source), {
    target = {
      ["x-at-least-one"] = { ... },
      ["x-at-most-one"] = source ~= "Object" and { ... } or nil,
    },
  })
end

target_needs_one("ContainerResource", "averageUtilization", "averageValue")
target_needs_one("External", "value", "averageValue")
target_needs_one("Object", "value", "averageValue")
target_needs_one("Pods", "averageValue")
target_needs_one("Resource", "averageUtilization", "averageValue")

rules:fields("autoscaling", "autoscaling.v2.HPAScalingRules", {
  policies = { minItems = 1 },
  selectPolicy = terms.one_of("Max", "Min", "Disabled"),
  stabilizationWindowSeconds = { minimum = 0, maximum = 3600 },
})

rules:fields("autoscaling", "autoscaling.v2.HPAScalingPolicy", {
  periodSeconds = { minimum = 1, maximum = 1800 },
  type = terms.one_of("Pods", "Percent"),
  value = terms.POSITIVE,
})

rules:schema("disruption", "policy.v1.PodDisruptionBudgetSpec", {
  ["x-at-most-one"] = { "minAvailable", "maxUnavailable" },
  properties = {
    maxUnavailable = terms.COUNT_OR_PERCENTAGE,
    minAvailable = terms.COUNT_OR_PERCENTAGE,
  },
})

rules:check("disruption", "policy.v1.PodDisruptionBudgetSpec", function(budget, fault)
  terms.check_share(budget, fault, "minAvailable")
  terms.check_share(budget, fault, "maxUnavailable")
end)

return rules
