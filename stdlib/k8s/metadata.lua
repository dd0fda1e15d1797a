-- Labels and annotations.

local check = require "runtime.check"
local edits = require "k8s.edits"
local fields = require "k8s.fields"
local host = require "host.fields"
local report = require "runtime.report"
local resource = require "k8s.resource"
local selection = require "k8s.selection"
local tree = require "tree"
local trees = require "host.tree"

local metadata = {}

---@alias metadata.Values table<string, string|integer|boolean|userdata>

---The values as the strings that Kubernetes wants.
---@param caller string
---@param values metadata.Values
---@return Tree
local function as_strings(caller, values)
  check.argument(caller, "the values", values, "map")
  local strings = tree.copy(values)
  for key, value in pairs(strings) do
    if math.type(value) == "integer" or type(value) == "boolean" then
      strings[key] = tostring(value)
    elseif type(value) ~= "string" and value ~= null then
      report.fail(strings, "%s: '%s' must be a string, not %s", caller, key, check.describe(value))
    end
  end
  return strings
end

---Copies labels or annotations into a map, which is made if there is something to put in it.
---@param root Tree
---@param path string That of a field spec.
---@param values Tree A null removes its key.
function metadata.apply(root, path, values)
  local is_needed = host.find(root, edits.path(path)) ~= nil
  for _, value in next, values do
    is_needed = is_needed or value ~= null
  end
  if is_needed then
    host.stamp(root, edits.path(path), values)
  end
end

---@param doc Tree
---@param path string
---@param values Tree
---@param reaches_pods boolean?
local function apply_to_resource(doc, path, values, reaches_pods)
  metadata.apply(doc, path, values)
  local template = reaches_pods and resource.pod_template(doc)
  if template then
    metadata.apply(template, path, values)
  end
end

---@type table<string, FieldSearch> By kind.
local SELECTORS = {}
for kind, paths in pairs(fields.SELECTORS) do
  local specs = {}
  for position, path in ipairs(paths) do
    specs[position] = { path = path }
  end
  SELECTORS[kind] = host.search(specs, true)
end

---@param doc Tree
---@param labels Tree
local function apply_to_selectors(doc, labels)
  for holder, key in edits.each(doc, SELECTORS[doc.kind]) do
    if trees.kind(holder[key]) == "map" and next(holder[key]) then
      host.stamp_map(holder[key], labels)
    end
  end
end

---@class k8s.LabelOptions
---@field templates? boolean Label pod templates too, which restarts their pods.
---@field selectors? boolean Label templates and selectors. A live workload's selector cannot change.

---Sets labels on every resource. A `null` value removes one.
---
---    k8s.labels(docs, { ["app.kubernetes.io/part-of"] = "shop" })
---@param docs Tree[]
---@param labels metadata.Values
---@param options? k8s.LabelOptions
---@return Tree[] docs
function metadata.labels(docs, labels, options)
  options = check.options(
    "k8s.labels",
    options,
    { templates = "boolean", selectors = "boolean", optional = "boolean" }
  )
  labels = as_strings("k8s.labels", labels)
  for _, doc in ipairs(selection.deployable("k8s.labels", docs)) do
    apply_to_resource(doc, "metadata/labels", labels, options.templates or options.selectors)
    if options.selectors and SELECTORS[doc.kind] then
      apply_to_selectors(doc, labels)
    end
  end
  return docs
end

---Sets annotations on every resource. A `null` value removes one.
---@param docs Tree[]
---@param annotations metadata.Values
---@param options? { templates?: boolean } Annotating pod templates restarts their pods.
---@return Tree[] docs
function metadata.annotations(docs, annotations, options)
  options =
    check.options("k8s.annotations", options, { templates = "boolean", optional = "boolean" })
  annotations = as_strings("k8s.annotations", annotations)
  for _, doc in ipairs(selection.deployable("k8s.annotations", docs)) do
    apply_to_resource(doc, "metadata/annotations", annotations, options.templates)
  end
  return docs
end

return metadata
