-- NetworkPolicies.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

rules:fields(
  "network-policy",
  "networking.v1.NetworkPolicySpec",
  { policyTypes = { maxItems = 2 } }
)
rules:fields(
  "ports",
  "networking.v1.NetworkPolicyPort",
  { endPort = terms.PORT, port = terms.PORT_OR_NAME }
)

rules:check("ports", "networking.v1.NetworkPolicyPort", function(port, fault)
  if type(port.port) ~= "number" then
    terms.forbid(port, fault, "unless port is a number", "endPort")
  elseif (port.endPort or port.port) < port.port then
    fault(port, "endPort", "is below port")
  end
end)

rules:schema("network-policy", "networking.v1.NetworkPolicyPeer", {
  ["x-at-least-one"] = { "podSelector", "namespaceSelector", "ipBlock" },
})

rules:check("network-policy", "networking.v1.NetworkPolicyPeer", function(peer, fault)
  if peer.ipBlock then
    terms.forbid(
      peer,
      fault,
      "beside ipBlock; make it a peer of its own",
      "podSelector",
      "namespaceSelector"
    )
  end
end)

rules:fields("network-policy", "networking.v1.IPBlock", {
  cidr = terms.CIDR,
  except = { items = terms.CIDR },
})

---@param cidr string
---@return number? address Nil unless it is IPv4.
---@return number size
local function parse_range(cidr)
  local a, b, c, d, length = cidr:match "^(%d+)%.(%d+)%.(%d+)%.(%d+)/(%d+)$"
  if not a then
    return nil, 0
  end
  return ((a * 256 + b) * 256 + c) * 256 + d, 2 ^ (32 - length)
end

rules:check("network-policy", "networking.v1.IPBlock", function(block, fault)
  local outer, outer_size = parse_range(block.cidr or "")
  for position, except in terms.each(outer and block.except) do
    local inner, size = parse_range(except)
    if
      inner and (size >= outer_size or inner - inner % outer_size ~= outer - outer % outer_size)
    then
      fault(block.except, position, "%s is not a smaller range inside %s", except, block.cidr)
    end
  end
end)

return rules
