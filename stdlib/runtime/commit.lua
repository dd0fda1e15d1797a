-- The last step of a run: the only place where output and files leave the process.

local files = require "runtime.files"
local host = require "host.commit"
local process = require "host.process"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"

local commit = {}

---@type string[] What --dry-run will say.
local announcements = {}

---@param changes files.Change[]
local function announce(changes)
  for _, change in ipairs(changes) do
    if change.path:sub(-1) ~= "/" then
      local fate = change.content and "written" or "removed"
      table.insert(announcements, ("%s: would be %s\n"):format(change.path, fate))
    end
  end
end

---Keeps changes for `finish` on disk, so that memory does not grow with the output.
---@param changes files.Change[] A path that ends with a slash is a folder to remove if it is empty.
function commit.spool(changes)
  if sandbox.flags.dry_run then
    announce(changes)
  else
    host.spool(changes)
  end
end

---Makes every change of the run, and prints its output.
---@param text host.Printable
---@return integer status
function commit.finish(text)
  local changes = files.changes()
  if sandbox.flags.dry_run then
    announce(changes)
  end
  if #announcements > 0 then
    report.write(table.concat(announcements))
    return 1
  end
  process.limit_time(0)
  host.apply(changes)
  process.write(text)
  return 0
end

return commit
