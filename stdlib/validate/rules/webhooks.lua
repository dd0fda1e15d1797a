-- The configurations of admission webhooks.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

local TYPES = "admissionregistration.v1."

for _, kind in ipairs { "MutatingWebhook", "ValidatingWebhook" } do
  rules:fields("webhooks", TYPES .. kind .. "Configuration", { webhooks = terms.unique_by "name" })
  rules:fields("webhooks", TYPES .. kind, {
    admissionReviewVersions = { uniqueItems = true },
    matchConditions = terms.unique_by "name",
    name = {
      format = "subdomain",
      pattern = [[\..*\.|^$]],
      ["x-hint"] = "a webhook's name has three parts or more, like check.example.com",
    },
    sideEffects = terms.matching("^(None|NoneOnDryRun|)$", "use None or NoneOnDryRun"),
    timeoutSeconds = { minimum = 1, maximum = 30 },
  })
  rules:check("webhooks", TYPES .. kind, function(webhook, fault)
    local offered = webhook.admissionReviewVersions
    if
      not (terms.is_empty(offered) or terms.holds(offered, "v1") or terms.holds(offered, "v1beta1"))
    then
      fault(webhook, "admissionReviewVersions", "must include v1 or v1beta1")
    end
  end)
end

rules:fields("webhooks", TYPES .. "MutatingWebhook", {
  reinvocationPolicy = terms.one_of("Never", "IfNeeded"),
})

rules:exactly_one("webhooks", TYPES .. "WebhookClientConfig", { "url", "service" })
rules:fields("webhooks", TYPES .. "WebhookClientConfig", {
  url = terms.matching(
    "^((?i:https)://[^/?#@]+(/[^?#]*)?[?]?#?)?$",
    "use https, with no user or query"
  ),
})

rules:fields("webhooks", TYPES .. "ServiceReference", {
  path = terms.matching("^(/|$)", "start it with '/'"),
  port = terms.PORT,
})

rules:schema("webhooks", TYPES .. "RuleWithOperations", {
  required = { "apiGroups", "apiVersions", "operations", "resources" },
  properties = { scope = terms.one_of("Cluster", "Namespaced", "*") },
})

rules:check("webhooks", TYPES .. "RuleWithOperations", function(rule, fault)
  for _, field in ipairs { "apiGroups", "apiVersions", "operations" } do
    if terms.holds(rule[field], "*") and #rule[field] > 1 then
      fault(rule, field, "may have nothing beside '*'")
    end
  end
end)

return rules
