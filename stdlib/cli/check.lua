-- gitops-lua check: validates manifests as they stand.

local display = require "validate.display"
local host = require "host.files"
local inputs = require "cli.inputs"
local process = require "host.process"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local validate = require "validate"

---@param flags cli.Flags
---@return integer status
return function(flags)
  if #flags.operands == 0 then
    report.fail(nil, "check needs the files or folders to check; - is standard input")
  elseif flags.no_validate or flags.write or flags.output then
    report.fail(nil, "check only validates, so it takes none of --no-validate, -w and -o")
  end
  for _, operand in ipairs(flags.operands) do
    host.grant(inputs.reach_of(operand), "read")
  end
  sandbox.seal(flags)

  local files = inputs.read(flags.operands)
  if #files == 0 then
    report.fail(nil, "there is no YAML or JSON file in %s", table.concat(flags.operands, ", "))
  end
  for _, file in ipairs(files) do
    validate.add(validate.check(file.stream, { manifests = true }))
  end
  if flags.format ~= "json" then
    return validate.conclude() and 0 or 1
  end
  local found = validate.take()
  local json, note = display.json(found)
  process.write(json)
  report.write(note)
  return validate.has_errors(found) and 1 or 0
end
