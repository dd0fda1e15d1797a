-- A source that holds a recipe. gitops-lua is the one plugin that can be rendered.
-- cli.argo_plugin, which is that plugin, shares the choice of the recipe and its parameters.

local fields = require "host.fields"
local paths = require "runtime.paths"
local report = require "runtime.report"
local run_recipe = require "render.recipe"
local sandbox = require "runtime.sandbox"
local tree = require "tree"

---@class render.PluginType: render.Type
local plugin = {}

local NAME = "gitops-lua"

---The name of the recipe in a source's folder. Since recipe.lua may be there for other reasons,
---it counts only if the source asks for a plugin.
---@param has_file fun(name: string): boolean
---@param has_plugin_block boolean
---@return string?
function plugin.discover(has_file, has_plugin_block)
  if has_file "gitops.lua" then
    return "gitops.lua"
  end
  return has_plugin_block and has_file "recipe.lua" and "recipe.lua" or nil
end

---@param source render.Source
---@return string path
local function find_recipe(source)
  local settings = source.spec.plugin or {}
  local where = { source.spec, "plugin.name" }
  -- Argo CD adds a plugin's version to its name.
  if settings.name and (settings.name .. "-"):sub(1, #NAME + 1) ~= NAME .. "-" then
    report.fail(
      where,
      "the plugin %s cannot be rendered; port it to a recipe, or choose other Applications with --app",
      settings.name
    )
  end
  local name = plugin.discover(function(file)
    return source:has_file(file)
  end, source.spec.plugin ~= nil)
  if not name then
    report.fail(
      where,
      "%s has no gitops.lua, and no other plugin can be rendered; add one, or choose other Applications with --app",
      source.path
    )
  end
  return paths.join(source.path, name --[[@as string]])
end

---Argo CD hands a map over in the order of its keys.
---@param target Tree
---@param map Tree
local function copy_sorted(target, map)
  local keys = report.keys(map)
  table.sort(keys)
  for _, key in ipairs(keys) do
    fields.copy(target, key, map, key)
  end
end

---The values for `params`, with their origins. A parameter wins over a variable of the same name.
---@param env Tree[] Each has a `name` and a `value`.
---@param parameters Tree[] Each has a `name`, and a `string`, an `array` or a `map`.
---@return Tree
function plugin.values(env, parameters)
  local values = tree.copy {}
  for _, entry in ipairs(env) do
    fields.copy(values, entry.name, entry, "value")
  end
  for _, parameter in ipairs(parameters) do
    if parameter.string or parameter.array then
      fields.copy(values, parameter.name, parameter, parameter.string and "string" or "array")
    elseif parameter.map then
      fields.put(values, parameter.name, {}, parameter, "map")
      copy_sorted(values[parameter.name], parameter.map)
    end
  end
  return values
end

---@param source render.Source
---@return Tree[]
function plugin.render(source)
  local recipe, settings = find_recipe(source), source.spec.plugin or {}
  local variables, env = source:variables(), tree.copy(settings.env or {})
  variables.KUBE_VERSION = (sandbox.flags.kube_version or ""):match "%d[%d.]*" or ""
  variables.KUBE_API_VERSIONS = table.concat(sandbox.flags.api_versions, ",")
  for _, entry in ipairs(env) do
    local value = source:expand(entry.value, { entry, "value" }, variables)
    fields.put(entry, "value", value, entry, "value")
  end
  for _, entry in ipairs(env) do
    variables["ARGOCD_ENV_" .. entry.name] = entry.value
  end
  local values = plugin.values(env, settings.parameters or {})
  return run_recipe(recipe, values, variables, { are_text = true, is_source = true })
end

return plugin
