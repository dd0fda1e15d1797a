-- What the fields of one kustomization do to the objects gathered so far, in kustomize's order.

local defaults = require "kustomize.defaults"
local generators = require "kustomize.generators"
local images = require "kustomize.images"
local names = require "kustomize.names"
local patches = require "kustomize.patches"
local specs = require "kustomize.specs"
local transformers = require "kustomize.transformers"

local steps = {}

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param resource kustomize.Resource
---@param config Tree
---@param plugin string The kind of the built-in generator that the config stands for.
local function absorb(layer, set, resource, config, plugin)
  resource.origin = layer.build.wishes and require("kustomize.provenance").of_field(layer, plugin)
  generators.absorb(set, resource, config)
end

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param kind "ConfigMap"|"Secret"
---@param configs Tree?
local function generate(layer, set, kind, configs)
  for _, config in ipairs(configs or {}) do
    local resource = generators.generate(layer, kind, config, layer.spec.generatorOptions)
    absorb(layer, set, resource, config, kind .. "Generator")
  end
end

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param config Tree
---@param globals Tree?
local function inflate(layer, set, config, globals)
  for _, resource in ipairs(require("kustomize.charts").inflate(layer, config, globals)) do
    absorb(layer, set, resource, config, "HelmChartInflationGenerator")
  end
end

---@param layer kustomize.Layer
---@param set kustomize.Set
function steps.generate(layer, set)
  local spec = layer.spec
  generate(layer, set, "ConfigMap", spec.configMapGenerator)
  generate(layer, set, "Secret", spec.secretGenerator)
  for _, config in ipairs(spec.helmCharts or {}) do
    inflate(layer, set, config, spec.helmGlobals)
  end
  for _, old in ipairs(spec.helmChartInflationGenerator or {}) do
    local config = require("kustomize.charts").modernised(old)
    inflate(layer, set, config, spec.helmGlobals or { chartHome = config.chartHome })
  end
end

---Tells `buildMetadata` that a built-in plugin has run.
---@alias steps.Note fun(kind: string)

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param note steps.Note
local function patch(layer, set, note)
  local spec = layer.spec
  if spec.patchesStrategicMerge and spec.patchesStrategicMerge[1] then
    patches.apply_strategic(layer, set, spec.patchesStrategicMerge)
    note "PatchStrategicMergeTransformer"
  end
  for _, config in ipairs(spec.patches or {}) do
    patches.apply(layer, set, config)
    note "PatchTransformer"
  end
end

---@param spec Tree
---@param set kustomize.Set
---@param configuration kustomize.Configuration
---@param note steps.Note
local function rename(spec, set, configuration, note)
  if spec.namespace then
    names.move(set, names.new_move(spec, "namespace"), configuration.namespace)
    note "NamespaceTransformer"
  end
  if spec.namePrefix then
    names.affix(set, "prefix", spec, "namePrefix", configuration.namePrefix)
    note "PrefixTransformer"
  end
  if spec.nameSuffix then
    names.affix(set, "suffix", spec, "nameSuffix", configuration.nameSuffix)
    note "SuffixTransformer"
  end
end

---@param spec Tree
---@param set kustomize.Set
---@param configuration kustomize.Configuration
---@param note steps.Note
local function stamp(spec, set, configuration, note)
  for _, label in ipairs(spec.labels or {}) do
    local list = transformers.label_specs(label, configuration)
    transformers.stamp(set, label, "pairs", list)
    note "LabelTransformer"
  end
  if next(spec.commonLabels or {}) or next(spec.labels or {}) then
    transformers.stamp(set, spec, "commonLabels", configuration.commonLabels)
    note "LabelTransformer"
  end
  if next(spec.commonAnnotations or {}) then
    transformers.stamp(set, spec, "commonAnnotations", configuration.commonAnnotations)
    note "AnnotationsTransformer"
  end
end

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param configuration kustomize.Configuration
function steps.transform(layer, set, configuration)
  local spec = layer.spec
  local function note(kind)
    if layer.build.wishes then
      local provenance = require "kustomize.provenance"
      provenance.note(set, provenance.of_field(layer, kind))
    end
  end
  patch(layer, set, note)
  rename(spec, set, configuration, note)
  stamp(spec, set, configuration, note)
  for _, config in ipairs(spec.patchesJson6902 or {}) do
    patches.apply_json(layer, set, config, "patch")
    note "PatchJson6902Transformer"
  end
  for _, replica in ipairs(spec.replicas or {}) do
    transformers.scale(set, replica, configuration.replicas)
    note "ReplicaCountTransformer"
  end
  for _, changes in ipairs { spec.images or {}, spec.imageTags or {} } do
    if changes[1] then
      images.change(set, changes, configuration.images)
    end
    for _ in ipairs(changes) do
      note "ImageTagTransformer"
    end
  end
  if spec.replacements and spec.replacements[1] then
    require("kustomize.replacements").apply(layer, set, spec.replacements)
    note "ReplacementTransformer"
  end
end

---@param layer kustomize.Layer
---@param configuration kustomize.Configuration
---@return kustomize.Configuration
function steps.configure(layer, configuration)
  local spec, own = layer.spec, {}
  for position in ipairs(spec.configurations or {}) do
    own = specs.merge(own, specs.read_configuration(layer, spec.configurations, position))
  end
  configuration = specs.merge(configuration, next(own) and specs.merge(defaults, own) or defaults)
  for position in ipairs(spec.crds or {}) do
    local marked = require("kustomize.crds").read(layer, spec.crds, position)
    configuration = specs.merge(configuration, marked)
  end
  return configuration
end

return steps
