-- A kustomization's helmCharts, rendered by our own Helm.

local Resource = require "kustomize.resource"
local entries = require "kustomize.entries"
local files = require "runtime.files"
local host = require "host.fields"
local loader = require "kustomize.loader"
local merge = require "host.merge"
local paths = require "runtime.paths"
local report = require "runtime.report"
local trees = require "host.tree"

local charts = {}

---@param layer kustomize.Layer
---@param config Tree
---@param globals Tree
---@return string path
local function locate(layer, config, globals)
  local home = paths.join(layer.folder, globals.chartHome or "charts")
  if config.version and config.repo then
    home = paths.join(home, config.name .. "-" .. config.version)
  end
  local path = loader.clean(paths.join(home, config.name))
  if files.kind(path) == "folder" then
    return path
  elseif not config.repo then
    report.fail(config, "there is no chart at %s; put it there, or give its `repo`", path)
  end
  return require("sources").chart(config.repo, config.name, config.version, config)
end

---@param layer kustomize.Layer
---@param holder Tree
---@param key Key
---@return Tree
local function read_values(layer, holder, key)
  return require("helm.values").read_file((select(2, loader.read(layer, holder, key))))
end

---kustomize's merge loses each alias in a file's maps, and any inline value for the same key.
---@param config Tree
---@param file Tree Its valuesFile, or else the chart's own values, which Helm reads again.
---@param inline any What its valuesInline has at the same place.
local function drop_aliases(config, file, inline)
  inline = trees.kind(inline) == "map" and inline or {}
  for key, value in pairs(file) do
    local is_alias, is_merged = host.is_alias(file, key)
    if is_alias and not is_merged and inline[key] ~= nil then
      local tell = config.valuesMerge == "merge" and report.fail or report.warn
      tell(
        report.entry(inline, key),
        "kustomize cannot set '%s' here, as it is an alias in the map at %s; set it in additionalValuesFiles",
        key,
        report.place(file)
      )
      inline[key] = nil
    elseif is_alias and config.valuesFile then
      report.warn(
        file,
        "with valuesInline, kustomize drops '%s', which comes from an alias; list this file in additionalValuesFiles",
        key
      )
    end
    if is_alias then
      file[key] = nil
    elseif trees.kind(value) == "map" then
      drop_aliases(config, value, inline[key])
    end
  end
end

---@param layer kustomize.Layer
---@param config Tree
---@param chart helm.Chart
---@return Tree[]
local function values_for(layer, config, chart)
  local way, inline = config.valuesMerge or "override", config.valuesInline
  if way ~= "override" and way ~= "merge" and way ~= "replace" then
    entries.fail(config, "valuesMerge", "valuesMerge must be override, merge or replace")
  end
  local values = config.valuesFile and read_values(layer, config, "valuesFile")
  if inline and next(inline) and way == "replace" then
    values = inline
  elseif inline and next(inline) then
    local lower, upper = host.retype(values or chart.defaults), inline
    drop_aliases(config, lower, inline)
    if way == "merge" then
      lower, upper = upper, lower
    end
    values = merge.strategic_as_kustomize(trees.copy(lower), upper, nil, true) or {}
  end
  local all = { values or nil }
  for position in ipairs(config.additionalValuesFiles or {}) do
    all[#all + 1] = read_values(layer, config.additionalValuesFiles, position)
  end
  return all
end

---@param layer kustomize.Layer?
---@return string? namespace That of the nearest kustomization that has one.
local function inherited_namespace(layer)
  return layer and (layer.spec.namespace or inherited_namespace(layer.parent))
end

---@param layer kustomize.Layer
---@param config Tree
---@param globals Tree? The helmGlobals, or the config itself if that is a plugin's.
---@return kustomize.Resource[]
function charts.inflate(layer, config, globals)
  if not config.name then
    report.fail(config, "this chart has no name")
  end
  local options = layer.build.options
  local chart = require("helm.chart").load(locate(layer, config, globals or {}))
  local templated_name = config.nameTemplate and require("template").render(config.nameTemplate, {})
  local docs = require("helm.release").render(chart, {
    values = values_for(layer, config, chart),
    release = config.releaseName or templated_name,
    namespace = config.namespace or globals ~= config and inherited_namespace(layer) or nil,
    kube_version = config.kubeVersion or options.kube_version,
    api_versions = config.apiVersions or options.api_versions,
    include_crds = config.includeCRDs,
    skip_tests = config.skipTests,
    where = config,
  })
  local resources = {}
  for _, doc in ipairs(loader.objects(docs)) do
    if not (config.skipHooks and trees.get(doc, 'metadata.annotations["helm.sh/hook"]')) then
      resources[#resources + 1] = Resource.new(host.retype(doc))
      resources[#resources].from_helm = true
    end
  end
  return resources
end

local OLD_FIELDS = {
  chartName = "name",
  chartRepoUrl = "repo",
  chartVersion = "version",
  values = "valuesFile",
  valuesLocal = "valuesInline",
}

---Gives an entry of helmChartInflationGenerator the fields of one of helmCharts.
---@param config Tree
---@return Tree config
function charts.modernised(config)
  for old, new in pairs(OLD_FIELDS) do
    if config[old] then
      entries.copy(config, new, config, old)
    end
  end
  return config
end

return charts
