-- A source that holds a recipe. gitops-lua is the one plugin that can be rendered.

local paths = require "runtime.paths"
local report = require "runtime.report"
local run_recipe = require "render.recipe"
local tree = require "tree"

---@class render.PluginType: render.Type
local plugin = {}

local NAME = "gitops-lua"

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
  for _, name in ipairs { "gitops.lua", "recipe.lua" } do
    if source:has_file(name) then
      return paths.join(source.path, name)
    end
  end
  return report.fail(
    where,
    "%s has no gitops.lua, and no other plugin can be rendered; add one, or choose other Applications with --app",
    source.path
  ) --[[@as string]]
end

---@param source render.Source
---@return Tree[]
function plugin.render(source)
  local recipe, settings = find_recipe(source), source.spec.plugin or {}
  local values, variables = tree.copy {}, source:variables()
  for _, entry in ipairs(settings.env or {}) do
    values[entry.name] = source:expand(entry.value, { entry, "value" })
    variables["ARGOCD_ENV_" .. entry.name] = values[entry.name]
  end
  for _, parameter in ipairs(settings.parameters or {}) do
    values[parameter.name] = parameter.string or parameter.array or parameter.map
  end
  return run_recipe(recipe, values, variables)
end

return plugin
