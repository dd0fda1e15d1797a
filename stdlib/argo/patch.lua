-- An ApplicationSet's templatePatch: applied as Argo CD does, or by key.

local check = require "runtime.check"
local host = require "host.argo"
local merge = require "host.merge"
local report = require "runtime.report"
local syntax = require "host.syntax"
local template = require "host.template"
local tree = require "host.tree"
local types = require "argo.types"

local patch = {}

local SOURCE_NAME = "templatePatch"
local REMEDY = 'argo.expand(set, { patch = "keyed" }) merges them'

---The one list that Argo CD merges.
local SCHEMA = tree.copy {
  properties = {
    metadata = { properties = { finalizers = { ["x-kubernetes-patch-strategy"] = "merge" } } },
  },
}

---@type merge.Keys
local KEYS = {
  ["spec.ignoreDifferences"] = { { "group", "kind", "name", "namespace" } },
  ["spec.info"] = "name",
  ["spec.sources"] = require("k8s.kinds").SOURCE_KEYS,
}
for _, source in ipairs { "spec.source", "spec.sources[*]", "spec.sourceHydrator.drySource" } do
  -- stylua: ignore
  for _, list in ipairs {
    "helm.parameters", "helm.fileParameters", "kustomize.replicas", "directory.jsonnet.extVars",
    "directory.jsonnet.tlas", "plugin.env", "plugin.parameters",
  } do
    KEYS[source .. "." .. list] = "name"
  end
end

---Whether a templatePatch wrote a value of an Application, or else the last value on the way to it.
---@param app Tree Or a copy of it.
---@param path string
---@return boolean
function patch.wrote(app, path)
  return host.source_name { app, path } == SOURCE_NAME
end

---@param run argo.Run
---@param data Tree
---@return Tree documents
local function render(run, data)
  local spec = run.set.spec
  local text, output
  if run.is_go then
    text, output = template.render_field(spec, "templatePatch", data, run.options)
  else
    text = run:render({ spec.templatePatch }, data)[1]
  end
  if text:find "^%s*{" then
    local note = "Argo CD reads a patch that starts with { as JSON"
    return report.with_note(note, syntax.read_json, text, SOURCE_NAME, { spec, "templatePatch" })
  elseif output then
    return template.read_yaml(output, nil, nil, false, SOURCE_NAME)
  end
  return syntax.read_yaml(text, SOURCE_NAME, { spec, "templatePatch" })
end

---Argo CD looks for a Go field behind each map or list that it merges, and values have none.
---@param overlap host.Overlap
local function refuse_nested_values(overlap)
  for key, value in pairs(overlap.patch) do
    if tree.kind(value) and tree.kind(value) == tree.kind(overlap.base[key]) then
      report.fail(
        value,
        "the template and its templatePatch both have the %s '%s' in %s, on which Argo CD fails; "
          .. "keep it in one of them, or %s",
        tree.kind(value),
        key,
        overlap.path,
        REMEDY
      )
    end
  end
end

---The places of the template's items that the patch's list does not restate in full.
---@param overlap host.Overlap
---@return string[]
local function dropped_items(overlap)
  local keys = { [""] = KEYS[overlap.path] }
  local restated, places = {}, {}
  for _, item in ipairs(overlap.patch) do
    restated[syntax.write_json(item, nil, true)] = true
  end
  for _, item in ipairs(overlap.base) do
    local merges, merged = pcall(merge.deep, tree.list(item), overlap.patch, true, nil, keys)
    if merges and not restated[syntax.write_json(merged[1], nil, true)] then
      places[#places + 1] = report.place(item)
    end
  end
  return places
end

---@param run argo.Run
---@param overlap host.Overlap
local function warn_of_losses(run, overlap)
  local key = "warned\0" .. overlap.path
  local places = KEYS[overlap.path] and not run.cache[key] and dropped_items(overlap) or {}
  if #places > 0 then
    run.cache[key] = true
    report.warn(
      overlap.patch,
      "this templatePatch replaces the whole of %s, and so drops fields from %s; restate them, or %s",
      overlap.path,
      table.concat(places, " and "),
      REMEDY
    )
  end
end

---@param run argo.Run
---@param app Tree Edited in place.
---@param changes Tree
---@param overlaps host.Overlap[]
local function merge_as_argo(run, app, changes, overlaps)
  for _, overlap in ipairs(overlaps) do
    if tree.kind(overlap.base) == "map" then
      refuse_nested_values(overlap)
    else
      warn_of_losses(run, overlap)
    end
  end
  merge.strategic(app, changes, SCHEMA)
  for _, overlap in ipairs(overlaps) do
    -- A list that replaces another is taken as it stands, with the nulls in its values.
    if overlap.path == "spec.sources" then
      app.spec.sources = overlap.patch
    end
  end
end

---@param run argo.Run
---@param app Tree Is used up.
---@param data Tree
---@param is_keyed boolean
---@return Tree app
function patch.apply(run, app, data, is_keyed)
  local documents = render(run, data)
  local changes = documents[1]
  if changes == nil then
    return types.decode("Application", app)
  elseif tree.kind(changes) ~= "map" then
    report.fail({ documents, "[1]" }, "a templatePatch is a map, not %s", check.describe(changes))
  elseif #documents > 1 then
    report.warn({ documents, "[2]" }, "Argo CD applies only the first document of a templatePatch")
  end

  local kept = tree.copy {}
  host.carry(kept, "project", app.spec, "project")
  local overlaps = host.overlaps(app, changes, "valuesObject")
  if is_keyed then
    merge.strategic(app, changes, SCHEMA, #overlaps > 0 and KEYS or nil)
  else
    merge_as_argo(run, app, changes, overlaps)
  end

  app = types.decode("Application", app, true)
  if app.spec.project ~= kept.project then
    if app.spec.project ~= "" then
      report.warn({ app, "spec.project" }, "Argo CD lets no templatePatch change the project")
    end
    host.carry(app.spec, "project", kept, "project")
  end
  return app
end

return patch
