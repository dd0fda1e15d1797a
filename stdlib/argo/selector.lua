-- Kubernetes' label selectors.

local report = require "runtime.report"
local schemas = require "host.schema"

local selector = {}

---@class argo.Requirement
---@field key string
---@field values table<string, true>? Without them, any value counts.
---@field wanted boolean Whether the label must be there with such a value, or must not.

local OPERATORS = {
  DoesNotExist = { wanted = false },
  Exists = { wanted = true },
  In = { wanted = true, has_values = true },
  NotIn = { wanted = false, has_values = true },
}

---@param where Where
---@param expression { key: string, operator: string, values: string[] }
---@param takes_any_value boolean
---@return argo.Requirement
local function requirement_of(where, expression, takes_any_value)
  local name, operator = expression.operator, OPERATORS[expression.operator]
  if not operator then
    report.fail(
      where,
      "'%s' is no operator of a selector%s",
      name,
      report.choices(name, report.keys(OPERATORS))
    )
  elseif schemas.format_problem("qualified-name", expression.key) then
    report.fail(where, "a selector's key must be a valid label name, unlike '%s'", expression.key)
  elseif (#expression.values > 0) ~= (operator.has_values == true) then
    report.fail(
      where,
      "a selector's %s %s",
      name,
      operator.has_values and "needs values" or "takes no values"
    )
  end
  local values = {}
  for _, value in ipairs(expression.values) do
    if not takes_any_value and schemas.format_problem("label-value", value) then
      report.fail(
        where,
        "'%s' is no valid label value; the selector beside the generator can match any text",
        value
      )
    end
    values[value] = true
  end
  return { key = expression.key, values = next(values) and values, wanted = operator.wanted }
end

---@param spec Tree Decoded.
---@param takes_any_value boolean As a generator's own `selector` does, to match URLs.
---@return fun(labels: table<string, string>): boolean
function selector.compile(spec, takes_any_value)
  local requirements = {}
  for key, value in pairs(spec.matchLabels or {}) do
    local expression = { key = key, operator = "In", values = { value } }
    table.insert(requirements, requirement_of(spec.matchLabels, expression, takes_any_value))
  end
  for _, expression in ipairs(spec.matchExpressions or {}) do
    table.insert(requirements, requirement_of(expression, expression, takes_any_value))
  end

  return function(labels)
    for _, requirement in ipairs(requirements) do
      local value = labels[requirement.key]
      local holds = value ~= nil and (not requirement.values or requirement.values[value] == true)
      if holds ~= requirement.wanted then
        return false
      end
    end
    return true
  end
end

return selector
