-- The command line: chooses the command, and turns its errors into a message and a status.

local commands = require "cli.commands"
local flags = require "cli.flags"
local process = require "host.process"
local report = require "runtime.report"

---@param parsed cli.Flags
local function set_limits(parsed)
  if parsed.max_memory then
    process.limit_memory(parsed.max_memory)
  end
  if parsed.timeout then
    process.limit_time(parsed.timeout)
  end
end

---@param parsed cli.Flags
---@param command cli.Command?
local function check_diff_flags(parsed, command)
  local has_format = parsed.format == "markdown"
    or parsed.format == "text" and command ~= commands.find "explain"
  if (has_format or parsed.base or #parsed.ignore > 0) and command ~= commands.find "diff" then
    report.fail(nil, "--base, --ignore and the formats text and markdown go with: gitops-lua diff")
  end
end

---@param arguments string[]
---@return integer status
local function dispatch(arguments)
  local parsed = flags.parse(arguments)
  local command = not parsed.evaluate and commands.find(parsed.operands[1]) or nil
  if parsed.help then
    process.write(require("cli.help").text(command))
    return 0
  elseif parsed.version then
    process.write("gitops-lua " .. commands.VERSION .. "\n")
    return 0
  end
  check_diff_flags(parsed, command)
  set_limits(parsed)
  if command then
    table.remove(parsed.operands, 1)
  else
    command = not parsed.evaluate and #parsed.operands == 0 and commands.find "repl"
      or commands.DEFAULT
  end
  return require("cli." .. (command.module or command.name):gsub("-", "_"))(parsed)
end

---@param arguments string[]
---@return integer status
return function(arguments)
  local succeeded, outcome = xpcall(dispatch, report.handler, arguments)
  if succeeded then
    return outcome
  end
  report.pass_on_memory_error(outcome) -- main.c words it.
  report.write(outcome .. "\n")
  return 2
end
