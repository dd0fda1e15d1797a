-- What Argo CD demands of an Application, though its CRD lets the API server store anything.

local report = require "runtime.report"
local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

local APPLICATION = "argoproj.v1alpha1.Application"
local TOOLS = { "helm", "kustomize", "directory", "plugin" }

---@param value any
---@return boolean
local function says_anything(value)
  if type(value) ~= "table" then
    return value ~= false
  end
  for _, inner in pairs(value) do
    if says_anything(inner) then
      return true
    end
  end
  return false
end

---@param source Tree
---@param fault validate.Fault
local function check_tools(source, fault)
  local tool
  for _, other in ipairs(TOOLS) do
    if source[other] then
      -- Argo CD drops the settings that are empty before it counts them.
      if not tool or not says_anything(source[tool]) then
        tool = other
      elseif says_anything(source[other]) then
        fault(source, other, "is not allowed beside %s: a source has one tool", tool)
      end
    end
  end
end

---@param sources Tree
---@param fault validate.Fault
---@return table<string, Tree> by_ref
local function index_refs(sources, fault)
  local by_ref = {}
  for _, source in ipairs(sources) do
    local ref = source.ref
    if ref and ref:find "[^%w_-]" then
      fault(source, "ref", "'%s' may have only letters, digits, '-' and '_'", ref)
    elseif by_ref[ref] then
      fault(source, "ref", "another source has the ref '%s'", ref)
    elseif ref then
      by_ref[ref] = source
    end
  end
  return by_ref
end

---@param source Tree
---@param by_ref table<string, Tree>
---@param fault validate.Fault
local function check_value_files(source, by_ref, fault)
  local files = source.helm and source.helm.valueFiles
  for position, file in terms.each(files) do
    local ref = file:match "^%$([^/]*)"
    if ref and not by_ref[ref] then
      fault(
        files,
        position,
        "no source has the ref '%s'%s",
        ref,
        report.hint(ref, report.keys(by_ref))
      )
    elseif ref and by_ref[ref].chart then
      fault(files, position, "the source with the ref '%s' is a chart, but must be Git", ref)
    end
  end
end

---@param ... string
---@return table
local function source_with_one_of(...)
  return { ["x-at-least-one"] = { ... }, dependentRequired = { chart = { "targetRevision" } } }
end

-- A hydrator wins over `sources`, and those over `source`.
rules:schema("argo-sources", APPLICATION, {
  ["x-built-in"] = true,
  properties = {
    spec = {
      ["x-at-least-one"] = { "source", "sources", "sourceHydrator" },
      ["if"] = { ["x-at-least-one"] = { "sources", "sourceHydrator" } },
      ["then"] = {
        properties = { sources = { items = source_with_one_of("path", "chart", "ref") } },
      },
      ["else"] = { properties = { source = source_with_one_of("path", "chart") } },
    },
  },
})

local REFERENCES = { "spec.sources.ref", "spec.sources.helm.valueFiles" }

rules:check_if("argo-sources", APPLICATION, REFERENCES, function(application, fault)
  local sources = application.spec.sources
  local by_ref = index_refs(sources, fault)
  for _, source in ipairs(sources) do
    check_value_files(source, by_ref, fault)
  end
end)

-- stylua: ignore
local OTHER_TOOLS = {
  "spec.source.kustomize", "spec.source.directory", "spec.source.plugin",
  "spec.sources.kustomize", "spec.sources.directory", "spec.sources.plugin",
}

rules:check_if("argo-sources", APPLICATION, OTHER_TOOLS, function(application, fault)
  local spec = application.spec
  for _, source in ipairs(terms.is_empty(spec.sources) and { spec.source } or spec.sources) do
    check_tools(source, fault)
  end
end)

local CLUSTER = { "server", "name" }

rules:schema("argo-destination", APPLICATION, {
  ["x-built-in"] = true,
  properties = {
    spec = {
      properties = { destination = { ["x-at-least-one"] = CLUSTER, ["x-at-most-one"] = CLUSTER } },
    },
  },
})

return rules
