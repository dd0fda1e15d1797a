-- Services and their endpoints.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

rules:needs("services", "core.v1.Service", "spec")
rules:fields("selectors", "core.v1.ServiceSpec", { selector = terms.LABELS })

rules:fields("services", "core.v1.ServiceSpec", {
  clusterIPs = { maxItems = 2 },
  externalIPs = { items = terms.IP },
  ipFamilies = { maxItems = 2, uniqueItems = true },
  loadBalancerClass = terms.QUALIFIED_NAME,
  trafficDistribution = terms.one_of("PreferClose", "PreferSameZone", "PreferSameNode"),
})

---@param spec Tree
---@param fault validate.Fault
local function check_external_name(spec, fault)
  terms.demand(spec, fault, "for the type ExternalName", "externalName")
  terms.forbid(
    spec,
    fault,
    "for the type ExternalName",
    "clusterIP",
    "ipFamilies",
    "ipFamilyPolicy"
  )
  if spec.externalName then
    terms.check_format(
      spec,
      fault,
      "externalName",
      "subdomain",
      (spec.externalName:gsub("%.$", ""))
    )
  end
end

---@param spec Tree
---@param fault validate.Fault
local function check_balancing(spec, fault)
  if spec.type == "LoadBalancer" then
    for position, range in terms.each(spec.loadBalancerSourceRanges) do
      terms.check_format(spec.loadBalancerSourceRanges, fault, position, "cidr", range:match "%S+")
    end
  else
    local reason = "unless the type is LoadBalancer"
    terms.forbid(spec, fault, reason, "loadBalancerSourceRanges", "loadBalancerClass")
    terms.forbid(spec, fault, reason, "allocateLoadBalancerNodePorts")
  end
  local checks_health = spec.type == "LoadBalancer" and spec.externalTrafficPolicy == "Local"
  if not checks_health and (spec.healthCheckNodePort or 0) ~= 0 then
    fault(spec, "healthCheckNodePort", "needs a LoadBalancer whose externalTrafficPolicy is Local")
  end
end

local LONGEST_AFFINITY = 86400

rules:check("services", "core.v1.ServiceSpec", function(spec, fault)
  local is_exposed = spec.type == "NodePort" or spec.type == "LoadBalancer"
  check_balancing(spec, fault)
  if spec.type == "ExternalName" then
    check_external_name(spec, fault)
  elseif spec.clusterIP ~= "None" then
    terms.check_format(spec, fault, "clusterIP", "ip")
  elseif is_exposed then
    fault(spec, "clusterIP", "cannot be None for the type %s", spec.type)
  end
  if not is_exposed and terms.is_empty(spec.externalIPs) then
    terms.forbid(spec, fault, "on a Service that is only internal", "externalTrafficPolicy")
  end
  local client = (spec.sessionAffinityConfig or {}).clientIP or {}
  local timeout = spec.sessionAffinity == "ClientIP" and client.timeoutSeconds
  if timeout and (timeout < 1 or timeout > LONGEST_AFFINITY) then
    fault(client, "timeoutSeconds", "expected 1 to %d, found %s", LONGEST_AFFINITY, timeout)
  end
end)

rules:fields("ports", "core.v1.ServiceSpec", { ports = terms.unique_by "name" })
rules:fields("ports", "core.v1.ServicePort", {
  appProtocol = terms.QUALIFIED_NAME,
  name = terms.DNS_LABEL,
  nodePort = terms.PORT_OR_ZERO,
  port = terms.PORT,
  targetPort = { format = "port-name", minimum = 0, maximum = 65535 },
})

rules:check("ports", "core.v1.ServiceSpec", function(spec, fault)
  if
    spec.type ~= "ExternalName"
    and spec.clusterIP ~= "None"
    and terms.is_empty(spec.clusterIPs)
  then
    terms.demand(spec, fault, "unless the Service is headless", "ports")
  end
  local taken = {}
  for _, port in terms.each(spec.ports) do
    if #spec.ports > 1 then
      terms.demand(port, fault, "when there are several ports", "name")
    end
    if (spec.type or "ClusterIP") == "ClusterIP" and (port.nodePort or 0) ~= 0 then
      fault(port, "nodePort", "needs the type NodePort or LoadBalancer")
    end
    for _, field in ipairs { "port", "nodePort" } do
      local address = ("%.0f/%s"):format(port[field] or 0, port.protocol or "TCP")
      if taken[field .. address] then
        fault(port, field, "%s is listed twice", address)
      end
      taken[field .. address] = (port[field] or 0) ~= 0
    end
  end
end)

rules:schema("services", "core.v1.EndpointSubset", {
  ["x-at-least-one"] = { "addresses", "notReadyAddresses" },
})
rules:fields(
  "services",
  "core.v1.EndpointAddress",
  { hostname = terms.DNS_LABEL, ip = terms.IP, nodeName = terms.SUBDOMAIN }
)
rules:fields(
  "services",
  "discovery.v1.Endpoint",
  { hostname = terms.DNS_LABEL, nodeName = terms.SUBDOMAIN }
)
rules:fields(
  "ports",
  "core.v1.EndpointPort",
  { appProtocol = terms.QUALIFIED_NAME, name = terms.DNS_LABEL, port = terms.PORT }
)
rules:fields(
  "ports",
  "discovery.v1.EndpointPort",
  { appProtocol = terms.QUALIFIED_NAME, name = terms.DNS_LABEL }
)
rules:fields("ports", "discovery.v1.EndpointSlice", { ports = terms.unique_by "name" })

rules:check("services", "discovery.v1.EndpointSlice", function(slice, fault)
  for _, endpoint in terms.each(slice.addressType ~= "FQDN" and slice.endpoints or nil) do
    for position in terms.each(endpoint.addresses) do
      terms.check_format(endpoint.addresses, fault, position, "ip")
    end
  end
end)

return rules
