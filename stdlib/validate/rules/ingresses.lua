-- Ingresses and their classes.

local rules = require("validate.rule_set").new()
local schemas = require "host.schema"
local terms = require "validate.terms"
local tree = require "host.tree"

local HOST = { format = "host" }
local CLASS_ANNOTATION = 'metadata.annotations["kubernetes.io/ingress.class"]'

rules:needs("ingress", "networking.v1.Ingress", "spec")
rules:schema("ingress", "networking.v1.IngressSpec", {
  ["x-at-least-one"] = { "rules", "defaultBackend" },
  properties = { ingressClassName = terms.SUBDOMAIN },
})

rules:check("ingress", "networking.v1.Ingress", function(ingress, fault)
  local annotated = tree.get(ingress, CLASS_ANNOTATION)
  local class = ingress.spec and ingress.spec.ingressClassName
  if annotated and class and annotated ~= class then
    fault(ingress.spec, "ingressClassName", "differs from the annotated class, '%s'", annotated)
  end
end)

rules:fields("ingress", "networking.v1.IngressRule", { host = HOST })
rules:fields("ingress", "networking.v1.IngressTLS", {
  hosts = { items = HOST },
  secretName = terms.SUBDOMAIN,
})

rules:check("ingress", "networking.v1.IngressRule", function(rule, fault)
  if rule.host and not schemas.format_problem("ip", rule.host) then
    fault(rule, "host", "must be a name, not an IP address")
  end
end)

rules:check("ingress", "networking.v1.HTTPIngressPath", function(route, fault)
  local path = route.path
  local is_plain = route.pathType == "Exact" or route.pathType == "Prefix"
  if (path or is_plain) and (path or ""):sub(1, 1) ~= "/" then
    fault(route, "path", "must start with '/'")
  elseif is_plain and (path:find "//" or (path .. "/"):find "/%.%.?/" or path:find "%%2[fF]") then
    fault(route, "path", "may not have '//', '.', '..' or '%%2F'")
  end
end)

rules:exactly_one("ingress", "networking.v1.IngressBackend", { "service", "resource" })
rules:schema("ingress", "networking.v1.IngressServiceBackend", {
  required = { "port" },
  properties = { name = { format = "service-name" } },
})

rules:fields("ports", "networking.v1.ServiceBackendPort", {
  name = { format = "port-name" },
  number = terms.PORT_OR_ZERO,
})

rules:check("ports", "networking.v1.ServiceBackendPort", function(port, fault)
  if (port.name ~= nil) == ((port.number or 0) ~= 0) then
    fault(port, nil, "needs a name or a number, and not both")
  end
end)

rules:needs("ingress", "networking.v1.IngressClass", "spec")
rules:schema("ingress", "networking.v1.IngressClassSpec", {
  required = { "controller" },
  properties = {
    controller = terms.matching("^([-a-z0-9.]+/.+)?$", "write it like example.com/ingress"),
  },
})

return rules
