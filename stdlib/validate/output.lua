-- Checks what a recipe has emitted.

local lists = require "runtime.lists"
local output = require "runtime.output"
local owners = require "runtime.owners"
local validate = require "validate"

---What `argo.render` gave is checked by Application, as two may deploy the same thing.
---@param docs Tree[]
---@return validate.Finding[]
return function(docs)
  local unowned, groups = owners.group(docs)
  local found = validate.check(unowned, { places = output.places })
  for _, group in ipairs(groups) do
    local options = { places = output.places, application = group.owner.name }
    lists.append(found, validate.check(group.docs, options))
  end
  return found
end
