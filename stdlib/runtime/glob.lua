-- Finds files by walking folders. Names that start with a dot are passed over, as in a shell.

local encoding = require "host.encoding"
local files = require "runtime.files"
local host = require "host.files"
local paths = require "runtime.paths"
local report = require "runtime.report"

local glob = {}

---@param path string
---@return boolean
function glob.is_pattern(path)
  return path:find "[*?[]" ~= nil
end

---A link that leaves the sandbox counts as a file: it fails only if someone wants to read it.
---@param path string
---@return "file"|"folder"|nil
local function kind_of(path)
  local is_reachable, kind = report.try(files.kind, path)
  if is_reachable then
    return kind
  end
  report.warn(nil, "%s is a link that leaves the sandbox, so it is not searched", path)
  return "file"
end

---Calls `visit` on everything below `folder`, in order. It returns false to stay out of a folder.
---@param folder string
---@param visit fun(path: string, kind: "file"|"folder"): boolean?
function glob.walk(folder, visit)
  local seen = {}
  local function descend(current)
    -- Links can lead to one folder twice, or in a circle.
    local real = host.resolve(current)
    if seen[real] then
      return
    end
    seen[real] = true
    for _, name in ipairs(files.list(current)) do
      local path = paths.join(current, name)
      local kind = name:sub(1, 1) ~= "." and kind_of(path)
      if kind and visit(path, kind) ~= false and kind == "folder" then
        descend(path)
      end
    end
  end
  descend(folder)
end

---@param folder string
---@param segment string
---@param is_last boolean
---@param found table<string, true>
local function match_segment(folder, segment, is_last, found)
  if segment == "**" then
    found[folder] = not is_last or nil
    glob.walk(folder, function(path, kind)
      found[path] = is_last or kind == "folder" or nil
    end)
    return
  end
  for _, name in ipairs(glob.is_pattern(segment) and files.list(folder) or { segment }) do
    local is_hidden = name:sub(1, 1) == "." and segment:sub(1, 1) ~= "."
    if not is_hidden and encoding.matches_glob(name, segment) then
      local path = paths.join(folder, name)
      -- What is named outright must be in reach.
      local kind = (name == segment and files.kind or kind_of)(path)
      found[path] = kind and (is_last or kind == "folder") or nil
    end
  end
end

---@param base string The folder that a relative pattern starts at.
---@param pattern string With `*`, `?` and `[a-z]` in a name, and `**` for any number of folders.
---@return string[] paths Sorted by byte; each starts with `base`.
function glob.find(base, pattern)
  -- The folders before the first wildcard are taken in one step, as some may be out of reach.
  local literal, rest = pattern:match "^([^*?[]*)/(.+)$"
  local start = literal and paths.join(base, literal == "" and "/" or literal) or base
  local current = files.kind(start) == "folder" and { start } or {}
  rest = rest or pattern
  for segment, after in rest:gmatch "([^/]+)()" do
    local found = {}
    for _, folder in ipairs(current) do
      match_segment(folder, segment, after > #rest, found)
    end
    current = report.keys(found)
  end
  return current
end

return glob
