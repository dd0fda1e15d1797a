-- Results in the Test Anything Protocol.

local colour = require "runtime.colour"

---@class test.Outcome What one file gave.
---@field path string
---@field results test.Result[]
---@field notes string[]
---@field change files.Change?

---@param text string
---@return string
local function comment(text)
  local lines = {}
  for line in (text .. "\n"):gmatch "(.-)\r?\n" do
    lines[#lines + 1] = ("# %s\n"):format(colour.printable(line))
  end
  return table.concat(lines)
end

---A bare # would start a directive, and so make a failure pass as TODO.
---@param text string
---@return string
local function escaped(text)
  return colour.printable((text:gsub("[\\#]", "\\%0"):gsub("[\r\n]", " ")))
end

---@param result test.Result
---@param number integer
---@param paint colour.Painter
---@return string
local function format_result(result, number, paint)
  local line = ("%d - %s"):format(number, escaped(result.name))
  if result.problem then
    return ("%s %s\n%s"):format(paint("red", "not ok"), line, comment(result.problem))
  elseif result.skipped then
    local directive = result.skipped == "" and "SKIP" or "SKIP " .. escaped(result.skipped)
    return ("%s %s # %s\n"):format(paint("yellow", "ok"), line, directive)
  end
  return ("%s %s\n"):format(paint("green", "ok"), line)
end

---@param outcomes test.Outcome[]
---@return string text
---@return integer count
---@return integer failures
return function(outcomes)
  local paint = colour.painter "output"
  local lines, count, failures = {}, 0, 0
  for _, outcome in ipairs(outcomes) do
    lines[#lines + 1] = #outcomes > 1 and comment(outcome.path) or nil
    for _, result in ipairs(outcome.results) do
      count, failures = count + 1, failures + (result.problem and 1 or 0)
      lines[#lines + 1] = format_result(result, count, paint)
    end
    for _, note in ipairs(outcome.notes) do
      lines[#lines + 1] = comment(note)
    end
  end
  lines[#lines + 1] = failures > 0 and comment(("%d of %d failed"):format(failures, count)) or nil
  return ("1..%d\n%s"):format(count, table.concat(lines)), count, failures
end
