-- The built-in plugins, as `generators`, `transformers` and `validators` configure them.

local entries = require "kustomize.entries"
local generators = require "kustomize.generators"
local images = require "kustomize.images"
local names = require "kustomize.names"
local patches = require "kustomize.patches"
local replacements = require "kustomize.replacements"
local report = require "runtime.report"
local shapes = require "kustomize.shapes"
local specs = require "kustomize.specs"
local transformers = require "kustomize.transformers"
local trees = require "host.tree"
local value_add = require "kustomize.value_add"

local plugins = {}

---@type table<string, fun(layer: kustomize.Layer, set: kustomize.Set, config: Tree)>
local TRANSFORMERS = {
  PatchTransformer = patches.apply,
  ValueAddTransformer = value_add.transform,
}

function TRANSFORMERS.AnnotationsTransformer(_, set, config)
  transformers.stamp(set, config, "annotations", specs.read(config.fieldSpecs))
end

function TRANSFORMERS.HashTransformer(_, set)
  generators.add_hashes(set)
end

function TRANSFORMERS.ImageTagTransformer(_, set, config)
  images.change(set, { config.imageTag }, specs.read(config.fieldSpecs))
end

function TRANSFORMERS.LabelTransformer(_, set, config)
  transformers.stamp(set, config, "labels", specs.read(config.fieldSpecs))
end

function TRANSFORMERS.NamespaceTransformer(_, set, config)
  local subjects = config.setRoleBindingSubjects
  if subjects and not names.SUBJECT_MODES[subjects] then
    entries.fail(
      config,
      "setRoleBindingSubjects",
      "this cannot be '%s'%s",
      subjects,
      report.choices(subjects, report.keys(names.SUBJECT_MODES))
    )
  end
  if config.metadata.namespace then
    local move = names.new_move(config.metadata, "namespace", subjects, config.unsetOnly)
    names.move(set, move, specs.read(config.fieldSpecs))
  end
end

function TRANSFORMERS.PatchJson6902Transformer(layer, set, config)
  patches.apply_json(layer, set, config, "jsonOp")
end

function TRANSFORMERS.PatchStrategicMergeTransformer(layer, set, config)
  local list = config.paths or trees.list()
  if config.patches then
    entries.copy(list, #list + 1, config, "patches")
  elseif not list[1] then
    report.fail(config, "this transformer needs `paths` or `patches`")
  end
  patches.apply_strategic(layer, set, list)
end

function TRANSFORMERS.PrefixSuffixTransformer(_, set, config)
  if not config.fieldSpecs then
    report.fail(config, "this transformer needs fieldSpecs, such as `- path: metadata/name`")
  end
  names.affix(set, "prefix", config, "prefix", specs.read(config.fieldSpecs))
  names.affix(set, "suffix", config, "suffix", specs.read(config.fieldSpecs))
end

TRANSFORMERS.PrefixTransformer = TRANSFORMERS.PrefixSuffixTransformer
TRANSFORMERS.SuffixTransformer = TRANSFORMERS.PrefixSuffixTransformer

function TRANSFORMERS.ReplacementTransformer(layer, set, config)
  replacements.apply(layer, set, config.replacements or {})
end

function TRANSFORMERS.ReplicaCountTransformer(_, set, config)
  transformers.scale(set, config.replica or config, specs.read(config.fieldSpecs))
end

---@param plugin kustomize.Resource
---@param known table<string, any> By kind.
---@param role string
---@return Tree config
local function configuration_of(plugin, known, role)
  local type = plugin.id.type
  if type.api_version ~= "builtin" then
    report.fail(
      plugin.doc,
      "%s %s (%s) is an exec or container plugin, and those are not run; do its work in a Lua stage",
      type.kind,
      plugin.id.name,
      type.api_version
    )
  elseif not known[type.kind] then
    report.fail(
      plugin.doc,
      "there is no built-in %s %s%s",
      role,
      type.kind,
      report.choices(type.kind, report.keys(known))
    )
  end
  return shapes.conform(trees.list(plugin.doc), 1, shapes.PLUGINS[type.kind], shapes.AS_PLUGIN)
end

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param plugin kustomize.Resource
function plugins.transform(layer, set, plugin)
  local config = configuration_of(plugin, TRANSFORMERS, "transformer")
  TRANSFORMERS[plugin.id.type.kind](layer, set, config)
end

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param plugin kustomize.Resource A transformer that must change nothing but the label
---`validated-by`.
function plugins.validate(layer, set, plugin)
  local function snapshot()
    local docs = trees.list()
    for position, resource in ipairs(set:all()) do
      docs[position] = resource.doc
      local metadata = docs[position].metadata
      if trees.kind(metadata.labels) == "map" then
        metadata.labels["validated-by"] = nil
        metadata.labels = next(metadata.labels) and metadata.labels
      end
    end
    return docs
  end
  local before = snapshot()
  plugins.transform(layer, set, plugin)
  if not trees.equal(before, snapshot()) then
    report.fail(plugin.doc, "this validator changes the objects; list it under `transformers`")
  end
end

---@type table<string, fun(layer: kustomize.Layer, config: Tree): kustomize.Resource[]>
local GENERATORS = {}

function GENERATORS.ConfigMapGenerator(layer, config)
  return { generators.generate(layer, "ConfigMap", config) }
end

function GENERATORS.HelmChartInflationGenerator(layer, config)
  return require("kustomize.charts").inflate(layer, config, config)
end

function GENERATORS.IAMPolicyGenerator(_, config)
  return { generators.workload_identity(config) }
end

function GENERATORS.SecretGenerator(layer, config)
  return { generators.generate(layer, "Secret", config) }
end

---@param layer kustomize.Layer
---@param plugin kustomize.Resource
---@return kustomize.Resource[]
---@return Tree config
function plugins.generate(layer, plugin)
  local config = configuration_of(plugin, GENERATORS, "generator")
  return GENERATORS[plugin.id.type.kind](layer, config), config
end

return plugins
