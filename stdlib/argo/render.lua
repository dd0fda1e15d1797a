-- From an Application to the resources that Argo CD would apply.

local Application = require "render.application"
local check = require "runtime.check"
local lists = require "runtime.lists"
local report = require "runtime.report"
local tree = require "tree"

---@class argo.RenderOptions
---@field recursive? boolean Also render the Applications among the resources, and theirs.

local RULES = { recursive = "boolean" }

---@param doc Tree
---@return Tree[]
local function render_one(doc)
  local app = Application.new(doc)
  local succeeded, outcome = xpcall(app.render, report.handler, app)
  return succeeded and outcome or error(app:blame(outcome --[[@as string]]), 0)
end

---@param given Tree[]
---@param docs Tree[]
local function render_top_level(given, docs)
  for _, doc in ipairs(given) do
    for _, own in ipairs(doc.kind == "ApplicationSet" and require "argo.expand"(doc) or { doc }) do
      lists.append(docs, render_one(own))
    end
  end
end

---@param given Tree[]
---@param docs Tree[]
local function render_all_levels(given, docs)
  local allow_cycles = require("runtime.sandbox").flags.allow_cycles
  require("render.fleet").render(given, { jobs = 1, allow_cycles = allow_cycles }, {
    work = function(_, own)
      lists.append(docs, own)
    end,
    take = function() end,
    fail = function(problem)
      error(problem, 0)
    end,
  })
end

---The resources of an Application, in its destination namespace. Each remembers its Application
---and cluster, so the same name on two clusters is no duplicate, and -o DIR/ writes CLUSTER/APP/.
---
---    for _, app in ipairs(argo.expand(yaml.load "appset.yaml")) do
---      pipeline(argo.render(app)):labels({ team = "shop" }):emit()
---    end
---@param app Tree|Tree[] An Application, an ApplicationSet, or a list of them. It is left as it is.
---@param options? argo.RenderOptions
---@return Tree[]
return function(app, options)
  check.argument("argo.render", "the Application", app, "table")
  options = check.options("argo.render", options, RULES)
  local given, docs = {}, {}
  for position, doc in ipairs(check.is(app, "list") and app or { app }) do
    if not Application.kind_of(doc) then
      local what = check.is(doc, "map") and require("k8s.resource").describe(doc)
        or check.describe(doc)
      report.fail(nil, "argo.render takes Applications and ApplicationSets, not %s", what)
    end
    given[position] = tree.copy(doc)
  end
  if options.recursive then
    render_all_levels(given, docs)
  else
    render_top_level(given, docs)
  end
  return check.as_list(docs)
end
