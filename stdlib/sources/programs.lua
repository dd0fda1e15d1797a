-- Runs git and helm for --fetch.

local host = require "host.programs"
local report = require "runtime.report"
local trim = require("text").trim
local url = require "sources.url"

local programs = {}

---@class programs.Purpose
---@field name string What is being downloaded.
---@field where Where?

---@param purpose programs.Purpose
---@param reason string
function programs.fail(purpose, reason)
  reason = trim(url.public(reason)):gsub("[\r\n]+", "\n  ")
  report.fail(purpose.where, "cannot download %s: %s", purpose.name, reason)
end

---Fails with the program's own words, unless it succeeds.
---@param purpose programs.Purpose
---@param arguments string[]
---@param environment? table<string, string|false>
---@return string output
function programs.run(purpose, arguments, environment)
  local output, errors = host.run(arguments, environment)
  if not output then
    programs.fail(purpose, errors ~= "" and errors or arguments[1] .. " failed, and said nothing")
  end
  return output --[[@as string]]
end

return programs
