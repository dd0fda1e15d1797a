-- Files as a run sees them: writes wait for the commit, and later reads already see them.
-- Paths here start at the working folder, so that messages name files as the user would.

local encoding = require "host.encoding"
local host = require "host.files"
local lists = require "runtime.lists"
local paths = require "runtime.paths"
local report = require "runtime.report"

local files = {
  ---The folder that a recipe's relative paths start at.
  base = ".",
  ---The recipe's arguments that name something in the working folder.
  ---@type table<string, true>
  arguments = {},
}

---@class files.Change
---@field path string
---@field content string? Nil removes the file.

---@type table<string, files.Change> By real path.
local pending = {}

---@type table<string, table<string, true>> By real path: the names that writes will add to a folder.
local pending_names = {}

local has_pending = false

---@type table<string, string> By path: what a pipe gave.
local kept = {}

---@param path string
---@return boolean
local function is_in_argument(path)
  local start = ""
  for name, slash in path:gmatch "([^/]*)(/?)" do
    start = start .. name .. slash
    if files.arguments[start] or files.arguments[start:gsub("/$", "")] then
      return true
    end
  end
  return false
end

---Turns a path that a recipe gave into one from the working folder.
---@param path string
---@return string
function files.locate(path)
  local beside_recipe = paths.join(files.base, path)
  if beside_recipe == path or #path > paths.LONGEST or not is_in_argument(path) then
    return beside_recipe
  end
  local is_reachable, kind = report.try(host.kind, beside_recipe)
  if not is_reachable or not kind then
    return path
  end
  if host.resolve(path) ~= host.resolve(beside_recipe) then
    report.warn(nil, "'%s' is read as %s, not from the working folder", path, beside_recipe)
  end
  return beside_recipe
end

---@param path string
---@return "file"|"folder"|nil kind
---@return boolean? is_regular False for what is on disk and is no plain file, such as a pipe.
function files.kind(path)
  if has_pending then
    local real = host.resolve(path)
    if pending[real] then
      return pending[real].content and "file"
    elseif pending_names[real] then
      return "folder"
    end
  end
  return host.kind(path)
end

---@param folder string
---@return string[] names Sorted by byte.
function files.list(folder)
  local added = has_pending and pending_names[host.resolve(folder)]
  local listed, cause = host.list(folder)
  if not listed and not added then
    report.fail(nil, "cannot list %s: %s", folder, cause)
  end
  local names = lists.as_set(listed or {})
  for name in pairs(added or {}) do
    names[name] = true
  end
  return report.keys(names)
end

---@param path string
---@param cause string?
function files.fail_to_read(path, cause)
  local folder, name = paths.split(path)
  local is_listed, names = report.try(files.list, folder)
  local hint = is_listed and not files.kind(path) and report.hint(name, names) or ""
  report.fail(nil, "cannot read %s: %s%s", path, cause or "No such file or directory", hint)
end

---Reads a pipe now, so that it can be read any number of times, in forked processes too.
---@param path string
function files.keep_if_pipe(path)
  local kind, is_regular = host.kind(path)
  kept[path] = kind == "file" and not is_regular and files.read(path) or nil
end

---@param path string
---@return string
function files.read(path)
  if kept[path] then
    return kept[path]
  end
  local change = has_pending and pending[host.resolve(path)]
  local content, cause
  if change then
    content = change.content
  else
    content, cause = host.read(path)
  end
  if not content then
    files.fail_to_read(path, cause)
  end
  return content --[[@as string]]
end

---Reads what is probably a plain file, and resolves its path only once for that.
---@param path string
---@return string? content Nil for anything unusual, which `kind` and `read` can then explain.
---@return string? real
function files.try_read(path)
  if not has_pending and not kept[path] then
    local is_reachable, content, _, real = report.try(host.read, path)
    return is_reachable and content or nil, real
  end
end

local UTF16_MARKS = { ["\xFF\xFE"] = "UTF-16LE", ["\xFE\xFF"] = "UTF-16BE" }

---@param bytes string
---@return string? encoding Nil unless they start with the mark of UTF-16.
function files.wide_encoding(bytes)
  return UTF16_MARKS[bytes:sub(1, 2)]
end

---Gives UTF-8 for text that may be UTF-16, as PowerShell writes it.
---@param bytes string
---@param name string
---@return string text
---@return string? encoding Nil for UTF-8.
function files.decode(bytes, name)
  local from = files.wide_encoding(bytes)
  if not from then
    return bytes
  end
  local text = encoding.from_utf16(bytes, from)
  if not text then
    report.fail({ file = name, line = 1 }, "this file is not valid %s; save it as UTF-8", from)
  end
  ---@cast text string
  return text, from
end

---@param path string
---@param content string? Nil removes the file.
function files.write(path, content)
  require("runtime.workers").hand_back()
  local real = host.resolve(path, "write")
  if files.kind(path) == "folder" then
    report.fail(nil, "cannot write %s: it is a folder", path)
  end
  pending[real] = { path = path, content = content }
  has_pending = true
  while content and real ~= "/" do
    local folder, name = paths.split(real)
    pending_names[folder] = pending_names[folder] or {}
    pending_names[folder][name] = true
    real = folder
  end
end

---Drops the pending writes, for a process that goes on after they were made or given up.
---@param except? string A path whose write stays.
function files.forget(except)
  local real = except and has_pending and host.resolve(except)
  pending = real and { [real] = pending[real] } or {}
  pending_names, has_pending = {}, next(pending) ~= nil
end

---The pending writes that would make a difference.
---@return files.Change[]
function files.changes()
  local changes = {}
  for real, change in pairs(pending) do
    if pending_names[real] then
      report.fail(nil, "cannot write %s: it is a folder", change.path)
    end
    -- Reading a device or a pipe could wait for ever; the commit refuses those.
    local kind, is_regular = host.kind(change.path)
    local current = kind and is_regular and host.read(change.path)
    if current ~= change.content then
      changes[#changes + 1] = change
    end
  end
  return changes
end

return files
