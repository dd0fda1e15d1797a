-- The JSON files that a run leaves for later ones. Each states the version of its format.

local files = require "runtime.files"
local report = require "runtime.report"
local syntax = require "host.syntax"
local trees = require "host.tree"

local stored = {}

---@param path string
---@param noun string What the file is, for messages.
---@param version integer The newest that this release knows.
---@param remedy string What to do if the file is damaged and cannot be restored.
---@return Tree
function stored.read(path, noun, version, remedy)
  local content = syntax.read_json(files.decode(files.read(path), path), path)[1]
  local where = { file = path, line = 1 }
  if trees.kind(content) ~= "map" or math.type(content.version) ~= "integer" then
    report.fail(where, "this is no %s; restore it, or %s", noun, remedy)
  elseif content.version > version then
    report.fail(where, "this %s has version %d; use a newer gitops-lua", noun, content.version)
  end
  return content
end

return stored
