-- The fields of kustomize's own files, and the check of a file against them.

local check = require "runtime.check"
local entries = require "kustomize.entries"
local report = require "runtime.report"

local shapes = {}

---The name of a type, "texts" for a map of strings, `{ shape }` for a list, or shapes by field.
---@alias kustomize.Shape string|table

---@param ... table<string, kustomize.Shape>
---@return table<string, kustomize.Shape>
local function union(...)
  local all = {}
  for _, fields in ipairs { ... } do
    for name, shape in pairs(fields) do
      all[name] = shape
    end
  end
  return all
end

---@param names string Fields that hold strings, with spaces between.
---@param ... table<string, kustomize.Shape> Other fields.
---@return table<string, kustomize.Shape>
local function record(names, ...)
  local fields = union(...)
  for name in names:gmatch "%S+" do
    fields[name] = "string"
  end
  return fields
end

local STRINGS = { "string" }
local METADATA = record("name namespace", { labels = "texts", annotations = "texts" })
local TYPE = record "group version kind"
local ID = record("name namespace", TYPE)
local SELECTOR = record("labelSelector annotationSelector", ID)
local SPECS = { record("path", TYPE, { create = "boolean" }) }
local IMAGE = record "name newName newTag tagSuffix digest"
local REPLICA = record("name", { count = "integer" })
local PATCH = record("path patch", {
  target = SELECTOR,
  options = { allowNameChange = "boolean", allowKindChange = "boolean" },
})

local GENERATOR_OPTIONS = {
  labels = "texts",
  annotations = "texts",
  disableNameSuffixHash = "boolean",
  immutable = "boolean",
}
local GENERATOR = record(
  "name namespace behavior env",
  { literals = STRINGS, files = STRINGS, envs = STRINGS, options = GENERATOR_OPTIONS }
)

local FIELD_OPTIONS = record("delimiter encoding", { index = "integer", create = "boolean" })
local REPLACEMENT = record("sourceValue", {
  source = record("fieldPath", ID, { options = FIELD_OPTIONS }),
  targets = {
    { select = SELECTOR, reject = { SELECTOR }, fieldPaths = STRINGS, options = FIELD_OPTIONS },
  },
})
local REPLACEMENTS = { record("path", REPLACEMENT) }

local HELM_GLOBALS = record "chartHome configHome"
local HELM_CHART = record(
  "name version repo releaseName namespace valuesFile valuesMerge kubeVersion nameTemplate",
  {
    additionalValuesFiles = STRINGS,
    apiVersions = STRINGS,
    valuesInline = "map",
    includeCRDs = "boolean",
    skipHooks = "boolean",
    skipTests = "boolean",
    debug = "boolean",
    devel = "boolean",
  }
)
local OLD_HELM_CHART = record(
  "chartName chartVersion chartRepoUrl chartHome chartRepoName helmBin helmHome values "
    .. "valuesMerge releaseName releaseNamespace",
  { valuesLocal = "map", extraArgs = STRINGS }
)

shapes.REPLACEMENT = REPLACEMENT
shapes.VALUE_TARGETS = {
  targets = { record("fieldPath", { selector = SELECTOR, filePathPosition = "integer" }) },
}

shapes.KUSTOMIZATION = record("apiVersion kind namePrefix nameSuffix namespace", {
  bases = STRINGS,
  buildMetadata = STRINGS,
  commonAnnotations = "texts",
  commonLabels = "texts",
  components = STRINGS,
  configMapGenerator = { GENERATOR },
  configurations = STRINGS,
  crds = STRINGS,
  generatorOptions = GENERATOR_OPTIONS,
  generators = STRINGS,
  helmChartInflationGenerator = { OLD_HELM_CHART },
  helmCharts = { HELM_CHART },
  helmGlobals = HELM_GLOBALS,
  imageTags = { IMAGE },
  images = { IMAGE },
  labels = {
    { pairs = "texts", includeSelectors = "boolean", includeTemplates = "boolean", fields = SPECS },
  },
  metadata = METADATA,
  openapi = "texts",
  patches = { PATCH },
  patchesJson6902 = { PATCH },
  patchesStrategicMerge = STRINGS,
  replacements = REPLACEMENTS,
  replicas = { REPLICA },
  resources = STRINGS,
  secretGenerator = { record("type", GENERATOR) },
  sortOptions = record(
    "order",
    { legacySortOptions = { orderFirst = STRINGS, orderLast = STRINGS } }
  ),
  transformers = STRINGS,
  validators = STRINGS,
  vars = { record("name", { objref = record("apiVersion", ID), fieldref = record "fieldPath" }) },
})

shapes.CONFIGURATION = {
  commonAnnotations = SPECS,
  commonLabels = SPECS,
  images = SPECS,
  labels = SPECS,
  namePrefix = SPECS,
  nameReference = { union(TYPE, { fieldSpecs = SPECS }) },
  nameSuffix = SPECS,
  namespace = SPECS,
  replicas = SPECS,
  templateLabels = SPECS,
  varReference = SPECS,
}

---The configurations of the built-in plugins, by kind.
---@type table<string, kustomize.Shape>
shapes.PLUGINS = {
  AnnotationsTransformer = { annotations = "texts", fieldSpecs = SPECS },
  ConfigMapGenerator = union(GENERATOR, { metadata = METADATA }),
  HashTransformer = {},
  HelmChartInflationGenerator = union(HELM_CHART, HELM_GLOBALS),
  IAMPolicyGenerator = record("cloud", {
    kubernetesService = record "name namespace",
    serviceAccount = record "name projectId",
  }),
  ImageTagTransformer = { imageTag = IMAGE, fieldSpecs = SPECS },
  LabelTransformer = { labels = "texts", fieldSpecs = SPECS },
  NamespaceTransformer = record(
    "setRoleBindingSubjects",
    { metadata = METADATA, fieldSpecs = SPECS, unsetOnly = "boolean" }
  ),
  PatchJson6902Transformer = record("path jsonOp", { target = SELECTOR }),
  PatchStrategicMergeTransformer = record("patches", { paths = STRINGS }),
  PatchTransformer = PATCH,
  PrefixSuffixTransformer = record("prefix suffix", { fieldSpecs = SPECS }),
  PrefixTransformer = record("prefix", { fieldSpecs = SPECS }),
  ReplacementTransformer = { replacements = REPLACEMENTS },
  ReplicaCountTransformer = { replica = REPLICA, fieldSpecs = SPECS },
  SecretGenerator = record("type", GENERATOR, { metadata = METADATA }),
  SuffixTransformer = record("suffix", { fieldSpecs = SPECS }),
  ValueAddTransformer = record("value targetFilePath", shapes.VALUE_TARGETS),
}

---kustomize is strict with a kustomization, and more forgiving with other files.
---@class kustomize.Leniency
---@field unknown_fields? boolean They are dropped, with a warning.
---@field unquoted_text? boolean A number or a boolean may stand for a string.

---@type kustomize.Leniency With what a plugin reads.
shapes.AS_PLUGIN = { unknown_fields = true, unquoted_text = true }

local conform

---@param map Tree
---@param key string
---@param shape table<string, kustomize.Shape>
---@param leniency kustomize.Leniency
---@return string? name Nil if there is no such field.
local function field_named(map, key, shape, leniency)
  if shape[key] then
    return key
  end
  for name in pairs(shape) do
    if name:lower() == key:lower() then
      return name
    end
  end
  local hint = report.hint(key, report.keys(shape))
  if not leniency.unknown_fields then
    entries.fail(map, key, "kustomize has no field '%s' here%s", key, hint)
  elseif key ~= "apiVersion" and key ~= "kind" and key ~= "metadata" then
    report.warn(report.entry(map, key), "kustomize ignores the field '%s' here%s", key, hint)
  end
end

---@param map Tree
---@param shape table<string, kustomize.Shape>
---@param leniency kustomize.Leniency
local function conform_fields(map, shape, leniency)
  for key, value in pairs(map) do
    local name = field_named(map, key, shape, leniency)
    -- An empty string means that a field is not set, but an empty source value is a value.
    local is_set = name and value ~= null and (value ~= "" or name == "sourceValue")
    if name and value ~= null then
      conform(map, key, shape[name], leniency, name)
    end
    if name and is_set and name ~= key then
      entries.copy(map, name, map, key)
    end
    if not is_set or name ~= key then
      map[key] = nil
    end
  end
end

---@param holder Tree
---@param key Key
---@param shape kustomize.Shape
---@param leniency kustomize.Leniency
---@param name string What to call the value.
function conform(holder, key, shape, leniency, name)
  local wanted = type(shape) == "table" and (shape[1] and "list" or "map")
    or shape == "texts" and "map"
    or shape --[[@as string]]
  local value = holder[key]
  local is_unquoted = wanted == "string" and type(value) ~= "table" and type(value) ~= "string"
  if value == null then
    entries.put(holder, key, wanted == "string" and "" or {}, holder, key)
  elseif is_unquoted and leniency.unquoted_text then
    entries.put(holder, key, tostring(value), holder, key)
  elseif check.type_of(value) ~= wanted then
    local phrases = ("%s, not %s"):format(check.with_article(wanted), check.describe(value))
    entries.fail(holder, key, "%s must be %s%s", name, phrases, is_unquoted and "; quote it" or "")
  elseif shape == "texts" or wanted == "list" then
    for inner in pairs(value) do
      conform(value, inner, shape == "texts" and "string" or shape[1], leniency, "each of " .. name)
    end
  elseif type(shape) == "table" then
    conform_fields(value, shape, leniency)
  end
end

---Checks a document, gives its fields their usual case, and removes those that are not set.
---@param stream Tree
---@param position integer
---@param shape kustomize.Shape
---@param leniency kustomize.Leniency
---@return Tree
function shapes.conform(stream, position, shape, leniency)
  conform(stream, position, shape, leniency, "this document")
  return stream[position]
end

return shapes
