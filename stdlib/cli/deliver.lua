-- The end of a run that has succeeded: sends what it emitted where the flags say.

local check_output = require "validate.output"
local commit = require "runtime.commit"
local files = require "runtime.files"
local output = require "runtime.output"
local target_of = require "cli.target"
local validate = require "validate"

---@param flags cli.Flags
---@return host.Printable text What is left for standard output.
local function stage_output(flags)
  local target = target_of(flags)
  if target.folder then
    require("cli.folder").stage(target.folder, output.documents(), target.format, commit.spool)
    return output.render(nil)
  elseif target.file then
    files.write(target.file, output.render(target.format))
    return ""
  end
  return output.render_to_print(target.format)
end

---@param flags cli.Flags
---@param options? { is_checked: boolean } Whether the command has validated its documents itself.
---@return integer status
return function(flags, options)
  local docs = output.documents()
  if not (options and options.is_checked) then
    validate.add(check_output(docs))
  end
  if not validate.conclude(docs) then
    return 1
  end
  return commit.finish(stage_output(flags))
end
