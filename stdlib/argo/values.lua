-- An Application's Helm values, whether they are `values` text or `valuesObject`.

local check = require "runtime.check"
local documents = require "runtime.documents"
local embedded = require "runtime.embedded"
local lists = require "runtime.lists"
local merge = require "host.merge"
local report = require "runtime.report"
local tree = require "tree"

---@param app Tree
---@return Tree[]
local function sources_of(app)
  local prefix = app.kind == "ApplicationSet" and "spec.template.spec." or "spec."
  local sources = tree.select(app, prefix .. "sources[*]")
  if #sources > 0 then
    return sources
  end
  return { tree.get(app, prefix .. "source") or tree.get(app, prefix .. "sourceHydrator.drySource") }
end

---@param app Tree
---@param name string?
---@return Tree source
local function helm_source(app, name)
  local sources = app.repoURL and { app } or sources_of(app)
  local found = lists.filter(sources, function(source)
    if not check.is(source, "map") then
      return false
    elseif name then
      return source.name == name
        or source.ref == name
        or source.chart == name
        or source.path == name
    end
    return #sources == 1 or source.helm or source.chart
  end)
  if #sources == 0 then
    report.fail({ app, "spec" }, "argo.values needs an Application with a source")
  elseif #found ~= 1 then
    report.fail(
      { app, "spec.sources" },
      "argo.values needs one %s, but there are %d; choose it with { source = NAME }, "
        .. "which is its name, ref, chart or path",
      name and ("source called '%s'"):format(name) or "Helm source",
      #found
    )
  end
  return found[1]
end

---@param values any
---@param where Where
---@return Tree
local function as_map(values, where)
  if values ~= nil and not check.is(values, "map") then
    report.fail(where, "Helm values must be a map, not %s", check.describe(values))
  end
  return values or tree.copy {}
end

---@param source Tree
---@param overlay Tree?
---@param keeps_nulls boolean
---@return Tree
local function values_in_text(source, overlay, keeps_nulls)
  local where, text = { source, "helm.values" }, source.helm.values
  if type(text) ~= "string" then
    report.fail(
      where,
      "helm.values must be text, not %s; name it valuesObject",
      check.describe(text)
    )
  end
  local stream = documents.read_either(text, "helm.values", where)
  if #stream > 1 then
    report.fail({ stream, "[2]" }, "a second document starts here; merge it into the first")
  end
  local values = as_map(stream[1], where)
  if not overlay then
    return values
  end
  source.helm.values = embedded.edit(text, where, function(doc)
    return merge.deep(doc, overlay, keeps_nulls)
  end)
  return merge.deep(values, overlay, keeps_nulls)
end

---@param source Tree
---@param overlay Tree?
---@param keeps_nulls boolean
---@return Tree
local function values_in_object(source, overlay, keeps_nulls)
  local values = as_map(tree.get(source, "helm.valuesObject"), { source, "helm.valuesObject" })
  if overlay and next(overlay) ~= nil then
    values = merge.deep(values, overlay, keeps_nulls)
    tree.set(source, "helm.valuesObject", values)
  end
  return tree.copy(values)
end

---@class argo.ValuesOptions
---@field source? string The name, ref, chart or path of one of several sources.
---@field nulls? "keep"|"delete" A null in the overlay is kept, since it tells Helm to drop a default.

local RULES = { source = "string", nulls = { "keep", "delete" } }

---Returns a copy of the Helm values, after deep-merging `overlay` into them where they are.
---
---    argo.values(app, { image = { tag = "1.10" } })
---@param app Tree An Application, an ApplicationSet or one source. Edited in place.
---@param overlay? Tree
---@param options? argo.ValuesOptions
---@return Tree
return function(app, overlay, options)
  check.argument("argo.values", "the Application", app, "map")
  overlay = overlay ~= null and overlay or nil
  check.argument("argo.values", "the overlay", overlay or {}, "map")
  options = check.options("argo.values", options, RULES)

  local source = helm_source(app, options.source)
  local text, object = tree.get(source, "helm.values"), tree.get(source, "helm.valuesObject")
  if object and text and text ~= "" then
    report.warn({ source, "helm.values" }, "Argo CD ignores values beside valuesObject; merge them")
  end
  local holder = text and not object and values_in_text or values_in_object
  return holder(source, overlay, options.nulls ~= "delete")
end
