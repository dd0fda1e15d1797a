-- Runs a recipe within a render, and takes what it emits.

local documents = require "runtime.documents"
local files = require "runtime.files"
local output = require "runtime.output"
local params = require "params"
local paths = require "runtime.paths"
local sandbox = require "runtime.sandbox"

---@param path string From the working folder.
---@param values Tree What the recipe gets as `params`.
---@param variables? table<string, string> What `os.getenv` gives without a flag.
---@return Tree[] docs Text that it writes is read as YAML, as Argo CD would read it.
return function(path, values, variables)
  local globals = sandbox.new_globals()
  globals.arg = { [0] = path }
  function globals.os.getenv(name)
    return variables and variables[name] or sandbox.environment(name)
  end

  local exchange = getmetatable(params).__exchange
  local outer_base, outer_values, outer_declared = files.base, exchange(values, nil)
  files.base = paths.split(path)
  -- Which recipes ran before this one depends on the number of workers.
  math.randomseed(0)
  local succeeded, docs, text = pcall(output.capture, function()
    sandbox.load_file(path, globals)()
  end)
  files.base = outer_base
  exchange(outer_values, outer_declared)
  if not succeeded then
    error(docs, 0)
  end
  return documents.append(
    docs,
    documents.read_either(text, ("(the text that %s wrote)"):format(path))
  )
end
