-- gitops-lua completion: prints a script with which a shell completes commands and flags.

local commands = require "cli.commands"
local process = require "host.process"
local report = require "runtime.report"

---@param flags cli.Flags
---@return integer status
return function(flags)
  local shells = commands.find("completion").words --[[@as string[] ]]
  local chosen
  for _, shell in ipairs(shells) do
    chosen = flags.operands[1] == shell and shell or chosen
  end
  if not chosen or #flags.operands > 1 then
    report.fail(nil, "completion takes one shell: %s", table.concat(shells, ", "))
  end
  process.write(require("cli.shells." .. chosen)())
  return 0
end
