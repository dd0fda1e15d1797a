-- Roles and their bindings.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

local GROUP = "rbac.authorization.k8s.io"

rules:check("rbac", "rbac.v1.PolicyRule", function(rule, fault, doc)
  if terms.is_empty(rule.nonResourceURLs) then
    terms.demand(rule, fault, 'in a rule for resources; the core group is ""', "apiGroups")
    terms.demand(rule, fault, "in a rule for resources", "resources")
  elseif doc.kind == "Role" then
    fault(rule, "nonResourceURLs", "is allowed only in a ClusterRole")
  else
    terms.forbid(rule, fault, "beside nonResourceURLs", "apiGroups", "resources", "resourceNames")
  end
end)

rules:needs("rbac", "rbac.v1.AggregationRule", "clusterRoleSelectors")
rules:fields("rbac", "rbac.v1.RoleRef", {
  apiGroup = terms.one_of(GROUP),
  name = { format = "path-segment" },
})

rules:fields("rbac", "rbac.v1.RoleBinding", {
  roleRef = { properties = { kind = terms.one_of("Role", "ClusterRole") } },
})

rules:fields("rbac", "rbac.v1.ClusterRoleBinding", {
  roleRef = { properties = { kind = terms.one_of "ClusterRole" } },
})

rules:fields("rbac", "rbac.v1.Subject", { kind = terms.one_of("ServiceAccount", "User", "Group") })

rules:check("rbac", "rbac.v1.Subject", function(subject, fault, doc)
  if subject.kind == "ServiceAccount" then
    terms.check_format(subject, fault, "name", "subdomain")
    terms.forbid(subject, fault, "for a ServiceAccount", "apiGroup")
    if doc.kind == "ClusterRoleBinding" then
      terms.demand(subject, fault, "for a ServiceAccount in a ClusterRoleBinding", "namespace")
    end
  elseif (subject.apiGroup or GROUP) ~= GROUP then
    fault(subject, "apiGroup", "expected %s, found %s", GROUP, subject.apiGroup)
  end
end)

return rules
