-- The targets of patches and replacements, whose fields are regular expressions.

local Resource = require "kustomize.resource"
local entries = require "kustomize.entries"
local report = require "runtime.report"
local text = require "text"

local selectors = {}

---@param pattern string
---@return boolean
function selectors.is_literal(pattern)
  return not pattern:find "[\\.+*?()|%[%]{}^$]"
end

---@param pattern string In Go's syntax.
---@param holder Tree With `key`, the entry that it comes from.
---@param key Key
---@return fun(subject: string): boolean
function selectors.regex(pattern, holder, key)
  local is_valid, problem = report.try(text.mustRegexMatch, pattern, "")
  if not is_valid then
    entries.fail(
      holder,
      key,
      "kustomize reads this as a regular expression: %s",
      tostring(problem):match "[^\n]*":gsub("^.-:%d+: ", "")
    )
  end
  local known = {}
  return function(subject)
    if known[subject] == nil then
      known[subject] = text.mustRegexMatch(pattern, subject)
    end
    return known[subject]
  end
end

---@param selector Tree
---@param field string
---@return fun(subject: string): boolean
local function matcher(selector, field)
  local pattern = selector[field]
  if pattern and not selectors.is_literal(pattern) then
    return selectors.regex("^(?:" .. pattern .. ")$", selector, field)
  end
  return function(subject)
    return not pattern or subject == pattern
  end
end

---@class kustomize.Selector
---@field name fun(name: string): boolean
---@field namespace fun(namespace: string): boolean
---@field type fun(type: kustomize.Type): boolean
---@field metadata? fun(doc: Tree): boolean Nil if it asks for no labels or annotations.
---@field has_id boolean
---@field literal_name? string The name, unless it is a pattern.

---@param selector Tree
---@return (fun(doc: Tree): boolean)?
local function metadata_test(selector)
  if not selector.labelSelector and not selector.annotationSelector then
    return nil
  end
  local compile = require("kustomize.label_selector").compile
  local labels = selector.labelSelector and compile(selector, "labelSelector")
  local annotations = selector.annotationSelector and compile(selector, "annotationSelector")
  return function(doc)
    return (not labels or labels(doc.metadata.labels))
      and (not annotations or annotations(doc.metadata.annotations))
  end
end

---@param selector Tree
---@return kustomize.Selector
function selectors.compile(selector)
  local group, version, kind =
    matcher(selector, "group"), matcher(selector, "version"), matcher(selector, "kind")
  local name = selector.name
  return {
    name = matcher(selector, "name"),
    namespace = matcher(selector, "namespace"),
    type = function(type)
      return kind(type.kind) and group(type.group) and version(type.version)
    end,
    metadata = metadata_test(selector),
    has_id = (name or selector.namespace or selector.group or selector.version or selector.kind)
      ~= nil,
    literal_name = name and selectors.is_literal(name) and name or nil,
  }
end

---Calls `action` on what a patch's target selects: by the first or the present name, and likewise
---by namespace. As with `Set:each`, the calls may come later.
---@param set kustomize.Set
---@param target Tree
---@param action fun(resource: kustomize.Resource)
function selectors.each(set, target, action)
  local selector = selectors.compile(target)
  local function act_if_selected(resource)
    local id, original = resource.id, Resource.original_id(resource)
    if
      selector.type(id.type)
      and (selector.name(id.name) or selector.name(original.name))
      and (selector.namespace(id.scope) or selector.namespace(original.scope))
      and (not selector.metadata or selector.metadata(resource.doc))
    then
      action(resource)
    end
  end
  if not selector.literal_name then
    set:each(act_if_selected)
    return
  end
  for _, resource in ipairs(set:with("name", selector.literal_name)) do
    act_if_selected(resource)
  end
end

return selectors
