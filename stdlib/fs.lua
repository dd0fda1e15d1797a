-- Files, within the sandbox. Relative paths start at the recipe's folder.

local check = require "runtime.check"
local files = require "runtime.files"
local glob = require "runtime.glob"
local paths = require "runtime.paths"

local fs = {}

---The bytes of a file.
---@param path string
---@return string
function fs.read(path)
  check.argument("fs.read", "the path", path, "string")
  return files.read(files.locate(path))
end

---Whether there is a file or a folder.
---@param path string
---@return boolean
function fs.exists(path)
  check.argument("fs.exists", "the path", path, "string")
  return files.kind(files.locate(path)) ~= nil
end

---The paths that match, sorted. `*`, `?` and `[a-z]` match within a name, `**` any number of
---folders. A name that starts with a dot is matched only by a pattern that does.
---
---    for _, path in ipairs(fs.glob "clusters/*/values.yaml") do print(path) end
---@param pattern string
---@return string[]
function fs.glob(pattern)
  check.argument("fs.glob", "the pattern", pattern, "string")
  local found = glob.find(files.base, pattern)
  if pattern:sub(1, 1) ~= "/" then
    local prefix_length = #paths.join(files.base, "x") - 1
    for position, path in ipairs(found) do
      found[position] = #path > prefix_length and path:sub(prefix_length + 1) or "."
    end
  end
  return check.as_list(found)
end

---Writes a file when the run succeeds. Reads see it at once. Needs `--allow-write`.
---@param path string
---@param content string
function fs.write(path, content)
  check.argument("fs.write", "the path", path, "string")
  check.argument("fs.write", "the content", content, "string")
  files.write(files.locate(path), content)
end

return fs
