-- A line on the terminal that says how far a long run has got.

local process = require "host.process"
local report = require "runtime.report"

local progress = {}

local ERASE_LINE = "\27[K"

local is_wanted = process.errors_go_to_terminal() and process.environment "TERM" ~= "dumb"
local is_shown = false

---The cursor goes back to the start of the line, so that a warning overwrites it.
---@param text string
function progress.show(text)
  if is_wanted then
    report.write(ERASE_LINE .. text .. "\r")
    is_shown = true
  end
end

function progress.erase()
  if is_shown then
    report.write(ERASE_LINE)
    is_shown = false
  end
end

return progress
