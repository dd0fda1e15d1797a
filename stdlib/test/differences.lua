-- How two values differ, for the message of a test that failed.

local secrets = require "runtime.secrets"
local syntax = require "host.syntax"
local tree = require "host.tree"

local MOST_LISTED = 50

---@param value any
---@return string
local function show(value)
  return value == nil and "nothing" or syntax.write_json(value)
end

---The two sides of a change, without any Secret's data.
---@param change tree.Change
---@param hidden Tree[] What was got and what was wanted, each with its Secrets hidden.
---@return string got
---@return string want
local function show_sides(change, hidden)
  local sides, is_secret = { change.new, change.old }, false
  for side = 1, 2 do
    local shown = tree.kind(hidden[side]) and tree.get(hidden[side], change.path)
    is_secret = is_secret or shown == secrets.REDACTED
    sides[side] = shown or sides[side]
  end
  return show(is_secret and sides[1] and secrets.REDACTED or sides[1]),
    show(is_secret and sides[2] and secrets.REDACTED or sides[2])
end

---@param got Value?
---@param want Value?
---@return string? text Each line starts with a line end. Nil if the two are the same data.
return function(got, want)
  local changes = tree.diff(want, got)
  if #changes == 0 then
    return nil
  end
  local lines, hidden = {}, { secrets.hidden(got), secrets.hidden(want) }
  for position = 1, math.min(#changes, MOST_LISTED) do
    local change = changes[position]
    local path = change.path ~= "" and change.path .. ": " or ""
    lines[position] = ("\n  %sgot %s, want %s"):format(path, show_sides(change, hidden))
  end
  lines[#lines + 1] = #changes > #lines and ("\n  and %d more"):format(#changes - #lines) or nil
  return table.concat(lines)
end
