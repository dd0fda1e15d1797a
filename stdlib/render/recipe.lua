-- Runs a recipe within a render, and takes what it emits.

local documents = require "runtime.documents"
local files = require "runtime.files"
local output = require "runtime.output"
local params = require "params"
local paths = require "runtime.paths"
local sandbox = require "runtime.sandbox"

---@class render.RecipeOptions
---@field are_text? boolean The values hold only strings, which `params.declare` gives their types.
---@field declared? table<string, params.Declaration> Set to what the recipe declared, even if it failed.

---@param path string From the working folder.
---@param values Tree What the recipe gets as `params`.
---@param variables? table<string, string> What `os.getenv` gives without a flag.
---@param options? render.RecipeOptions
---@return Tree[] docs Text that it writes is read as YAML, as Argo CD would read it.
return function(path, values, variables, options)
  options = options or {}
  local globals = sandbox.new_globals()
  globals.arg = { [0] = path }
  function globals.os.getenv(name)
    if variables and (variables[name] or tostring(name):find "^ARGOCD_ENV_") then
      return variables[name]
    end
    return sandbox.environment(name)
  end

  local exchange = getmetatable(params).__exchange
  local outer_base = files.base
  local outer_values, outer_declared, were_text = exchange(values, nil, options.are_text)
  files.base = paths.split(path)
  -- Which recipes ran before this one depends on the number of workers.
  math.randomseed(0)
  local succeeded, docs, text = pcall(output.capture, function()
    sandbox.load_file(path, globals)()
  end)
  files.base = outer_base
  options.declared = select(2, exchange(outer_values, outer_declared, were_text))
  if not succeeded then
    error(docs, 0)
  end
  return documents.append(
    docs,
    documents.read_either(text, ("(the text that %s wrote)"):format(path))
  )
end
