-- Amounts of CPU, memory and the like: a container's, and the bounds that a namespace sets on them.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"
local tree = require "host.tree"

local CONTAINER_RESOURCE = {
  format = "qualified-name",
  pattern = "/|^(cpu|memory|ephemeral-storage|hugepages-.*)$",
  ["x-hint"] = "use cpu, memory, ephemeral-storage, hugepages-SIZE or a name like example.com/gpu",
}

local QUOTA_RESOURCE = {
  format = "qualified-name",
  pattern = [[/|^((requests\.|limits\.)?(cpu|memory|ephemeral-storage)|(requests\.)?(storage|hugepages-.*)]]
    .. [[|pods|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas]]
    .. [[|services(\.nodeports|\.loadbalancers)?)$]],
  ["x-hint"] = "use a name such as limits.cpu, pods or count/deployments.apps",
}

---@param name string
---@return boolean
local function is_extended(name)
  return name:find "/" ~= nil and not name:find "kubernetes%.io/" and not name:find "^requests%."
end

---@param name string
---@return boolean
local function is_standard(name)
  return name == "cpu"
    or name == "memory"
    or name == "ephemeral-storage"
    or name:find "^hugepages%-" ~= nil
end

---@param amounts Tree?
---@param fault validate.Fault
local function check_amounts(amounts, fault)
  for name, quantity in terms.entries(amounts) do
    local amount = terms.thousandths(quantity)
    ---@cast amounts Tree
    if amount < 0 then
      fault(amounts, name, "may not be negative")
    elseif amount % 1000 > 0 and is_extended(name) then
      fault(amounts, name, "expected a whole number, found %s", quantity)
    end
  end
end

rules:fields("resources", "core.v1.ResourceRequirements", {
  limits = { propertyNames = CONTAINER_RESOURCE },
  requests = { propertyNames = CONTAINER_RESOURCE },
})

rules:check_if(
  "resources",
  "core.v1.ResourceRequirements",
  { "requests", "limits" },
  function(resources, fault)
    local requests, limits = resources.requests, resources.limits
    check_amounts(requests, fault)
    check_amounts(limits, fault)
    for name, request in terms.entries(requests) do
      local limit = limits and limits[name]
      local excess = limit and terms.thousandths(request) - terms.thousandths(limit)
      if excess ~= 0 and (is_extended(name) or name:find "^hugepages%-") then
        fault(requests, name, "needs an equal limit, since it cannot be overcommitted")
      elseif excess and excess > 0 then
        fault(requests, name, "the request, %s, is more than the limit, %s", request, limit)
      end
    end
  end
)

rules:check_if(
  "resources",
  "core.v1.PodSpec",
  { "containers.resources.claims" },
  function(pod, fault)
    local uses = tree.select(pod, "containers[*].resources.claims[*]")
    local declared = {}
    for _, claim in terms.each(uses[1] and pod.resourceClaims) do
      declared[claim.name or ""] = true
    end
    for _, use in ipairs(uses) do
      if use.name and not declared[use.name] then
        fault(use, "name", "the pod's resourceClaims have no '%s'", use.name)
      end
    end
  end
)

rules:fields(
  "resources",
  "core.v1.ResourceQuotaSpec",
  { hard = { propertyNames = QUOTA_RESOURCE } }
)

rules:check("resources", "core.v1.ResourceQuotaSpec", function(quota, fault)
  check_amounts(quota.hard, fault)
end)

rules:fields("resources", "core.v1.LimitRangeSpec", { limits = terms.unique_by "type" })
rules:fields("resources", "core.v1.LimitRangeItem", {
  type = terms.matching(
    "/|^(Pod|Container|PersistentVolumeClaim|)$",
    "use Pod, Container or PersistentVolumeClaim"
  ),
})

local RISING_BOUNDS = { "min", "defaultRequest", "default", "max" }

rules:check("resources", "core.v1.LimitRangeItem", function(item, fault)
  if item.type == "Pod" then
    for _, field in ipairs { "default", "defaultRequest" } do
      if not terms.is_empty(item[field]) then
        fault(item, field, "is not allowed for the type Pod")
      end
    end
  end
  local below = {}
  for _, bound in ipairs(RISING_BOUNDS) do
    for name, quantity in pairs(item[bound] or {}) do
      if
        (item.type == "Container" or item.type == "Pod")
        and not (name:find "/" or is_standard(name))
      then
        fault(item[bound], name, "is no resource of a container; %s", CONTAINER_RESOURCE["x-hint"])
      end
      local lower = below[name] and item[below[name]][name]
      if lower and terms.thousandths(lower) > terms.thousandths(quantity) then
        fault(item[bound], name, "%s is less than the %s, %s", quantity, below[name], lower)
      end
      below[name] = bound
    end
  end
end)

return rules
