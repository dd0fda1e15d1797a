-- How two values differ, for the message of a test that failed.

local report = require "runtime.report"
local tree = require "host.tree"

local MOST_LINES = 100

---@param got Value?
---@param want Value?
---@return string? text To follow a sentence. Nil if the two are the same data.
return function(got, want)
  local text = not tree.equal(got, want) and require("diff").describe(want, got)
  if not text then
    return nil
  end
  local lines, count = { " (- wanted, + got)" }, 0
  for line in text:gmatch "(.-)\n" do
    count = count + 1
    lines[#lines + 1] = count <= MOST_LINES and line or nil
  end
  if count > MOST_LINES then
    table.insert(lines, "and " .. report.counted(count - MOST_LINES, "more line"))
  end
  return table.concat(lines, "\n")
end
