-- Validation for recipes that want the findings themselves.

local check = require "runtime.check"
local output = require "runtime.output"

local validation = {}

---What a cluster would refuse in these resources. It does not fail the run.
---
---    for _, fault in ipairs(k8s.validate(docs)) do print(fault.file, fault.line, fault.message) end
---@param docs Tree[]|Tree
---@return validate.Finding[]
function validation.validate(docs)
  check.argument("k8s.validate", "the documents", docs, "table")
  local trees, errors = {}, {}
  for position, doc in ipairs(check.is(docs, "list") and docs or { docs }) do
    trees[position] = output.settled(doc)
  end
  for _, finding in ipairs(require "validate.inspect"(trees, {})) do
    finding.excerpt = nil
    errors[#errors + 1] = finding.severity == "error" and finding or nil
  end
  return check.as_list(errors)
end

return validation
