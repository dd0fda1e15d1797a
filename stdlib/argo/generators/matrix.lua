-- The matrix generator: every pair of its two children's parameter maps.

local generators = require "argo.generators"
local host = require "host.argo"
local merge = require "host.merge"
local report = require "runtime.report"
local syntax = require "host.syntax"
local tree = require "host.tree"
local types = require "argo.types"

local STRICT = { dialect = "argo", missingkey = "error", imported = true }
local MOST_PAIRS = 1000000

---The paths of the generators' `values` in a child.
---@param child Tree
---@param prefix string
---@param found string[]
---@return string[] found
local function find_values(child, prefix, found)
  for _, kind in ipairs(generators.kinds_in(child)) do
    found[#found + 1] = child[kind].values and prefix .. kind .. ".values"
    for position, nested in ipairs(child[kind].generators or {}) do
      find_values(nested, ("%s%s.generators[%d]."):format(prefix, kind, position), found)
    end
  end
  return found
end

---An entry that wants a key which the first child lacks is left for its own generator.
---@param run argo.Run
---@param values Tree Edited in place.
---@param data Tree
local function render_values(run, values, data)
  for key in pairs(values) do
    local succeeded, problem = pcall(run.render_entry, run, values, values, key, data, STRICT)
    ---@cast problem string
    if
      not succeeded
      and not problem:find("map has no entry for key", 1, true)
      and not problem:find("can't evaluate field", 1, true)
    then
      error(problem, 0)
    end
  end
end

---Makes the function that runs the second child for a parameter map of the first.
---@param run argo.Run
---@param child Tree
---@return fun(first: Tree): Tree[]
local function second_generator(run, child)
  local prepared = host.as_rendered(child)
  local is_templated = syntax.write_json(child):find("{{", 1, true) ~= nil
  local skip = run.is_go and find_values(child, "", {}) or {}
  local options =
    { dialect = "argo", missingkey = run.options.missingkey, imported = true, skip = skip }
  local constant

  return function(first)
    if next(first) == nil then
      return generators.generate_child(run, child)
    elseif not is_templated then
      constant = constant or generators.generate_child(run, child, prepared)
      return constant
    end
    local data = run:import(first)
    local rendered = run:render(prepared, data, options)
    for _, path in ipairs(skip) do
      render_values(run, tree.get(rendered, path), data)
    end
    return generators.generate_child(run, child, types.decode("Child", rendered))
  end
end

---@param run argo.Run
---@param first Tree
---@param second Tree
---@return Tree
local function combine_strings(run, first, second)
  local combined, others = host.stringify(first), host.stringify(second)
  for key, value in pairs(others) do
    if combined[key] ~= nil and combined[key] ~= value then
      report.fail(
        second,
        "both sides of the matrix give '%s': '%s' here, and '%s' at %s; rename one, or give a Git "
          .. "generator a pathParamPrefix",
        key,
        value,
        combined[key],
        run:place_of(first)
      )
    end
  end
  return merge.deep(others, combined)
end

---@param run argo.Run
---@param firsts Tree[]
---@param seconds Tree[][] For each of the firsts.
---@return argo.Elements
local function pairs_of(run, firsts, seconds)
  local row, column = 1, 0
  return function()
    column = column + 1
    while seconds[row] and not seconds[row][column] do
      row, column = row + 1, 1
    end
    if not seconds[row] then
      return nil
    end
    local first, second = firsts[row], seconds[row][column]
    local combined = run.is_go and host.combine(first, second)
      or combine_strings(run, first, second)
    run.parents[combined] = { first, second }
    return combined
  end
end

---@type argo.Generate
return function(spec, run)
  local children = spec.generators
  if #children ~= 2 then
    report.fail(children, "a matrix takes two generators, not %d; nest one in another", #children)
  end
  local generate_second = second_generator(run, children[2])
  local firsts, seconds, count = generators.generate_child(run, children[1]), {}, 0
  run:for_each(firsts, function(first)
    seconds[#seconds + 1] = generate_second(first)
    count = count + #seconds[#seconds]
    if count > MOST_PAIRS then
      report.fail(spec, "this matrix is past the limit of %d elements; split the set", MOST_PAIRS)
    end
  end)

  return pairs_of(run, firsts, seconds)
end
