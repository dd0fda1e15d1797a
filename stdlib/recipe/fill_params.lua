-- What the command line gives a recipe as `params`.

local check = require "runtime.check"
local host = require "host.tree"
local operands = require "runtime.operands"
local report = require "runtime.report"

---Fills `params` in Helm's order: files, then --set, then --set-string.
---@param flags cli.Flags
return function(flags)
  if #flags.values + #flags.set + #flags.set_string == 0 then
    return
  end
  local params = require "params"
  for _, path in ipairs(flags.values) do
    local file = operands.read_one(path)
    for position, values in ipairs(file.stream) do
      if not check.is(values, "map") then
        report.fail(
          { file.stream, ("[%d]"):format(position) },
          "--values needs a map, not %s",
          check.describe(values)
        )
      end
      require("host.merge").deep(params, values, true)
    end
  end
  for _, text in ipairs(flags.set) do
    host.set_flag(params, text, false, { file = "--set", line = 0 })
  end
  for _, text in ipairs(flags.set_string) do
    host.set_flag(params, text, true, { file = "--set-string", line = 0 })
  end
end
