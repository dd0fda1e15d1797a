-- From an ApplicationSet to the Applications that its controller would write.

local Run = require "argo.run"
local check = require "runtime.check"
local generators = require "argo.generators"
local history = require "host.history"
local host = require "host.argo"
local lists = require "runtime.lists"
local patch = require "argo.patch"
local report = require "runtime.report"
local tree = require "host.tree"
local types = require "argo.types"
local warn_of_unfilled = require "argo.unfilled"

local FINALIZER = "resources-finalizer.argocd.argoproj.io"

---A kustomize block without any of these counts as empty.
-- stylua: ignore
local KUSTOMIZE_SETTINGS = {
  "apiVersions", "commonAnnotations", "commonLabels", "components", "ignoreMissingComponents",
  "images", "kubeVersion", "namePrefix", "nameSuffix", "namespace", "patches", "replicas", "version",
}

---@param value any
---@return boolean
local function is_empty(value)
  return not value or value == "" or value == 0 or type(value) == "table" and next(value) == nil
end

---Fills what a generator's template leaves empty from the set's.
---@param override Tree Edited in place.
---@param base Tree
local function fill(override, base)
  for key, value in pairs(base) do
    local own = override[key]
    local is_opaque = key == "valuesObject" and type(own) == "table"
    if is_empty(own) and not is_opaque then
      host.carry(override, key, base, key)
    elseif tree.kind(own) == "map" and not is_opaque then
      fill(own, value)
    else
      history.outrank(override, key, base, key)
    end
  end
end

---@class argo.Model
---@field bare Tree For an empty parameter map, which Argo CD does not render.
---@field prepared Tree
---@field fixed Tree What no template or patch decides.

---@param run argo.Run
---@param override Tree?
---@return argo.Model
local function model_of(run, override)
  local base = run.spec.template
  local fixed = host.located({
    apiVersion = "argoproj.io/v1alpha1",
    kind = "Application",
    project = "default",
    finalizers = { FINALIZER },
  }, base)
  local bare = tree.copy(override or base)
  fill(bare, base)
  host.carry(bare, "apiVersion", fixed, "apiVersion")
  host.carry(bare, "kind", fixed, "kind")
  if not bare.metadata.namespace then
    host.carry(bare.metadata, "namespace", run.metadata, "namespace")
  end
  bare = types.decode("Application", bare)

  local prepared = host.as_rendered(bare)
  if not prepared.metadata.finalizers and not run.spec.syncPolicy.preserveResourcesOnDeletion then
    prepared.metadata.finalizers = fixed.finalizers
  end
  return { bare = bare, prepared = prepared, fixed = fixed }
end

---@param holder Tree
---@param key string
local function drop_if_empty(holder, key)
  local block = holder[key]
  if block and next(block) == nil then
    holder[key] = nil
  end
end

---@param source Tree
local function normalize_source(source)
  drop_if_empty(source, "helm")
  drop_if_empty(source, "directory")
  local kustomize = source.kustomize
  if not kustomize then
    return
  end
  for _, setting in ipairs(KUSTOMIZE_SETTINGS) do
    if kustomize[setting] then
      return
    end
  end
  source.kustomize = nil
end

---What the controller does just before it writes.
---@param run argo.Run
---@param app Tree
---@param fixed Tree
local function normalize(run, app, fixed)
  host.carry(app, "apiVersion", fixed, "apiVersion")
  host.carry(app, "kind", fixed, "kind")
  host.carry(app.metadata, "namespace", run.metadata, "namespace")
  local spec = app.spec
  if spec.project == "" then
    host.carry(spec, "project", fixed, "project")
  end
  drop_if_empty(spec, "syncPolicy")
  for _, source in ipairs(spec.sources or { spec.source }) do
    normalize_source(source)
  end
end

---@param run argo.Run
---@param model argo.Model
---@param params Tree
---@param options argo.ExpandOptions
---@return Tree
local function application_for(run, model, params, options)
  local data = run:import(params)
  local app = next(params) == nil and tree.copy(model.bare) or run:render(model.prepared, data)
  if run.spec.templatePatch then
    app = report.with_note(
      "in the templatePatch",
      patch.apply,
      run,
      app,
      data,
      options.patch == "keyed"
    )
  else
    app = types.decode_rendered(app)
  end
  normalize(run, app, model.fixed)
  if not options.mutate then
    return app
  end
  local result = options.mutate(app, types.untyped(params))
  if result ~= nil and not check.is(result, "map") then
    report.fail(nil, "mutate must return an Application or nothing, not %s", check.describe(result))
  end
  return (result == nil or result == app) and app or tree.copy(result)
end

---Elements are not kept, so a message about an earlier one generates it again.
---@param run argo.Run
---@param number integer Among all those of the set.
---@return string?
local function describe_element(run, number)
  for _, entry in ipairs(run.spec.generators) do
    for _, kind in ipairs(generators.kinds_in(entry)) do
      for params in generators.generate(run, kind, entry[kind], entry.selector) do
        number = number - 1
        if number == 0 then
          return run:describe(params)
        end
      end
    end
  end
end

---@param run argo.Run
---@param app Tree
---@param names Tree Of the Applications so far, one for each element.
local function claim_name(run, app, names)
  local is_named, earlier = host.claim_name(names, app)
  if not is_named then
    report.fail({ run.set, "spec.template.metadata.name" }, "an Application's name is empty")
  elseif earlier then
    report.fail(
      { app, "metadata.name" },
      "two Applications are named '%s'; put a parameter that differs into the name\n"
        .. "  for the element %s",
      app.metadata.name,
      describe_element(run, earlier)
    )
  end
end

---Argo CD passes over an entry that it does not know. If it knows none, that cannot be meant,
---unless they are written as `{}`: some operators fill such a set in later.
---@param entries Tree[]
---@param written Tree[] The same, before they were decoded.
local function check_entries(entries, written)
  local unknown = lists.filter(entries, function(entry)
    return #generators.kinds_in(entry) == 0
  end)
  local is_slip = #unknown == #entries and #lists.filter(written, is_empty) < #written
  local complain = is_slip and report.fail or report.warn
  for _, entry in ipairs(unknown) do
    complain(entry, "this holds no generator; one without settings is written like `clusters: {}`")
  end
end

---A list or a service may well be empty. Otherwise that is usually a mistyped path or label.
---@param entry Tree
---@param kind string
local function warn_of_no_elements(entry, kind)
  if kind ~= "list" and not generators.NEED_LUA[kind] then
    report.warn(entry, "this %s generator gives no elements; check its paths and selectors", kind)
  end
end

---@class argo.ExpandOptions
---@field patch? "argo"|"keyed" With "keyed", a templatePatch merges lists by key, and nested values.
---@field mutate? fun(app: Tree, params: Tree): Tree? Edits each Application, or returns another.
---@field clusters? Tree[] Cluster Secrets, in place of those of --cluster-secrets.
---@field each? fun(app: Tree) Takes each Application as it is made; the list that is returned stays empty.

local RULES =
  { patch = { "argo", "keyed" }, mutate = "function", clusters = "list", each = "function" }

---The Applications that Argo CD's controller would write for an ApplicationSet.
---
---    emit(argo.expand(yaml.load "appset.yaml", { patch = "keyed" }))
---@param appset Tree
---@param options? argo.ExpandOptions
---@return Tree[]
return function(appset, options)
  options = check.options("argo.expand", options, RULES)
  local run = Run.new("argo.expand", appset, options.clusters)
  check_entries(run.spec.generators, appset.spec.generators)
  local apps, names, count = tree.list(), tree.copy {}, 0
  local take = options.each or function(app)
    host.keep(apps, app)
  end
  for _, entry in ipairs(run.spec.generators) do
    for _, kind in ipairs(generators.kinds_in(entry)) do
      local model, count_before = model_of(run, entry[kind].template), count
      run:for_each(generators.generate(run, kind, entry[kind], entry.selector), function(params)
        local app = application_for(run, model, params, options)
        warn_of_unfilled(run, app, params)
        count = count + 1
        claim_name(run, app, names)
        return app
      end, take)
      if count == count_before then
        warn_of_no_elements(entry, kind)
      end
    end
  end
  return check.as_list(lists.copy(apps))
end
