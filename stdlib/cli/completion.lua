-- gitops-lua completion: prints a script with which a shell completes commands and flags.

local commands = require "cli.commands"
local process = require "host.process"
local report = require "runtime.report"

---@param flags cli.Flags
---@return integer status
return function(flags)
  local shells = commands.find("completion").words --[[@as string[] ]]
  for _, shell in ipairs(shells) do
    if #flags.operands == 1 and flags.operands[1] == shell then
      process.write(require("cli.shells." .. shell)())
      return 0
    end
  end
  return report.fail(nil, "completion takes one shell: %s", table.concat(shells, ", ")) --[[@as integer]]
end
