-- Loads a chart and its subcharts. Nothing here depends on values, so one load serves every render.

local chart_files = require "helm.files"
local documents = require "runtime.documents"
local files = require "runtime.files"
local helm = require "host.helm"
local host = require "host.files"
local lists = require "runtime.lists"
local metadata = require "helm.metadata"
local paths = require "runtime.paths"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local templates = require "host.template"
local values = require "helm.values"

local charts = {}

local DEEPEST_SUBCHART = 32

charts.DIALECT = { dialect = "helm" }

---@class helm.Template: helm.File
---@field parsed host.TemplateSet?

---@class helm.Chart
---@field path string Its folder or archive.
---@field metadata helm.Metadata
---@field chart_yaml Tree The same as it was written, for messages.
---@field defaults Tree
---@field schema helm.File?
---@field templates helm.Template[]
---@field crds helm.File[]
---@field files Tree What templates know as .Files.
---@field subcharts helm.Chart[]

---@class helm.Contents
---@field own table<string, helm.File> What Helm reads itself, by name.
---@field templates helm.File[]
---@field others helm.File[]
---@field subcharts table<string, helm.File[]> By their names in charts/.

-- stylua: ignore
local OWN_FILES = {
  ["Chart.yaml"] = true, ["Chart.lock"] = true, ["values.yaml"] = true,
  ["values.schema.json"] = true, ["requirements.yaml"] = true, ["requirements.lock"] = true,
}

---@param list helm.File[]
---@return helm.Contents
local function sort_out(list)
  local contents = { own = {}, templates = {}, others = {}, subcharts = {} }
  for _, file in ipairs(list) do
    local subchart, rest = file.name:match "^charts/([^/]*)/?(.*)$"
    if OWN_FILES[file.name] then
      contents.own[file.name] = file
    elseif file.name:find "^templates/" then
      table.insert(contents.templates, file)
    elseif not subchart or file.name:find "%.prov$" then
      table.insert(contents.others, file)
    elseif not subchart:find "^[_.]" then
      contents.subcharts[subchart] = contents.subcharts[subchart] or {}
      local below = { name = rest, path = file.path, content = file.content }
      table.insert(contents.subcharts[subchart], below)
    end
  end
  return contents
end

---Whether a template only holds definitions, and is not rendered.
---@param template { name: string }
---@return boolean
function charts.is_partial(template)
  return template.name:find "/_[^/]*$" ~= nil
end

---@param file helm.File
---@return boolean?
local function is_crd(file)
  return file.name:find "^crds/" and documents.has_extension(file.name)
end

---@param path string
local function fail_as_no_chart(path)
  report.fail(nil, "%s is not a chart: it has no Chart.yaml", path)
end

---@param list helm.File[]
---@param path string
---@param budget helm.Budget
---@param depth integer
---@return helm.Chart
local function assemble(list, path, budget, depth)
  local contents = sort_out(list)
  local own = contents.own
  if not own["Chart.yaml"] then
    fail_as_no_chart(path)
  elseif depth > DEEPEST_SUBCHART then
    report.fail(nil, "%s: subcharts nest deeper than the limit of %d", path, DEEPEST_SUBCHART)
  end
  local described, chart_yaml = metadata.read(own["Chart.yaml"], own["requirements.yaml"])
  if described.APIVersion == "v1" then
    contents.others[#contents.others + 1] = own["requirements.yaml"]
    contents.others[#contents.others + 1] = own["requirements.lock"]
  end

  local subcharts = {}
  for name, below in pairs(contents.subcharts) do
    local subpath = ("%s/charts/%s"):format(path, name)
    if name:find "%.tgz$" and below[1].name == "" then
      below = chart_files.of_archive(below[1].content, subpath, budget)
    end
    subcharts[#subcharts + 1] = assemble(below, subpath, budget, depth + 1)
  end

  if described.Type == "library" then
    contents.templates = lists.filter(contents.templates, charts.is_partial)
  end
  return {
    path = path,
    metadata = described,
    chart_yaml = chart_yaml,
    defaults = values.read_defaults(own["values.yaml"]),
    schema = own["values.schema.json"],
    templates = contents.templates,
    crds = lists.filter(contents.others, is_crd),
    files = helm.files(contents.others),
    subcharts = subcharts,
  }
end

---A chart as it stands, whatever its charts/ folder lacks.
---@param path string
---@return helm.Chart
local function read(path)
  local budget = chart_files.new_budget()
  if files.kind(path) ~= "folder" then
    return assemble(chart_files.of_archive(files.read(path), path, budget), path, budget, 1)
  elseif not files.kind(paths.join(path, "Chart.yaml")) then
    fail_as_no_chart(path)
  end
  return assemble(chart_files.of_folder(path), path:match "^.*[^/]" or "/", budget, 1)
end

---@param chart helm.Chart
---@param dependency helm.Dependency
---@return helm.Chart
local function find_dependency(chart, dependency)
  local name, repository, where = dependency.Name, dependency.Repository, dependency.where
  local folder = repository:match "^file://(.+)$"
  if repository == "" then
    report.fail(where, "the dependency '%s' is not in charts/; add it, or its repository", name)
  elseif not folder then
    return charts.load(require("sources").chart(repository, name, dependency.Version, where))
  end

  local path = paths.join(chart.path, folder)
  if files.kind(chart.path) ~= "folder" or not files.kind(path) then
    report.fail(where, "the dependency '%s' is neither in charts/ nor at %s", name, path)
  end
  if path:find "^[^/].*%.%." then
    path = paths.relative(host.resolve(path), sandbox.working_folder)
  end
  -- `helm dependency build` packs the folder as it stands.
  local subchart = read(path)
  local found = subchart.metadata
  if found.Name ~= name or not metadata.meets(found.Version, dependency.Version) then
    local wanted = name .. " " .. dependency.Version
    report.fail(where, "%s holds %s %s, not %s", path, found.Name, found.Version, wanted)
  end
  return subchart
end

---Adds the dependencies that `helm dependency build` would put in charts/.
---@param chart helm.Chart
local function complete(chart)
  local vendored, added = {}, {}
  for _, subchart in ipairs(chart.subcharts) do
    vendored[subchart.metadata.Name] = true
  end
  for _, dependency in ipairs(chart.metadata.Dependencies or {}) do
    local subchart = not vendored[dependency.Name] and find_dependency(chart, dependency)
    if subchart and not added[subchart.path] then
      added[subchart.path] = true
      table.insert(chart.subcharts, subchart)
    end
  end
end

---A template is parsed when first needed, since Helm never parses those of a disabled subchart.
---@param template helm.Template
---@return host.TemplateSet
function charts.parsed(template)
  if not template.parsed then
    chart_files.warn_if_wide(template.content, template.path)
    template.parsed = templates.parse(template.content, template.path, charts.DIALECT)
  end
  return template.parsed
end

---By path, as given and real. What is read, parsed or planned for a chart warns only the first time,
---so the charts that were loaded while warnings were dropped are kept apart.
---@type table<string, helm.Chart>, table<string, helm.Chart>
local loaded_aloud, loaded_silently = {}, {}

---@type table<string, true> By real path: the charts whose dependencies are being looked for.
local loading = {}

---Reads a chart once, however often it is asked for. A declared dependency that is not in charts/
---comes from its `file://` folder or from `sources.chart`.
---@param path string A folder or a .tgz, from the working folder.
---@return helm.Chart chart Shared, and not to be changed.
function charts.load(path)
  local loaded = report.drops_warnings() and loaded_silently or loaded_aloud
  local real = loaded[path] and path or host.resolve(path)
  if loaded[real] then
    loaded[path] = loaded[real]
    return loaded[real]
  end
  local chart = read(path)
  local version = chart.metadata.APIVersion
  if loading[real] then
    report.fail({ chart.chart_yaml, "dependencies" }, "this chart depends on itself")
  elseif version ~= "v1" and version ~= "v2" then
    report.fail({ chart.chart_yaml, "apiVersion" }, "apiVersion must be v2 or v1, not %s", version)
  end

  loading[real] = true
  local is_complete, problem = pcall(complete, chart)
  loading[real] = nil
  if not is_complete then
    error(problem, 0)
  end
  for _, template in ipairs(chart.templates) do
    charts.parsed(template)
  end
  loaded[real], loaded[path] = chart, chart
  return chart
end

return charts
