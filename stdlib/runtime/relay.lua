-- Lua 5.4.4 puts every call of a chain at the line where the chain starts, though it looks
-- each method up at its own. A relay makes the call from that line, for messages and origins.

local report = require "runtime.report"

local relay = {}

local MAKER = "local pass, target = ...; return function(...) return pass(target(...)) end"

---@type table<string, table<function, function>> By place and target.
local relays = {}

---@type table<function, function> By relay.
local targets = {}

---Keeps the call from being a tail call, which would drop the relay's line.
---@param ... any
---@return any ...
local function pass(...)
  return ...
end

---A function that calls `target` from the line that the recipe is at now.
---@param target function
---@return function
function relay.from_here(target)
  local place = report.place()
  local file, line = place:match "^(.*):(%d+)$"
  if not file then
    return target
  end
  relays[place] = relays[place] or {}
  local known = relays[place]
  if not known[target] then
    known[target] = assert(load(("\n"):rep(line - 1) .. MAKER, "@" .. file, "t", {}))(pass, target)
    targets[known[target]] = target
  end
  return known[target]
end

---@param value any
---@return any target The value itself, if it is no relay.
function relay.target_of(value)
  return targets[value] or value
end

return relay
