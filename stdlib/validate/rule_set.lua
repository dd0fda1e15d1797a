-- How the files of rules/ state what the API server demands beyond a kind's schema.
--
-- A rule belongs to a type of k8s/schemas.yaml, and applies wherever that type occurs. What a schema
-- can say runs in C; the rest is a function.

local rule_set = {}

---Every rule that is built in, as docs/validation.md lists them.
-- stylua: ignore
rule_set.NAMES = {
  "type", "unknown-field", "required", "value", "api-version", "duplicate", "no-schema", "policy",
  "names", "labels", "annotations", "selectors", "pods", "security", "containers", "ports", "env",
  "probes", "resources", "volumes", "mounts", "storage", "scheduling", "workloads", "strategy",
  "jobs", "schedule", "services", "ingress", "network-policy", "rbac", "data-keys", "data-size",
  "secret-type", "autoscaling", "disruption", "webhooks", "crds", "argo-sources", "argo-destination",
}

---Reports a finding at a field or an item of `node`, or with no key at `node` itself.
---@alias validate.Fault fun(node: Tree, key: string|integer|nil, format: string, ...: any)

---What it reads of `value` is well typed, and has no field that is null or "".
---`doc` is the resource as it stands.
---@alias validate.Check fun(value: Tree, fault: validate.Fault, doc: Tree)

---By the label of their visits.
---@type { rule: string, run: validate.Check }[]
rule_set.checks = {}

---@class validate.RuleSet
---@field refinements table<string, table[]> Schemas by type.
local RuleSet = {}
RuleSet.__index = RuleSet

---@return validate.RuleSet
function rule_set.new()
  return setmetatable({ refinements = {} }, RuleSet)
end

---@param rule string
---@param type_name string
---@param schema table Has the keywords of core/schema/check.h, but never `type`.
function RuleSet:schema(rule, type_name, schema)
  schema["x-rule"] = rule
  self.refinements[type_name] = self.refinements[type_name] or {}
  table.insert(self.refinements[type_name], schema)
end

---@param rule string
---@param type_name string
---@param properties table<string, table>
function RuleSet:fields(rule, type_name, properties)
  self:schema(rule, type_name, { properties = properties })
end

---@param rule string
---@param type_name string
---@param ... string Fields that the server needs, though its schema does not say so.
function RuleSet:needs(rule, type_name, ...)
  self:schema(rule, type_name, { required = { ... } })
end

---@param rule string
---@param type_name string
---@param fields string[]
function RuleSet:exactly_one(rule, type_name, fields)
  self:schema(rule, type_name, { ["x-at-least-one"] = fields, ["x-at-most-one"] = fields })
end

---@param rule string
---@param type_name string
---@param run validate.Check
function RuleSet:check(rule, type_name, run)
  self:check_if(rule, type_name, nil, run)
end

---The same, but spares the call where it could find nothing.
---@param rule string
---@param type_name string
---@param paths string[]? Such as "containers.ports.hostPort". One of them must be set.
---@param run validate.Check
function RuleSet:check_if(rule, type_name, paths, run)
  table.insert(rule_set.checks, { rule = rule, run = run })
  self:schema(rule, type_name, { ["x-visit"] = #rule_set.checks, ["x-when"] = paths })
end

return rule_set
