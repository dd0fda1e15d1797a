-- What the command line gives a recipe: `params` and `docs`.

local check = require "runtime.check"
local documents = require "runtime.documents"
local host = require "host.tree"
local lists = require "runtime.lists"
local report = require "runtime.report"

local inputs = {}

---Fills `params` in Helm's order: files, then --set, then --set-string.
---@param flags cli.Flags
function inputs.fill_params(flags)
  if #flags.values + #flags.set + #flags.set_string == 0 then
    return
  end
  local params = require "params"
  for _, path in ipairs(flags.values) do
    local file = path == "-" and documents.read_input() or documents.read_file(path)
    for position, values in ipairs(file.stream) do
      if not check.is(values, "map") then
        report.fail(
          { file.stream, ("[%d]"):format(position) },
          "--values needs a map, not %s",
          check.describe(values)
        )
      end
      require("host.merge").deep(params, values, true)
    end
  end
  for _, text in ipairs(flags.set) do
    host.set_flag(params, text, false, { file = "--set", line = 0 })
  end
  for _, text in ipairs(flags.set_string) do
    host.set_flag(params, text, true, { file = "--set-string", line = 0 })
  end
end

---The files that the operands name, as files, folders or globs. A file named twice counts once.
---@param operands string[]
---@return string[] paths
function inputs.find(operands)
  local paths = {}
  for _, operand in ipairs(operands) do
    local found = operand == "-" and { operand } or documents.find(operand, ".", operand)
    if not found then
      documents.fail_to_find(operand)
    end
    ---@cast found string[]
    lists.append(paths, found)
  end
  return documents.without_repeats(paths)
end

---Reads those files.
---@param operands string[]
---@return documents.File[] files
---@return Tree[] docs
function inputs.read(operands)
  local files, docs = {}, {}
  for position, path in ipairs(inputs.find(operands)) do
    files[position] = path == "-" and documents.read_input() or documents.read_file(path)
    documents.append(docs, files[position].stream)
  end
  return files, docs
end

---The part of an operand that is a path: all of it, or the folder in which a glob starts.
---@param operand string
---@return string
function inputs.reach_of(operand)
  if require("host.files").kind(operand) then
    return operand
  end
  return operand:match "^([^*?[]*/)[^/]*[*?[]" or operand:find "[*?[]" and "." or operand
end

return inputs
