-- Helm charts, rendered without the helm binary.

local charts = require "helm.chart"
local check = require "runtime.check"
local files = require "runtime.files"
local release = require "helm.release"
local values = require "helm.values"

local helm = {}

---@class helm.Options
---@field release? string The default is "release-name".
---@field namespace? string The default is "default".
---@field value_files? string[] Later ones win.
---@field values? Tree Wins over the files.
---@field set? string[] Texts of --set flags, such as "image.tag=v2". They win over `values`.
---@field set_string? string[] The same, but the values stay strings.
---@field kube_version? string The default is that of --kube-version, or else Helm's.
---@field api_versions? string[] Added to `.Capabilities.APIVersions`, in place of --api-versions.
---@field include_crds? boolean Start with the files of crds/.
---@field skip_tests? boolean Leave out test hooks.
---@field skip_schema_validation? boolean Ignore values.schema.json.

local RULES = {
  release = "string",
  namespace = "string",
  value_files = "list",
  values = "map",
  set = "list",
  set_string = "list",
  kube_version = "string",
  api_versions = "list",
  include_crds = "boolean",
  skip_tests = "boolean",
  skip_schema_validation = "boolean",
}

---@generic T
---@param options helm.Options
---@param name string An option that lists strings.
---@param convert fun(text: string): T
---@return T[]
local function each_string(options, name, convert)
  local results = {}
  for position, text in ipairs(options[name] or {}) do
    check.argument("helm.template", ("%s[%d]"):format(name, position), text, "string")
    results[position] = convert(text)
  end
  return results
end

---@param text string
---@return helm.Flag
local function as_flag(text)
  return { text = text }
end

---The objects that `helm template` gives for a chart. Each knows its template's lines.
---
---    emit(helm.template("charts/web", { release = "shop", values = { replicas = 3 } }))
---@param chart string A folder or a .tgz.
---@param options? helm.Options
---@return Tree[]
function helm.template(chart, options)
  check.argument("helm.template", "the chart", chart, "string")
  options = check.options("helm.template", options, RULES)
  local layers = each_string(options, "value_files", function(file)
    return values.read_file(files.locate(file))
  end)
  layers[#layers + 1] = options.values
  local docs = release.render(charts.load(files.locate(chart)), {
    values = layers,
    set = each_string(options, "set", as_flag),
    set_string = each_string(options, "set_string", as_flag),
    release = options.release,
    namespace = options.namespace,
    kube_version = options.kube_version,
    api_versions = each_string(options, "api_versions", tostring),
    include_crds = options.include_crds,
    skip_tests = options.skip_tests,
    skip_schema_validation = options.skip_schema_validation,
  })
  return check.as_list(docs)
end

return helm
