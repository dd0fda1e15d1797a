-- Runs a recipe within a render, and takes what it emits.

local documents = require "runtime.documents"
local files = require "runtime.files"
local loader = require "recipe.loader"
local new_globals = require "recipe.globals"
local output = require "runtime.output"
local params = require "params"
local paths = require "runtime.paths"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"

---@class render.RecipeOptions
---@field are_text? boolean The values hold only strings, which `params.declare` gives their types.
---@field is_source? boolean Argo CD deploys what it emits.
---@field declared? table<string, params.Declaration> Set to what the recipe declared, even if it failed.

---Argo CD takes no output as the wish to prune everything, and refuses a document without a kind.
---@param path string
---@param docs Tree[]
---@param is_meant boolean
local function check_source(path, docs, is_meant)
  if #docs == 0 and not is_meant then
    report.fail(nil, "%s emits nothing; add emit(docs), or emit {} to deploy no resources", path)
  end
  for _, doc in ipairs(docs) do
    if type(doc) == "table" and doc ~= null and doc.kind == nil then
      report.fail(doc, "%s emits a document without a kind, which Argo CD refuses", path)
    end
  end
end

---@param path string From the working folder.
---@param values Tree What the recipe gets as `params`.
---@param variables? table<string, string> What `os.getenv` gives without a flag.
---@param options? render.RecipeOptions
---@return Tree[] docs Text that it writes is read as YAML, as Argo CD would read it.
return function(path, values, variables, options)
  options = options or {}
  local globals = new_globals()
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
  local succeeded, docs, text, is_meant = pcall(output.capture, function()
    loader.load_file(path, globals)()
  end)
  files.base = outer_base
  options.declared = select(2, exchange(outer_values, outer_declared, were_text))
  if not succeeded then
    error(docs, 0)
  end
  documents.append(docs, documents.read_either(text, ("(the text that %s wrote)"):format(path)))
  if options.is_source then
    check_source(path, docs, is_meant or text ~= "")
  end
  return docs
end
