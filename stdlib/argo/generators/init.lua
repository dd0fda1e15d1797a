-- The registry of generators, and the running of an entry in a list of them.

local adapt = require "argo.generators.adapt"
local check = require "runtime.check"
local elements = require "argo.elements"
local host = require "host.argo"
local report = require "runtime.report"
local selector = require "argo.selector"

local generators = {}

---Takes the generator's decoded block, and returns parameter maps that nobody changes afterwards.
---@alias argo.Generate fun(spec: Tree, run: argo.Run): Tree[]|argo.Elements

---By the field that holds its block, or for a plugin by "plugin NAME".
---@type table<string, argo.Generate>
local registry = {}

---In the order in which Argo CD runs those that share an entry.
-- stylua: ignore
local KINDS = {
  "list", "clusters", "git", "scmProvider", "clusterDecisionResource", "pullRequest", "matrix",
  "merge", "plugin",
}

---Those that ask a service, so that only a function of the user's can stand in for them.
---@type table<string, true>
generators.NEED_LUA =
  { clusterDecisionResource = true, plugin = true, pullRequest = true, scmProvider = true }

-- These load on first use, and the last two need this module.
for _, kind in ipairs { "list", "clusters", "git", "matrix", "merge" } do
  registry[kind] = function(spec, run)
    return require("argo.generators." .. kind)(spec, run)
  end
end

---Adds a generator, or replaces the one of that name.
---
---    argo.generator("inventory", function(parameters)
---      return yaml.load(parameters.file)
---    end)
---@param name string What `plugin.configMapRef.name` says, or a generator that asks a service.
---@param generate argo.UserGenerator
function generators.register(name, generate)
  check.argument("argo.generator", "the name", name, "string")
  check.argument("argo.generator", "the generator", generate, "function")
  registry["plugin " .. name] = adapt("plugin", name, generate)
  if generators.NEED_LUA[name] and name ~= "plugin" then
    registry[name] = adapt(name, name, generate)
  end
end

---@param kind string
---@param spec Tree
---@return argo.Generate
local function find(kind, spec)
  local name = kind == "plugin" and spec.configMapRef.name or kind
  local generate = registry[kind == "plugin" and "plugin " .. name or kind]
  if not generate then
    local plugins = {}
    for key in pairs(registry) do
      plugins[#plugins + 1] = key:match "^plugin (.*)"
    end
    report.fail(
      spec,
      "the %s asks a service, and cannot run offline; supply its parameters in a recipe, with "
        .. "argo.generator(%q, function(parameters, spec) ... end)%s",
      kind == "plugin" and ("plugin generator '%s'"):format(name) or kind .. " generator",
      name,
      report.hint(name, plugins)
    )
  end
  return generate
end

---The kinds of generator that an entry holds: nearly always one.
---@param entry Tree
---@return string[]
function generators.kinds_in(entry)
  local kinds = {}
  for _, kind in ipairs(KINDS) do
    kinds[#kinds + 1] = entry[kind] and kind
  end
  return kinds
end

---@param entry Tree
---@return string
function generators.only_kind_in(entry)
  local kinds = generators.kinds_in(entry)
  if #kinds == 0 then
    report.fail(entry, "this holds no generator; matrix and merge nest two levels at most")
  elseif #kinds > 1 then
    report.fail(
      entry,
      "this holds both %s and %s; give each an item of its own",
      kinds[1],
      kinds[2]
    )
  end
  return kinds[1]
end

---The parameter maps of one generator that pass its entry's selector.
---@param run argo.Run
---@param kind string
---@param spec Tree
---@param selector_spec Tree?
---@return argo.Elements
function generators.generate(run, kind, spec, selector_spec)
  local matches = selector_spec and selector.compile(selector_spec, true)
  local generated = elements.of(find(kind, spec)(spec, run))
  if not matches then
    return generated
  end
  return elements.filtered(generated, function(params)
    return matches(host.flatten(params))
  end)
end

---The same, as a list, for a child of a matrix or a merge, which holds exactly one generator.
---@param run argo.Run
---@param child Tree
---@param rendered? Tree The child after interpolation, which its selector does not follow.
---@return Tree[]
function generators.generate_child(run, child, rendered)
  local kind = generators.only_kind_in(child)
  return elements.all(generators.generate(run, kind, (rendered or child)[kind], child.selector))
end

return generators
