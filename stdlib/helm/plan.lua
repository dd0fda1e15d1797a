-- All of a render that depends only on which subcharts are enabled. Renders share it.

local chart_object = require "helm.chart_object"
local charts = require "helm.chart"
local dependencies = require "helm.dependencies"
local lists = require "runtime.lists"
local templates = require "host.template"

local plans = {}

---@class helm.Step A template that is rendered.
---@field name string Such as "app/charts/db/templates/service.yaml".
---@field depth integer
---@field part helm.Part
---@field template helm.Template
---@field object Tree What it knows as .Template.

---@class helm.Plan
---@field root helm.Part
---@field set host.TemplateSet
---@field steps helm.Step[] In the order that they run in.
---@field printed helm.Step[] Those whose output counts, by name.
---@field crds helm.File[]
---@field chart_objects table<helm.Part, Tree> What each part knows as .Chart.

---@param plan helm.Plan
---@param part helm.Part
---@param path string
---@param steps table<string, helm.Step>
local function gather(plan, part, path, steps)
  local chart = part.chart
  plan.chart_objects[part] = chart_object.new(part, part == plan.root)
  lists.append(plan.crds, chart.crds)
  for _, child in ipairs(part.children) do
    gather(plan, child, path .. "/charts/" .. child.name, steps)
  end
  chart_object.locate_aliases(part, plan.chart_objects)
  for _, template in ipairs(chart.templates) do
    local name = path .. "/" .. template.name
    steps[name] = {
      name = name,
      depth = select(2, name:gsub("/", "")),
      part = part,
      template = template,
      object = templates.retype({ Name = name, BasePath = path .. "/templates" }, "values"),
    }
  end
end

---Helm parses and runs the deepest paths first, then in reverse order of name. The last definition
---wins, so a parent's beats a subchart's.
---@param a helm.Step
---@param b helm.Step
---@return boolean
local function runs_before(a, b)
  if a.depth ~= b.depth then
    return a.depth > b.depth
  end
  return a.name > b.name
end

---@param chosen helm.Part
---@return helm.Plan
local function new_plan(chosen)
  local root = dependencies.with_imports(chosen)
  local set = templates.new_set(charts.DIALECT)
  local plan = { root = root, set = set, steps = {}, printed = {}, crds = {}, chart_objects = {} }
  local by_name, all = {}, {}
  gather(plan, root, root.name, by_name)
  for name, step in pairs(by_name) do
    all[#all + 1] = step
    if not charts.is_partial(step) and not name:find "NOTES%.txt$" then
      table.insert(plan.printed, step)
    end
  end
  table.sort(all, runs_before)
  for _, step in ipairs(all) do
    templates.link(set, step.name, charts.parsed(step.template))
    if not charts.is_partial(step) then
      table.insert(plan.steps, step)
    end
  end
  return plan
end

---@type table<helm.Chart, table<string, helm.Plan>>
local known = {}

---@param chart helm.Chart
---@param supplied Tree
---@return helm.Plan
function plans.of(chart, supplied)
  local chosen = dependencies.choose(chart, supplied)
  local key = dependencies.describe(chosen)
  known[chart] = known[chart] or {}
  known[chart][key] = known[chart][key] or new_plan(chosen)
  return known[chart][key]
end

return plans
