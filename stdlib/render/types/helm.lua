-- A source that is a Helm chart.

local charts = require "helm.chart"
local documents = require "runtime.documents"
local files = require "runtime.files"
local lists = require "runtime.lists"
local paths = require "runtime.paths"
local patterns = require "render.patterns"
local release = require "helm.release"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local tree = require "tree"
local values = require "helm.values"

---@class render.HelmType: render.Type
local helm = {}

---@class render.ValueFile
---@field repository render.Repository
---@field name string
---@field where Where

---@param file render.ValueFile
---@param remedy string
local function fail_missing(file, remedy)
  local folder, last = paths.split(file.name)
  local hint = report.hint(last, (file.repository:list(folder)))
  local path = paths.join(file.repository.root, file.name)
  report.fail(file.where, "there is no file %s%s", path, hint ~= "" and hint or remedy)
end

---@param source render.Source
---@param settings Tree
---@return render.ValueFile[] named
---@return table<string, true> explicit
local function locate_value_files(source, settings)
  local named, explicit = {}, {}
  for position, text in ipairs(settings.valueFiles or {}) do
    local where = { settings, ("valueFiles[%d]"):format(position) }
    local repository, name = source:locate(text, where)
    named[position] = { repository = repository, name = name, where = where }
    explicit[paths.join(repository.root, name)] = true
  end
  return named, explicit
end

---A file counts once: where it is named, or else where a pattern first matches it.
---@param source render.Source
---@param settings Tree
---@return Tree[] layers
local function read_value_files(source, settings)
  local named, explicit = locate_value_files(source, settings)
  local layers, seen = {}, {}
  for _, file in ipairs(named) do
    local repository, is_pattern = file.repository, file.name:find "[*?[]"
    local names = is_pattern and patterns.find(repository, file.name, file.where)
      or { repository:has_file(file.name, file.where) and file.name or nil }
    if #names == 0 and not settings.ignoreMissingValueFiles then
      fail_missing(file, "; add it, or set ignoreMissingValueFiles")
    end
    for _, name in ipairs(names) do
      local content, path = repository:read(name, file.where)
      if not seen[path] and not (is_pattern and explicit[path]) then
        seen[path] = true
        layers[#layers + 1] =
          values.of_stream(documents.read_yaml(files.decode(content, path), path))
      end
    end
  end
  return layers
end

---@param settings Tree
---@return Tree?
local function inline_values(settings)
  if settings.valuesObject == nil then
    local where = { settings, "values" }
    return settings.values
      and values.of_stream(documents.read_either(settings.values, "helm.values", where))
  elseif settings.values then
    report.warn({ settings, "values" }, "Argo CD ignores values beside valuesObject; merge them")
  end
  if tree.type(settings.valuesObject) ~= "map" then
    report.fail({ settings, "valuesObject" }, "valuesObject must be a map; text goes in `values`")
  end
  return settings.valuesObject
end

---Of the items with one name, Argo CD keeps the last.
---@param items Tree[]?
---@param is_wanted fun(item: Tree): boolean
---@return Tree[]
local function last_of_each_name(items, is_wanted)
  local last = {}
  for _, item in ipairs(items or {}) do
    if is_wanted(item) then
      last[item.name or ""] = item
    end
  end
  return lists.filter(items or {}, function(item)
    return last[item.name or ""] == item
  end)
end

---A comma would end the value, so Argo CD escapes it, unless the value is a list.
---@param text string
---@return string
local function escape_commas(text)
  return text:find "^{.*}$" and text or (text:gsub("\\?,", "\\,"))
end

---@param source render.Source
---@param settings Tree
---@param as_strings boolean
---@return helm.Flag[]
local function parameters(source, settings, as_strings)
  local flags = last_of_each_name(settings.parameters, function(parameter)
    return (parameter.forceString == true) == as_strings
  end)
  for position, parameter in ipairs(flags) do
    local where = { parameter, "value" }
    local value = escape_commas(source:expand(parameter.value or "", where))
    flags[position] = { text = ("%s=%s"):format(parameter.name or "", value), where = where }
  end
  return flags
end

---@param source render.Source
---@param settings Tree
---@return helm.FileFlag[]
local function file_parameters(source, settings)
  local flags = last_of_each_name(settings.fileParameters, function()
    return true
  end)
  for position, parameter in ipairs(flags) do
    local where = { parameter, "path" }
    local repository, name = source:locate(parameter.path or "", where)
    if not repository:has_file(name, where) then
      fail_missing({ repository = repository, name = name, where = where }, "")
    end
    flags[position] =
      { name = parameter.name or "", content = repository:read(name), where = where }
  end
  return flags
end

---@type table<string, true> By path.
local is_chart = {}

---@param source render.Source
---@return helm.Chart
local function load_chart(source)
  if not is_chart[source.path] and not source:has_file "Chart.yaml" then
    report.fail(
      { source.spec, "helm" },
      "this source has Helm settings, but %s has no Chart.yaml",
      source.path
    )
  end
  is_chart[source.path] = true
  return charts.load(source.path)
end

helm.prepare = load_chart

---@param source render.Source
---@return Tree[]
function helm.render(source)
  local application, settings = source.application, source.spec.helm or {}
  local layers = read_value_files(source, settings)
  layers[#layers + 1] = inline_values(settings)
  return release.render(load_chart(source), {
    values = layers,
    set = parameters(source, settings, false),
    set_string = parameters(source, settings, true),
    set_file = file_parameters(source, settings),
    release = settings.releaseName or application.name,
    where = settings.releaseName and { settings, "releaseName" }
      or { application.doc, "metadata.name" },
    namespace = settings.namespace or application.destination.namespace,
    namespace_where = settings.namespace and { settings, "namespace" }
      or { application.destination, "namespace" },
    kube_version = settings.kubeVersion or sandbox.flags.kube_version,
    api_versions = settings.apiVersions and lists.copy(settings.apiVersions),
    include_crds = not settings.skipCrds,
    skip_tests = settings.skipTests,
    skip_schema_validation = settings.skipSchemaValidation,
  })
end

---@param texts string[]
---@param flag string
---@return helm.Flag[]
local function flags_of(texts, flag)
  local flags = {}
  for position, text in ipairs(texts) do
    flags[position] = { text = text, where = { file = flag, line = 0 } }
  end
  return flags
end

---@param path string
---@param flags cli.Flags
---@return Tree[]
function helm.render_path(path, flags)
  local layers = {}
  for position, file in ipairs(flags.values) do
    layers[position] = file == "-" and values.of_stream(documents.read_input().stream)
      or values.read_file(file)
  end
  layers[#layers + 1] = flags.params
  return release.render(charts.load(path), {
    values = layers,
    set = flags_of(flags.set, "--set"),
    set_string = flags_of(flags.set_string, "--set-string"),
    kube_version = flags.kube_version,
    include_crds = true,
  })
end

return helm
