-- The folders and files of a checkout that the Git generator's patterns match.

local encoding = require "host.encoding"
local files = require "runtime.files"
local host = require "host.files"
local paths = require "runtime.paths"
local report = require "runtime.report"

local repository = {}

---To Git, a link is a file, wherever it leads.
---@param path string
---@return boolean
local function is_folder(path)
  local parent, name = paths.split(path)
  local is_reachable, kind = report.try(files.kind, path)
  return is_reachable
    and kind == "folder"
    and host.resolve(path) == paths.join(host.resolve(parent), name)
end

---Calls `visit` on each file below `folder`, until it returns true.
---@param root string
---@param folder string From the root.
---@param visit fun(path: string): boolean?
---@return boolean stopped
local function walk_files(root, folder, visit)
  for _, name in ipairs(files.list(paths.join(root, folder))) do
    local path = paths.join(folder, name)
    if name ~= ".git" then
      local descends = is_folder(paths.join(root, path))
      if descends and walk_files(root, path, visit) or not descends and visit(path) then
        return true
      end
    end
  end
  return false
end

---Git has no empty folders.
---@param root string
---@param folder string
---@return boolean
local function is_tracked_folder(root, folder)
  return is_folder(paths.join(root, folder))
    and walk_files(root, folder, function()
      return true
    end)
end

---The folders that match as in Go's path.Match, but for those whose names start with a dot.
---@param root string From the working folder.
---@param pattern string
---@return string[] paths From the root.
function repository.directories(root, pattern)
  local current = { "." }
  -- In Go, only ^ negates a class.
  for segment in (pattern:gsub("%[!", "[\\!") .. "/"):gmatch "(.-)/" do
    local found = {}
    for _, folder in ipairs(current) do
      for _, name in ipairs(files.list(paths.join(root, folder))) do
        local path = paths.join(folder, name)
        local matches = name:sub(1, 1) ~= "." and encoding.matches_glob(name, segment)
        found[#found + 1] = matches and is_tracked_folder(root, path) and path or nil
      end
    end
    current = found
  end
  return current
end

---@param pattern string
---@param where Where
---@return string pathspec Without `.` and `..`; "" is the whole repository.
local function normalize(pattern, where)
  if pattern:find "^:" then
    report.fail(where, "'%s' uses Git's pathspec magic, which is not supported", pattern)
  end
  local clean = not pattern:find "^/" and paths.clean(pattern)
  if not clean then
    report.fail(where, "'%s' is outside the repository; start the path at its root", pattern)
  end
  return clean == "." and "" or clean .. (pattern:match "/$" or "")
end

---The files that match as in `git ls-files`: `*` crosses `/`, and a folder stands for all in it.
---@param root string From the working folder.
---@param pattern string
---@param where Where
---@return string[] paths From the root.
function repository.files(root, pattern, where)
  local pathspec = normalize(pattern, where)
  local as_folder = pathspec == "" and "" or pathspec:gsub("/?$", "/", 1)
  local start = pathspec:match "^([^*?[\\]*)/" or "."
  local found = {}
  if start == "." or is_folder(paths.join(root, start)) then
    walk_files(root, start, function(path)
      local is_named = path == pathspec or path:sub(1, #as_folder) == as_folder
      found[#found + 1] = (is_named or encoding.matches_glob(path, pathspec)) and path or nil
    end)
  end
  return found
end

return repository
