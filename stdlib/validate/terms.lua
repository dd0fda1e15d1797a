-- The schemas and helpers that many rules use. The formats are those of core/schema/formats.c.

local lists = require "runtime.lists"
local schemas = require "host.schema"
local tree = require "host.tree"

local terms = {
  CIDR = { format = "cidr" },
  CONFIG_KEY = { format = "config-key" },
  DNS_LABEL = { format = "dns-label" },
  IP = { format = "ip" },
  LABEL_VALUE = { format = "label-value" },
  NON_NEGATIVE = { minimum = 0 },
  PORT = { minimum = 1, maximum = 65535 },
  PORT_OR_NAME = { format = "port-name", minimum = 1, maximum = 65535 },
  PORT_OR_ZERO = { minimum = 0, maximum = 65535 },
  POSITIVE = { minimum = 1 },
  QUALIFIED_NAME = { format = "qualified-name" },
  RELATIVE_PATH = { format = "relative-path" },
  SUBDOMAIN = { format = "subdomain" },
  COUNT_OR_PERCENTAGE = { format = "percentage", minimum = 0 },
}

terms.LABELS = { propertyNames = terms.QUALIFIED_NAME, additionalProperties = terms.LABEL_VALUE }

terms.ANNOTATIONS = {
  propertyNames = { format = "annotation-key" },
  additionalProperties = { maxLength = 256 * 1024 },
}

---@param pattern string
---@param hint string Says in words what the pattern wants.
---@return table
function terms.matching(pattern, hint)
  return { pattern = pattern, ["x-hint"] = hint }
end

---@param hint string
---@return table
function terms.forbidden(hint)
  return { ["not"] = true, ["x-hint"] = hint }
end

---@param ... string
---@return table
function terms.one_of(...)
  return { enum = { ... } }
end

---A list whose items differ in these fields, taken together.
---@param ... string
---@return table
function terms.unique_by(...)
  return { ["x-kubernetes-list-type"] = "map", ["x-kubernetes-list-map-keys"] = { ... } }
end

local NOTHING = {}

---Iterates over a list that may be missing.
---@param list Tree?
---@return fun(list: Tree, position: integer): integer, any
---@return Tree
---@return integer
function terms.each(list)
  return ipairs(list or NOTHING)
end

---The same for a map, which must not change meanwhile.
---@param map Tree?
---@return fun(map: Tree, key: string?): string, any
---@return Tree
function terms.entries(map)
  -- Only a map that validate.partial watches shows a metatable.
  if getmetatable(map) then
    return pairs(map --[[@as Tree]])
  end
  return next, map or NOTHING
end

---@param list Tree?
---@return boolean
function terms.is_empty(list)
  return list == nil or next(list) == nil
end

---@param list Tree?
---@param wanted any
---@return boolean
function terms.holds(list, wanted)
  return list ~= nil and lists.has(list, wanted)
end

---Reports each of the fields that is set. Go cannot tell an empty list from none.
---@param node Tree
---@param fault validate.Fault
---@param reason string Completes "is not allowed ...".
---@param ... string
function terms.forbid(node, fault, reason, ...)
  for position = 1, select("#", ...) do
    local field = select(position, ...)
    local value = node[field]
    if value ~= nil and not (tree.kind(value) == "list" and #value == 0) then
      fault(node, field, "is not allowed %s", reason)
    end
  end
end

---@param node Tree
---@param fault validate.Fault
---@param reason string Completes "is required ...".
---@param field string
function terms.demand(node, fault, reason, field)
  local value = node[field]
  if value == nil or tree.kind(value) == "list" and #value == 0 then
    fault(node, field, "is required %s", reason)
  end
end

---For a format that applies only sometimes.
---@param node Tree
---@param fault validate.Fault
---@param key string|integer
---@param format string
---@param text? string The part of the value that has the format, if not all of it.
function terms.check_format(node, fault, key, format, text)
  local value = text or node[key]
  local problem = value and schemas.format_problem(format, value)
  if problem then
    fault(node, key, "%s", problem)
  end
end

---The operator of a selector's requirement says how many values it takes.
---@type validate.Check
function terms.check_operands(requirement, fault)
  local operator = requirement.operator
  if operator == "In" or operator == "NotIn" then
    terms.demand(requirement, fault, "with the operator " .. operator, "values")
  elseif operator == "Exists" or operator == "DoesNotExist" then
    terms.forbid(requirement, fault, "with the operator " .. operator, "values")
  elseif (operator == "Gt" or operator == "Lt") and #(requirement.values or NOTHING) ~= 1 then
    fault(requirement, "values", "needs exactly one item with the operator %s", operator)
  end
end

---@param pod Tree
---@return Tree[] containers The ordinary ones, and then the init containers.
function terms.containers(pod)
  local ordinary, first = pod.containers or NOTHING, pod.initContainers or NOTHING
  return lists.append(lists.copy(ordinary), first)
end

---The fields of a type that each hold one kind of volume, but for those that a server may drop.
---@param type_name string
---@return string[]
function terms.sources(type_name)
  local fields = {}
  for field, schema in pairs(schemas.find(type_name).properties) do
    local holds = not schema["x-gated"] and schema["$ref"] or ""
    fields[#fields + 1] = (holds:find "Source$" or holds:find "Projection$") and field or nil
  end
  return fields
end

---In thousandths, rounded up as the server rounds it.
---@param quantity string|number
---@return number
function terms.thousandths(quantity)
  local exact = (schemas.quantity(quantity) or 0) * 1000
  -- The factor drops the error of binary fractions, which would round 0.07 up to 71.
  return exact % 1 == 0 and exact or math.ceil(exact * (1 - 1e-15))
end

---The number of a count or a percentage; nil for other text.
---@param value string|number|nil
---@return number?
function terms.amount(value)
  if type(value) == "string" then
    return tonumber(value:match "^(%d+)%%$" or "")
  end
  return value
end

---@param node Tree
---@param fault validate.Fault
---@param field string
function terms.check_share(node, fault, field)
  local value = node[field]
  if type(value) == "string" and (terms.amount(value) or 0) > 100 then
    fault(node, field, "expected at most 100%%, found %s", value)
  end
end

return terms
