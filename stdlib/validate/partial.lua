-- Runs a rule on a value of which some parts have the wrong type. It stops at the first of those
-- that it reads, so one mistake hides no unrelated finding, and causes no second one.

local report = require "runtime.report"

local partial = {}

---@param value any Null stands for a part of the wrong type.
---@return any
local function watched(value)
  if value == null then
    error("the rule needs a value that has the wrong type", 0)
  elseif type(value) ~= "table" then
    return value
  end
  return setmetatable({}, {
    __tree = value,
    __index = function(_, key)
      return watched(value[key])
    end,
    __len = function()
      return #value
    end,
    __pairs = function()
      return function(_, previous)
        local key, item = next(value, previous)
        return key, watched(item)
      end
    end,
  })
end

---@param run validate.Check
---@param value Tree
---@param fault validate.Fault
---@param doc Tree
function partial.check(run, value, fault, doc)
  report.try(run, watched(value), function(node, key, format, ...)
    -- What `tree.get` and `tree.select` give is not watched.
    for _, argument in pairs { ... } do
      watched(argument)
    end
    fault((getmetatable(node) or { __tree = node }).__tree, key, format, ...)
  end, doc)
end

return partial
