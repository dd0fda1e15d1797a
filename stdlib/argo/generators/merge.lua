-- The merge generator: its first child's parameter maps, overridden by those with the same keys.

local fields = require "host.fields"
local generators = require "argo.generators"
local merge = require "host.merge"
local report = require "runtime.report"
local syntax = require "host.syntax"
local template = require "host.template"
local tree = require "host.tree"

---@param params Tree
---@param keys string[]
---@return string
local function identity_of(params, keys)
  local identity = {}
  for _, key in ipairs(keys) do
    identity[key] = params[key] == nil and null or params[key]
  end
  return syntax.write_json(template.import(identity, "argo"), nil, true)
end

---@param run argo.Run
---@param list Tree[]
---@param keys string[]
---@return table<string, Tree> by_identity
---@return string[] identities In the order of the list.
local function index(run, list, keys)
  local by_identity, identities = {}, {}
  for position, params in ipairs(list) do
    local identity = identity_of(params, keys)
    if by_identity[identity] then
      local is_dotted = run.is_go and table.concat(keys):find(".", 1, true)
      report.fail(
        params,
        "this element and the one at %s have the same mergeKeys, %s; %s",
        run:place_of(by_identity[identity]),
        identity,
        is_dotted and "with goTemplate, a key is a top-level name and not a path"
          or "add a key that tells them apart"
      )
    end
    by_identity[identity], identities[position] = params, identity
  end
  return by_identity, identities
end

---@param run argo.Run
---@param base Tree
---@param override Tree
---@return Tree
local function overridden(run, base, override)
  local merged = tree.copy(base)
  if run.is_go then
    merge.deep(merged, override, true)
  else
    for key in pairs(override) do
      fields.copy(merged, key, override, key)
    end
  end
  run.parents[merged] = { base, override }
  return merged
end

---@type argo.Generate
return function(spec, run)
  local children, keys = spec.generators, spec.mergeKeys
  if #children < 2 then
    report.fail(children, "a merge takes at least two generators, not %d", #children)
  elseif #keys == 0 then
    report.fail(spec, "a merge needs mergeKeys: the parameters by which elements are matched")
  end
  local bases, identities = index(run, generators.generate_child(run, children[1]), keys)
  local generated = {}
  for position, identity in ipairs(identities) do
    generated[position] = bases[identity]
  end
  for child = 2, #children do
    local overrides = index(run, generators.generate_child(run, children[child]), keys)
    for position, identity in ipairs(identities) do
      if overrides[identity] then
        generated[position] = overridden(run, generated[position], overrides[identity])
      end
    end
  end
  return generated
end
