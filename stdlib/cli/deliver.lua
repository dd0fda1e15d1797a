-- The end of a run that has succeeded: sends what it emitted where the flags say.

local commit = require "cli.commit"
local files = require "runtime.files"
local output = require "runtime.output"
local target_of = require "cli.target"

---@param flags cli.Flags
---@return string text What is left for standard output.
local function stage_output(flags)
  local target = target_of(flags)
  if target.folder then
    require("cli.folder").stage(target.folder, output.documents(), target.format, commit.spool)
    return output.render(nil)
  elseif target.file then
    files.write(target.file, output.render(target.format))
    return ""
  end
  return output.render(target.format)
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  return commit.finish(stage_output(flags))
end
