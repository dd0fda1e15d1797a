-- An ApplicationSet's templatePatch: applied as Argo CD does, or by key.

local check = require "runtime.check"
local host = require "host.argo"
local lists = require "argo.patch.lists"
local merge = require "host.merge"
local merge_as_argo = require "argo.patch.stock"
local omissions = require "runtime.omissions"
local report = require "runtime.report"
local syntax = require "host.syntax"
local template = require "host.template"
local tree = require "host.tree"
local types = require "argo.types"

local patch = {}

local SOURCE_NAME = "templatePatch"

---Whether a templatePatch wrote a value of an Application, or else the last value on the way to it.
---@param app Tree Or a copy of it.
---@param path string
---@return boolean
function patch.wrote(app, path)
  return host.source_name { app, path } == SOURCE_NAME
end

---@param run argo.Run
---@param data Tree
---@return string text
---@return host.TemplateOutput? output
local function render(run, data)
  if run.is_go then
    return template.render_field(run.spec, "templatePatch", data, run.options)
  end
  run:render_entry(run.scratch, run.spec, "templatePatch", data)
  return run.scratch.templatePatch
end

---@param run argo.Run
---@param text string
---@param output host.TemplateOutput?
---@return Tree? changes Not to be changed.
local function parse(run, text, output)
  local where = { run.spec, "templatePatch" }
  local documents
  if text:find "^%s*{" then
    local note = "Argo CD reads a patch that starts with { as JSON"
    documents = report.with_note(note, syntax.read_json, text, SOURCE_NAME, where)
  elseif output then
    documents = template.read_yaml(output, SOURCE_NAME)
  else
    documents = syntax.read_yaml(text, SOURCE_NAME, where)
  end
  local changes = documents[1]
  if changes ~= nil and tree.kind(changes) ~= "map" then
    report.fail({ documents, "[1]" }, "a patch must be a map, not %s", check.describe(changes))
  elseif #documents > 1 then
    report.warn({ documents, "[2]" }, "Argo CD applies only the first document of a templatePatch")
  end
  return changes
end

---@param run argo.Run
---@param app Tree Is used up.
---@param data Tree
---@param is_keyed boolean
---@return Tree app Decoded.
function patch.apply(run, app, data, is_keyed)
  local text, output = render(run, data)
  local changes = parse(run, text, output)
  local kept = run.scratch
  host.carry(kept, "project", app.spec, "project")
  if changes and is_keyed then
    local has_overlaps = #host.overlaps(app, changes, "valuesObject") > 0
    merge.strategic(app, changes, lists.SCHEMA, has_overlaps and lists.KEYS or nil, true)
  elseif changes then
    merge_as_argo(run, app, changes, text:find("$patch", 1, true) ~= nil)
  end

  app = types.decode_rendered(app, true)
  omissions.note_patch(app, output)
  local spec = app.spec
  if spec.project ~= kept.project then
    if spec.project ~= "" then
      report.warn({ app, "spec.project" }, "Argo CD lets no templatePatch change the project")
    end
    host.carry(spec, "project", kept, "project")
  end
  return app
end

return patch
