-- Which resources a selector matches, and why it matches none.

local check = require "runtime.check"
local encoding = require "host.encoding"
local host = require "host.tree"
local report = require "runtime.report"
local resource = require "k8s.resource"
local tree = require "tree"

local selectors = {}

---A resource must agree with every field given, so `{}` selects all.
---@class k8s.Selector
---@field kind? string
---@field name? string Takes globs, such as "argocd-*".
---@field namespace? string
---@field apiVersion? string
---@field labels? table<string, string>

local SELECTOR_RULES =
  { kind = "string", name = "string", namespace = "string", apiVersion = "string", labels = "map" }

---@param doc Tree
---@param labels table?
---@return boolean
local function has_labels(doc, labels)
  local own = labels and tree.get(doc, "metadata.labels")
  for key, value in pairs(labels or {}) do
    if type(own) ~= "table" or own[key] == nil or tostring(own[key]) ~= tostring(value) then
      return false
    end
  end
  return true
end

---@param doc Tree
---@param selector k8s.Selector
---@return boolean
local function matches(doc, selector)
  return (not selector.kind or doc.kind == selector.kind)
    and (not selector.apiVersion or doc.apiVersion == selector.apiVersion)
    and (not selector.namespace or (resource.namespace(doc) or "") == selector.namespace)
    and (not selector.name or encoding.matches_glob(resource.name(doc) or "", selector.name))
    and (not selector.labels or has_labels(doc, selector.labels))
end

---@param resources Tree[]
---@param selector k8s.Selector
---@return Tree[]
local function matching(resources, selector)
  local found = {}
  for _, doc in ipairs(resources) do
    found[#found + 1] = matches(doc, selector) and doc or nil
  end
  return found
end

local FIELD_PATHS = {
  kind = "kind",
  name = "metadata.name",
  namespace = "metadata.namespace",
  apiVersion = "apiVersion",
}

---Narrows the resources field by field, and says which field left none.
---@param resources Tree[]
---@param selector k8s.Selector
---@return string
function selectors.explain_miss(resources, selector)
  for _, field in ipairs { "kind", "name", "namespace", "apiVersion" } do
    local narrowed = matching(resources, { [field] = selector[field] })
    if #narrowed == 0 and selector[field] then
      local present = {}
      for _, doc in ipairs(resources) do
        present[tostring(tree.get(doc, FIELD_PATHS[field], "(none)"))] = true
      end
      local choices = report.keys(present)
      local hint = #choices > 0 and #choices <= 8 and report.choices or report.hint
      return (": none has the %s '%s'%s"):format(
        field,
        selector[field],
        hint(selector[field], choices)
      )
    end
    resources = narrowed
  end
  for key, value in pairs(selector.labels or {}) do
    local present = {}
    for _, doc in ipairs(resources) do
      for own_key, own in pairs(resource.maps(doc, "metadata.labels")[1] or {}) do
        present[("%s=%s"):format(own_key, own)] = true
      end
    end
    local label = ("%s=%s"):format(key, value)
    if not present[label] then
      return (": none has the label '%s'%s"):format(label, report.hint(label, report.keys(present)))
    end
  end
  return ""
end

---The resources that an edit is for. Fails if there are none, unless it is optional.
---@param caller string
---@param resources Tree[]
---@param selector k8s.Selector
---@param optional boolean?
---@return Tree[]
function selectors.required(caller, resources, selector, optional)
  check.argument(caller, "the selector", selector, "map")
  check.options(caller, selector, SELECTOR_RULES, "selector field")
  local found = matching(resources, selector)
  if #found == 0 and not optional then
    report.fail(
      nil,
      "%s: no resource matches %s%s",
      caller,
      tostring(host.copy(selector)),
      selectors.explain_miss(resources, selector)
    )
  end
  return found
end

return selectors
