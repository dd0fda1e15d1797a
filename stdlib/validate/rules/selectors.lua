-- Label selectors, wherever they occur.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

rules:fields("selectors", "meta.v1.LabelSelector", { matchLabels = terms.LABELS })

rules:fields("selectors", "meta.v1.LabelSelectorRequirement", {
  key = terms.QUALIFIED_NAME,
  operator = terms.one_of("In", "NotIn", "Exists", "DoesNotExist"),
  values = { items = terms.LABEL_VALUE },
})

rules:check("selectors", "meta.v1.LabelSelectorRequirement", terms.check_operands)

return rules
