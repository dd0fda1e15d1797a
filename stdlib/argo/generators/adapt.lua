-- Makes a user's function a generator, by doing with its results what Argo CD does with a plugin's.

local check = require "runtime.check"
local host = require "host.argo"
local report = require "runtime.report"
local syntax = require "host.syntax"
local tree = require "host.tree"
local values = require "argo.generators.values"

---`spec` is the generator's block. `parameters` is its `input.parameters`, or for a generator other
---than a plugin the block again.
---@alias argo.UserGenerator fun(parameters: Tree, spec: Tree): Tree[]

---@param name string
---@param spec Tree
---@param results any
---@return Tree[]
local function checked(name, spec, results)
  if not check.is(results, "list") then
    local found = check.describe(results)
    report.fail(spec, "the generator '%s' must return a list of maps, not %s", name, found)
  end
  -- Copying refuses a list with holes, of which ipairs would see only a part.
  local list = tree.copy(results)
  for position, params in ipairs(list) do
    if tree.kind(params) ~= "map" then
      local found = check.describe(params)
      report.fail(spec, "item %d from the generator '%s' is %s, not a map", position, name, found)
    end
  end
  return list
end

---@param kind string
---@param name string
---@param generate argo.UserGenerator
---@return argo.Generate
return function(kind, name, generate)
  return function(spec, run)
    local input = kind == "plugin" and spec.input.parameters or spec
    local key = table.concat({ kind, name, syntax.write_json(spec) }, "\0")
    if not run.cache[key] then
      local note = ("in the generator '%s' at %s"):format(name, report.place(spec))
      local results = report.with_note(note, generate, tree.copy(input), tree.copy(spec))
      run.cache[key] = checked(name, spec, results)
    end

    local generated = {}
    for position, result in ipairs(run.cache[key]) do
      local params = run.is_go and tree.copy(result) or host.flatten(result)
      if kind == "plugin" then
        params.generator = { input = { parameters = input } }
      elseif kind == "clusterDecisionResource" and spec.values then
        values.store(run, params, spec.values)
      end
      generated[position] = params
    end
    return kind == "clusterDecisionResource" and generated or values.add(run, spec, generated)
  end
end
