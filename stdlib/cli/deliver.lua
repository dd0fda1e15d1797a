-- The end of a run that has succeeded: the only place where output and files leave the process.

local files = require "runtime.files"
local host = require "host.files"
local output = require "runtime.output"
local paths = require "runtime.paths"
local process = require "host.process"
local report = require "runtime.report"

---@param flags cli.Flags
---@return string text What is left for standard output.
local function stage_output(flags)
  local target = flags.output ~= "-" and flags.output
  local format = flags.format or target and paths.extension(target) == "json" and "json" or "yaml"
  ---@cast format "yaml"|"json"
  if not target then
    return output.render(format)
  elseif target:sub(-1) == "/" or files.kind(target) == "folder" then
    require("cli.folder").stage(target, output.documents(), format)
    return output.render(nil)
  end
  files.write(target, output.render(format))
  return ""
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  local text = stage_output(flags)
  local changes = files.changes()
  if flags.dry_run and #changes > 0 then
    for _, change in ipairs(changes) do
      report.write(
        ("%s: would be %s\n"):format(change.path, change.content and "written" or "removed")
      )
    end
    return 1
  end
  process.limit_time(0)
  host.commit(changes)
  process.write(text)
  return 0
end
