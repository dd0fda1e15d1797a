-- Checks a list of documents, each by the plan for its kind, and then against each other.

local findings = require "validate.findings"
local kinds = require "k8s.kinds"
local paths = require "validate.paths"
local plans = require "validate.plans"
local rule_set = require "validate.rule_set"
local schemas = require "host.schema"
local tree = require "host.tree"
local versions = require "validate.versions"

---@class validate.Inspection
---@field options validate.Options
---@field found validate.Finding[]
---@field seen table<string, table<string, table<string, Tree>>> By "Kind.group", scope and name.
---@field plan_for fun(doc: Tree, api_version: string, kind: string): validate.Plan
---@field top Tree The document at hand: a resource, or a List of them.

local CONCEAL = { conceal = true }

local FROM_PATCH = "; the set's templatePatch wrote this"
local REPLACES_LISTS =
  ', and its lists replace those of the template unless argo.expand is given patch = "keyed"'

---@param inspection validate.Inspection
---@param doc Tree
---@param raw schema.Finding
---@param is_warning boolean?
local function record(inspection, doc, raw, is_warning)
  if findings.is_skipped(raw.rule, doc) then
    return
  end
  local options = inspection.options
  local finding = findings.new(raw, doc)
  finding.severity = is_warning and "warning" or "error"
  finding.application = options.application
  finding.recipe = options.places and options.places[inspection.top]
  -- The items of a List can share a line, and one of them may be a Secret.
  finding.excerpt = doc == inspection.top and finding.excerpt or nil
  table.insert(inspection.found, finding)
end

---@param doc Tree
---@param rule string
---@param path string
---@param message string
---@return schema.Finding
local function fault_at(doc, rule, path, message)
  return { rule = rule, path = path, message = message, origin = schemas.origin(doc, path) }
end

---@param doc Tree
---@param found schema.Finding[] Added to.
---@param visits any[] Four items for each: the label of a check, a value, its path, and whether a
---part of the value has the wrong type.
local function run_checks(doc, found, visits)
  -- All visits share one `fault`, since few of them call it. These two are of the visit at hand.
  local position, path_of

  ---@type validate.Fault
  local function fault(node, key, format, ...)
    if not path_of then
      path_of = {}
      paths.walk(visits[position + 1], visits[position + 2], function(inner, path)
        path_of[inner] = path
      end)
    end
    local rule = rule_set.checks[visits[position]].rule
    found[#found + 1] = fault_at(doc, rule, paths.step(path_of[node], key), format:format(...))
  end

  for next_position = 1, #visits, 4 do
    position, path_of = next_position, nil
    local run, value = rule_set.checks[visits[position]].run, visits[position + 1]
    if visits[position + 3] then
      require("validate.partial").check(run, value, fault, doc)
    else
      run(value, fault, doc)
    end
  end
end

---@param inspection validate.Inspection
---@param doc Tree
---@param kind string "Kind.group".
---@param scope string
---@param name string
local function check_repeat(inspection, doc, kind, scope, name)
  local by_scope = inspection.seen[kind] or {}
  local by_name = by_scope[scope] or {}
  local first = by_name[name]
  inspection.seen[kind], by_scope[scope], by_name[name] = by_scope, by_name, first or doc
  if first then
    local is_warning = inspection.options.application ~= nil
    local message = ("is also defined at %s; %s"):format(
      findings.place(schemas.origin(first, "metadata.name")) or "an earlier place",
      is_warning and "Argo CD applies only the last" or "remove or rename one of them"
    )
    record(inspection, doc, fault_at(doc, "duplicate", "metadata.name", message), is_warning)
  end
end

---@param app Tree
---@param found schema.Finding[] Edited in place.
local function blame_template_patch(app, found)
  for _, raw in ipairs(found) do
    if require("argo.patch").wrote(app, raw.path) then
      local is_in_list = raw.path:find "%[%d+%]" ~= nil
      raw.message = raw.message .. FROM_PATCH .. (is_in_list and REPLACES_LISTS or "")
    end
  end
end

---A server without the feature gate for image volumes drops each one whole, once it has decoded it.
---@param doc Tree
---@param raw schema.Finding
---@return boolean
local function is_dropped_unseen(doc, raw)
  local volume = raw.path:match "^[%a.]*spec%.volumes%[%d+%]"
  return volume ~= nil
    and raw.rule ~= "type"
    and raw.rule ~= "unknown-field"
    and versions.target() <= versions.OF_TABLE
    and tree.kind(tree.get(doc, volume .. ".image")) == "map"
end

---@param inspection validate.Inspection
---@param doc Tree
---@param plan validate.Plan
local function check_resource(inspection, doc, plan)
  if plan.checker then
    local found, visits = schemas.check(doc, plan.checker, plan.name == "Secret" and CONCEAL or nil)
    if visits[1] then
      run_checks(doc, found, visits)
    end
    if found[1] and plan.name == "Application.argoproj.io" then
      blame_template_patch(doc, found)
    end
    for _, raw in ipairs(found) do
      local is_warning = plan.is_dated and raw.rule == "unknown-field"
        or kinds.is_built_in(plan.name) and is_dropped_unseen(doc, raw)
      record(inspection, doc, raw, is_warning)
    end
  elseif plan.problem then
    record(inspection, doc, fault_at(doc, "api-version", plan.problem_field, plan.problem))
  elseif not findings.is_skipped("no-schema", doc) then
    table.insert(inspection.found, { severity = "note", rule = "no-schema", message = plan.name })
  end
end

---@param doc Tree
---@param kind string?
---@return Tree? items Nil unless it is a List.
local function items_of(doc, kind)
  local items = kind and doc.items
  ---@cast kind string
  return items and kind:sub(-4) == "List" and tree.kind(items) == "list" and items or nil
end

---@param inspection validate.Inspection
---@param doc any
local function check_document(inspection, doc)
  local api_version, kind, name, namespace = schemas.identity(doc)
  local is_manifest = inspection.options.manifests or inspection.options.application
  local items = items_of(doc, kind)
  if items then
    for _, item in ipairs(items) do
      check_document(inspection, item)
    end
  elseif api_version and kind then
    -- A reference to a resource has these two as well, but a name in place of metadata.
    if name or is_manifest or doc.metadata or doc.name == nil then
      local plan = inspection.plan_for(doc, api_version, kind)
      check_resource(inspection, doc, plan)
      if name then
        local scope = plan.is_namespaced and namespace or ""
        check_repeat(inspection, doc, plan.name, scope, name)
      end
    end
  elseif is_manifest and (api_version or kind) and doc.metadata then
    local field = kind and "apiVersion" or "kind"
    record(inspection, doc, fault_at(doc, "required", field, "is required, and must be a string"))
  end
end

---@param docs any[]
---@param crds table<string, Tree> Added to.
---@return table<string, Tree> crds
local function gather_crds(docs, crds)
  for _, doc in ipairs(docs) do
    local kind = type(doc) == "table" and doc.kind
    if kind == "CustomResourceDefinition" then
      crds[kinds.defined_by(doc) or ""] = doc
    elseif kind == "List" then
      gather_crds(items_of(doc, kind) or {}, crds)
    end
  end
  return crds
end

---@param docs any[]
---@param options validate.Options
---@return validate.Finding[]
return function(docs, options)
  local crds
  -- An Application sees no other's CRDs, which may be for another cluster.
  local plan_for = plans.finder(function(name)
    crds = crds or gather_crds(docs, {})
    return crds[name] or not options.application and kinds.crd_of(name) or nil
  end)
  local inspection = { options = options, found = {}, seen = {}, plan_for = plan_for }
  for _, doc in ipairs(docs) do
    inspection.top = doc
    check_document(inspection, doc)
  end
  return inspection.found
end
