-- Decides how a kind is checked: by which schema and which rules, or why it cannot be.

local kinds = require "k8s.kinds"
local report = require "runtime.report"
local rules = require "validate.rules"
local schemas = require "host.schema"
local supplied = require "validate.supplied"
local tree = require "host.tree"
local versions = require "validate.versions"

local plans = {}

---With neither a checker nor a problem, nothing is known of the kind.
---@class validate.Plan
---@field name string "Kind.group".
---@field is_namespaced boolean
---@field checker schema.Checker?
---@field is_dated boolean? The schema is of an older Kubernetes than the run is for.
---@field problem string? Why no cluster serves the kind.
---@field problem_field "apiVersion"|"kind"|nil

local STRING = { type = "string" }

local ENVELOPE = {
  apiVersion = STRING,
  kind = STRING,
  metadata = { ["$ref"] = "meta.v1.ObjectMeta", ["x-built-in"] = true },
}

---@param plan validate.Plan
---@param version string
---@param reference string
---@param document Tree? Holds the schema, unless the built-in table does.
---@param references table<string, string>? What the document calls the types of that table.
local function prepare(plan, version, reference, document, references)
  local is_built_in = kinds.is_built_in(plan.name)
  local type_name = (kinds.versions_of(plan.name) or {})[version] or ""
  local refinements = {}
  for name, list in pairs(rules.refinements(plan.name)) do
    refinements[name == type_name and reference or references and references[name] or name] = list
  end
  local root = {
    ["$ref"] = reference,
    allOf = rules.of_metadata(plan.name, plan.is_namespaced, is_built_in),
  }
  plan.checker = schemas.checker(root, {
    dialect = is_built_in and "built-in" or "custom",
    document = document,
    refinements = refinements,
  })
end

---@param plan validate.Plan
---@param version string
---@param served string[]
local function refuse_version(plan, version, served)
  plan.problem_field = "apiVersion"
  plan.problem = ("%s has no version '%s'; it has %s"):format(
    plan.name,
    version,
    table.concat(served, ", ")
  )
end

---@param plan validate.Plan
---@param version string
---@param crd Tree
local function plan_by_crd(plan, version, crd)
  plan.is_namespaced = tree.get(crd, "spec.scope") ~= "Cluster"
  local served = {}
  for _, entry in ipairs(require("k8s.resource").maps(crd, "spec.versions[*]")) do
    if entry.served ~= false and entry.name == version then
      local schema = tree.get(entry, "schema.openAPIV3Schema")
      if tree.kind(schema) == "map" and crd.apiVersion ~= "apiextensions.k8s.io/v1beta1" then
        prepare(plan, version, "#", schemas.with_properties(schema, ENVELOPE))
      end
      return
    elseif entry.served ~= false then
      served[#served + 1] = tostring(entry.name)
    end
  end
  if #served > 0 then
    refuse_version(plan, version, served)
  end
end

---No CRD can add a kind to a group without a dot, or to Kubernetes' own; a newer release can. So
---only a kind that looks like a slip is refused. So is one in Argo's group, or a misspelt
---Application would pass as a resource without a schema, and deploy nothing.
---@param plan validate.Plan
---@param kind string
---@param group string
local function refuse_slip(plan, kind, group)
  local siblings, home = {}, nil
  for _, name in ipairs(kinds.all()) do
    local other_kind, other_group = name:match "^([^.]*)%.?(.*)"
    siblings[#siblings + 1] = other_group == group and other_kind or nil
    home = other_kind == kind and name or home
  end
  local is_reserved = not group:find "%." or #siblings > 0 and group:find "%.k8s%.io$"
  if is_reserved and home then
    local newest = report.keys(kinds.versions_of(home) or {})
    local api_version = (home:sub(#kind + 2) .. "/" .. newest[#newest]):gsub("^/", "")
    plan.problem_field, plan.problem = "apiVersion", ("%s is in %s"):format(kind, api_version)
    return
  end
  for _, sibling in ipairs((is_reserved or group == "argoproj.io") and siblings or {}) do
    local is_slip = sibling:lower() == kind:lower()
      or math.abs(#sibling - #kind) <= 1
        and sibling:sub(1, 3) == kind:sub(1, 3)
        and report.hint(kind, { sibling }) ~= ""
    if is_slip then
      plan.problem_field = "kind"
      plan.problem = ("there is no kind %s; did you mean '%s'?"):format(kind, sibling)
    end
  end
end

---@param plan validate.Plan
---@param doc Tree
local function plan_by_table(plan, doc)
  local group, version = kinds.group_of(doc)
  local known = kinds.versions_of(plan.name)
  local removed_in, successor = versions.removal(doc.apiVersion, doc.kind)
  if removed_in then
    if versions.target() >= removed_in then
      plan.problem_field = "apiVersion"
      plan.problem = ("%s was removed in Kubernetes 1.%d; use %s"):format(
        doc.apiVersion,
        removed_in,
        successor
      )
    end
  elseif not known then
    refuse_slip(plan, doc.kind, group)
  elseif known[version] then
    prepare(plan, version, known[version])
    plan.is_dated = kinds.is_built_in(plan.name) and versions.target() > versions.OF_TABLE
  elseif not (group:find "%.k8s%.io$" and version:find "^v%d+%l+%d+$") then
    -- The table lacks the alpha and beta versions that a cluster may switch on.
    refuse_version(plan, version, report.keys(known))
  end
end

---@param doc Tree
---@param crd Tree?
---@return validate.Plan
local function new_plan(doc, crd)
  local name, _, version = kinds.name_of(doc), kinds.group_of(doc)
  local plan = { name = name, is_namespaced = kinds.is_namespaced(doc) }
  local definition = (supplied.definitions[name] or {})[version]
  if crd and not kinds.is_built_in(name) then
    plan_by_crd(plan, version, crd)
  elseif definition then
    prepare(plan, version, definition.reference, definition.document, definition.references)
  else
    plan_by_table(plan, doc)
  end
  return plan
end

---The plans that rest on no CRD of the run, which a recipe could still edit.
---@type table<string, validate.Plan>
local lasting = {}

---@param find_crd fun(name: string): Tree?
---@return fun(doc: Tree, api_version: string, kind: string): validate.Plan
function plans.finder(find_crd)
  local known = {}
  return function(doc, api_version, kind)
    local by_kind = known[api_version] or {}
    if not by_kind[kind] then
      local name, key = kinds.name_of(doc), api_version .. " " .. kind
      local crd = not kinds.is_built_in(name) and find_crd(name) or nil
      if not crd then
        lasting[key] = lasting[key] or new_plan(doc, supplied.crds[name])
      end
      known[api_version], by_kind[kind] = by_kind, crd and new_plan(doc, crd) or lasting[key]
    end
    return by_kind[kind]
  end
end

return plans
