-- What a cluster, or a recipe's policy, has against the resources of one scope.

local lists = require "runtime.lists"
local output = require "runtime.output"
local owners = require "runtime.owners"
local validate = require "validate"

---@param docs Tree[]
---@param owner render.Owner?
---@return validate.Finding[]
local function check(docs, owner)
  local options = { application = owner and owner.name, manifests = true, places = output.places }
  local found, of_policy = validate.check(docs, options), validate.take(docs)
  return lists.append(found, of_policy)
end

---@param docs Tree[]
---@param owner render.Owner?
---@param app render.Application? Is checked too, unless it is a resource of this or another scope.
---@return validate.Finding[]
return function(docs, owner, app)
  local found = check(docs, owner)
  if not app or docs[1] == app.doc or owners.of(app.doc) then
    return found
  end
  local own = check { app.doc }
  return lists.append(own, found)
end
