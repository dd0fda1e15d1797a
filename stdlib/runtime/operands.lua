-- The files that a command's operands stand for.

local documents = require "runtime.documents"
local glob = require "runtime.glob"
local host = require "host.files"
local lists = require "runtime.lists"

local operands = {}

---The files that the operands name, as files, folders or globs. A file named twice counts once.
---@param given string[]
---@return string[] paths
function operands.find(given)
  local paths = {}
  for _, operand in ipairs(given) do
    local found = operand == "-" and { operand } or documents.find(operand, ".", operand)
    if not found then
      documents.fail_to_find(operand)
    end
    ---@cast found string[]
    lists.append(paths, found)
  end
  return documents.without_repeats(paths)
end

---@param path string Or - for standard input.
---@return documents.File
function operands.read_one(path)
  return path == "-" and documents.read_input() or documents.read_file(path)
end

---Reads the files that the operands name.
---@param given string[]
---@return documents.File[] files
---@return Tree[] docs
function operands.read(given)
  local files, docs = {}, {}
  for position, path in ipairs(operands.find(given)) do
    files[position] = operands.read_one(path)
    documents.append(docs, files[position].stream)
  end
  return files, docs
end

---The part of an operand that is a path: all of it, or the folder in which a glob starts.
---@param operand string
---@return string
function operands.reach_of(operand)
  if host.kind(operand) or not glob.is_pattern(operand) then
    return operand
  end
  return operand:match "^([^*?[]*/)[^/]*[*?[]" or "."
end

return operands
