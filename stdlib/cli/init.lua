-- The command line: chooses the command, and turns its errors into a message and a status.

local flags = require "cli.flags"
local process = require "host.process"
local report = require "runtime.report"

local VERSION = "0.1.0"

local USAGE = [[
Usage:
  gitops-lua RECIPE.lua [ARG...]       run a recipe, and print what it emits
  gitops-lua -e CODE [PATH...]         run a chunk; `docs` holds the PATHs (- is standard input)
  gitops-lua -w -e CODE PATH...        the same, and write the files that changed
  gitops-lua -w RECIPE.lua PATH...
  gitops-lua render PATH...            turn Applications, charts and more into final manifests
  gitops-lua check PATH...             validate manifests as they stand
  gitops-lua test [PATH...]            run *_test.lua files, and print TAP

Flags:
%s
Exit status: 0 success, 1 findings or differences, 2 any other failure.
]]

---Each is the module cli.NAME: a function that takes the flags and returns the exit status.
local COMMANDS = {
  check = true,
  render = true,
  test = true,
}

---@param parsed cli.Flags
local function set_limits(parsed)
  if parsed.max_memory then
    process.limit_memory(parsed.max_memory)
  end
  if parsed.timeout then
    process.limit_time(parsed.timeout)
  end
end

---@param arguments string[]
---@return integer status
local function dispatch(arguments)
  local parsed = flags.parse(arguments)
  if parsed.help or parsed.version then
    process.write(parsed.help and USAGE:format(flags.help()) or "gitops-lua " .. VERSION .. "\n")
    return 0
  elseif not parsed.evaluate and #parsed.operands == 0 then
    report.write(USAGE:format(flags.help()))
    return 2
  end
  set_limits(parsed)
  local is_command = not parsed.evaluate and COMMANDS[parsed.operands[1]]
  return require("cli." .. (is_command and table.remove(parsed.operands, 1) or "run"))(parsed)
end

---@param arguments string[]
---@return integer status
return function(arguments)
  local succeeded, outcome = xpcall(dispatch, report.handler, arguments)
  if succeeded then
    return outcome
  end
  -- Lua raises this itself when its allocator refuses, and calls no handler.
  if outcome == "not enough memory" then
    error(outcome, 0)
  end
  report.write(outcome .. "\n")
  return 2
end
