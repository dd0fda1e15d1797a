-- Renders a loaded chart with one set of values, as `helm template` does.

local capabilities = require "helm.capabilities"
local documents = require "runtime.documents"
local files = require "runtime.files"
local history = require "host.history"
local manifests = require "helm.manifests"
local metadata = require "helm.metadata"
local omissions = require "runtime.omissions"
local plans = require "helm.plan"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local schema = require "helm.schema"
local templates = require "host.template"
local trees = require "host.tree"
local values = require "helm.values"

local release = {}

local LONGEST_NAME = 53

---@class helm.Flag
---@field text string As after --set, such as `a.b=1,c[0]=x`.
---@field where? Where The origin of its values. The default is the recipe's line.

---@class helm.FileFlag
---@field name string What comes before the = in --set-file.
---@field content string The caller reads the file.
---@field where? Where

---Values take precedence in the order of the first four fields, the last highest.
---@class helm.RenderOptions
---@field values? Tree[] Maps, later ones on top; left as they are. See `helm.values.read_file`.
---@field set? helm.Flag[]
---@field set_string? helm.Flag[]
---@field set_file? helm.FileFlag[]
---@field release? string The default is "release-name".
---@field namespace? string The default is "default".
---@field kube_version? string
---@field api_versions? string[] Besides the built-in ones.
---@field include_crds? boolean
---@field skip_tests? boolean
---@field skip_schema_validation? boolean
---@field where? Where What a bad release name is blamed on.
---@field namespace_where? Where

---@param name string
---@param where Where?
local function check_name(name, where)
  local dotted = "." .. name .. "."
  if
    #name > LONGEST_NAME
    or name:find "[^a-z0-9.-]"
    or dotted:find "%.[.-]"
    or dotted:find "%-%."
  then
    report.fail(
      where,
      "'%s' cannot name a release; use up to %d lower-case letters and digits, with - or . inside",
      name,
      LONGEST_NAME
    )
  end
end

---@param chart helm.Chart
---@param kube_version string
local function check_installable(chart, kube_version)
  local constraint = chart.metadata.KubeVersion
  if chart.metadata.Type == "library" then
    local where = { chart.chart_yaml, "type" }
    report.fail(where, "a library chart cannot be rendered; render a chart that depends on it")
  -- A provider's suffix, as in v1.34.2-gke.100, would count as a prerelease.
  elseif constraint ~= "" and not metadata.meets(kube_version:match "^v[%d.]*%d", constraint) then
    report.fail(
      { chart.chart_yaml, "kubeVersion" },
      "the chart's kubeVersion is %s, which Kubernetes %s does not meet; see --kube-version",
      constraint,
      kube_version
    )
  end
end

---Builds what the templates of a part and of its subcharts have as their dot.
---@param plan helm.Plan
---@param part helm.Part
---@param part_values Tree
---@param shared table<string, Tree> What all parts have in common.
---@param scopes table<helm.Part, Tree> Filled in.
---@return Tree
local function build_scope(plan, part, part_values, shared, scopes)
  local scope, subcharts = templates.retype({}, "subchart_values"), values.new_map()
  for _, child in ipairs(part.children) do
    local child_values = templates.retype(part_values[child.name], "subchart_values")
    templates.share(subcharts, child.name, build_scope(plan, child, child_values, shared, scopes))
  end
  templates.share(scope, "Values", part_values)
  templates.share(scope, "Release", shared.Release)
  templates.share(scope, "Chart", trees.copy(plan.chart_objects[part]))
  templates.share(scope, "Capabilities", shared.Capabilities)
  templates.share(scope, "Files", part.chart.files)
  templates.share(scope, "Subcharts", subcharts)
  scopes[part] = scope
  return scope
end

---A chart's dot and its values have one Go type for its own templates, and another for its parent's.
---@param scope Tree
---@param go_type host.GoType
local function retype_scope(scope, go_type)
  templates.retype(scope, go_type)
  if trees.kind(scope.Values) == "map" then
    templates.retype(scope.Values, go_type)
  end
end

---@param plan helm.Plan
---@param coalesced Tree
---@param shared table<string, Tree>
---@return table<helm.Step, host.TemplateOutput>
local function run_templates(plan, coalesced, shared)
  local scopes, outputs = {}, {}
  build_scope(plan, plan.root, coalesced, shared, scopes)
  local scope
  for _, step in ipairs(plan.steps) do
    if scope ~= scopes[step.part] then
      if scope then
        retype_scope(scope, "subchart_values")
      end
      scope = scopes[step.part]
      retype_scope(scope, "values")
    end
    templates.share(scope, "Template", trees.copy(step.object))
    outputs[step] = templates.run(plan.set, step.name, scope)
    omissions.note_output(outputs[step])
  end
  return outputs
end

---@type table<helm.File, Tree>
local crd_streams = {}

---@param file helm.File
---@return Tree stream
local function read_crds(file)
  if not crd_streams[file] then
    local text = files.decode(file.content, file.path)
    -- Helm ends each file with a line break, which a block scalar takes in.
    crd_streams[file] =
      documents.read_yaml(text:sub(-1) == "\n" and text or text .. "\n", file.path)
  end
  return trees.copy(crd_streams[file])
end

---What the options leave open about the cluster, the flags say.
---@param options helm.RenderOptions
---@return Tree capabilities
local function cluster_of(options)
  local flags, stated = sandbox.flags, options.api_versions or {}
  local api_versions = #stated > 0 and stated or flags.api_versions
  return capabilities.of(options.kube_version or flags.kube_version, api_versions)
end

---The objects that `helm template` prints, in its order. Their origins are lines of templates.
---@param chart helm.Chart From `require("helm.chart").load`.
---@param options helm.RenderOptions
---@return Tree[] docs The caller's own.
function release.render(chart, options)
  local name = options.release or "release-name"
  local cluster = cluster_of(options)
  check_name(name, options.where)
  check_installable(chart, cluster.KubeVersion.Version)

  local supplied = values.supplied(options)
  local plan = plans.of(chart, supplied)
  values.check_types(plan.root, supplied, "")
  local coalesced = values.coalesced(plan.root, supplied)
  if not options.skip_schema_validation then
    schema.enforce(plan.root, coalesced)
  end
  local object = trees.copy {
    IsInstall = true,
    IsUpgrade = false,
    Name = name,
    Namespace = options.namespace ~= "" and options.namespace or "default",
    Revision = 1,
    Service = "Helm",
  }
  history.locate(object, "Name", options.where)
  history.locate(object, "Namespace", options.namespace_where)
  local outputs = run_templates(plan, coalesced, { Capabilities = cluster, Release = object })

  local docs = {}
  for _, file in ipairs(options.include_crds and plan.crds or {}) do
    documents.append(docs, read_crds(file))
  end
  return documents.append(docs, manifests.of(plan.printed, outputs, options.skip_tests))
end

return release
