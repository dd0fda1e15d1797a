-- gitops-lua completion: prints a script with which a shell completes commands and flags.

local commands = require "cli.commands"
local lists = require "runtime.lists"
local process = require "host.process"
local report = require "runtime.report"

---@param flags cli.Flags
---@return integer status
return function(flags)
  local shells = commands.find("completion").words --[[@as string[] ]]
  local chosen = flags.operands[1]
  if #flags.operands ~= 1 or not lists.as_set(shells)[chosen] then
    report.fail(nil, "completion takes one shell: %s", table.concat(shells, ", "))
  end
  process.write(require("cli.shells." .. chosen)())
  return 0
end
