-- Applies patches to the resources of a list.

local check = require "runtime.check"
local deletions = require "runtime.deletions"
local host = require "host.merge"
local kinds = require "k8s.kinds"
local links = require "k8s.links"
local lists = require "runtime.lists"
local losses = require "k8s.losses"
local report = require "runtime.report"
local resource = require "k8s.resource"
local selection = require "k8s.selection"
local selectors = require "k8s.selectors"
local tree = require "tree"

local patches = {}

---@class k8s.PatchOptions: EditOptions
---@field keys? merge.Keys

local RULES = { optional = "boolean", keys = "map" }

---@param doc Tree
---@param patch Tree
---@param options k8s.PatchOptions
---@param deleted table<Tree, true> Gains `doc` if the patch deletes it.
local function merge_into(doc, patch, options, deleted)
  if patch["$patch"] == "delete" then
    deleted[doc] = true
    deletions.note(doc, patch, "$patch")
  else
    host.strategic(doc, patch, kinds.schema(doc), kinds.list_keys(doc, options.keys))
  end
end

---@param docs Tree[]
---@param deleted table<Tree, true>
---@return Tree[] docs
local function remove_deleted(docs, deleted)
  selection.remove(docs, function(doc)
    return deleted[doc]
  end)
  return docs
end

---@param index index.Index
---@param override Tree
---@return Tree[]
local function targets_of(index, override)
  local name = resource.name(override) --[[@as string]]
  local namespace = resource.namespace(override)
  return lists.filter(index:seen_from(namespace, override.kind, name), function(doc)
    -- An earlier override may have given it a namespace since it was indexed.
    local is_in_sight = not namespace or (resource.namespace(doc) or namespace) == namespace
    return is_in_sight
      and (not override.apiVersion or kinds.group_of(doc) == kinds.group_of(override))
  end)
end

---@param resources Tree[]
---@param override Tree
local function fail_unmatched(resources, override)
  local selector = {
    kind = override.kind,
    name = resource.name(override),
    namespace = resource.namespace(override),
  }
  selector.apiVersion = type(override.apiVersion) == "string" and override.apiVersion or nil
  report.fail(
    { override, "metadata.name" },
    "the override of %s matches no resource%s",
    resource.describe(override),
    selectors.explain_miss(resources, selector)
  )
end

---@param overrides Tree|Tree[]
---@return Tree[] copies
local function check_overrides(overrides)
  check.argument("k8s.override", "the overrides", overrides, "table")
  local copies = tree.copy(check.is(overrides, "list") and overrides or { overrides })
  local found = selection.find(copies, {})
  for position, override in ipairs(copies) do
    if tree.type(override) ~= "map" then
      report.fail(
        { copies, ("[%d]"):format(position) },
        "an override must be a map, not %s",
        check.describe(override)
      )
    end
  end
  for _, override in ipairs(found) do
    if type(override.kind) ~= "string" or not resource.name(override) then
      report.fail(
        override,
        "an override names its target by kind and metadata.name; for others use k8s.patch"
      )
    end
  end
  return found
end

---Merges each override into the resource of the same kind and name, and namespace where both state
---one. `$patch: delete` at the top of an override removes the resource.
---
---    k8s.override(docs, yaml.load_all "overrides/")
---@param docs Tree[]
---@param overrides Tree|Tree[]
---@param options? k8s.PatchOptions
---@return Tree[] docs
function patches.override(docs, overrides, options)
  options = check.options("k8s.override", options, RULES)
  local resources = selection.editable("k8s.override", docs)
  local index, deleted = links.index(resources), {}
  for _, override in ipairs(check_overrides(overrides)) do
    local targets = targets_of(index, override)
    local doc = targets[1]
    if #targets > 1 then
      report.fail(
        override,
        "this override matches %s; state its namespace",
        selection.describe(targets)
      )
    elseif doc then
      local before = tree.copy(doc)
      -- An override's apiVersion helps to name its target, and converts nothing.
      override.apiVersion = doc.apiVersion
      merge_into(doc, override, options, deleted)
      losses.warn(before, doc)
    elseif not options.optional then
      fail_unmatched(resources, override)
    end
  end
  return remove_deleted(docs, deleted)
end

---@param doc Tree
---@param operations Tree
local function apply_operations(doc, operations)
  local result = host.json_patch(doc, operations)
  if result ~= doc then
    check.argument("k8s.patch", "the patched resource", result, "map")
    selection.replace(doc, result)
  end
end

---Applies a strategic merge patch, or a list of RFC 6902 operations, to every resource that matches.
---
---    k8s.patch(docs, { kind = "Deployment" }, { spec = { revisionHistoryLimit = 3 } })
---@param docs Tree[]
---@param selector k8s.Selector
---@param patch Tree Its own apiVersion, kind and name are ignored if it has all three.
---@param options? k8s.PatchOptions
---@return Tree[] docs
function patches.patch(docs, selector, patch, options)
  options = check.options("k8s.patch", options, RULES)
  local found = selectors.required(
    "k8s.patch",
    selection.editable("k8s.patch", docs),
    selector,
    options.optional
  )
  check.argument("k8s.patch", "the patch", patch, "table")
  patch = tree.copy(patch)
  if type(patch.op) == "string" and type(patch.path) == "string" then
    report.fail(
      patch,
      "k8s.patch takes a list of operations; put this one in braces: { { op = ... } }"
    )
  end
  -- A patch file written for kustomize names some resource, which must not rename every match.
  local names_itself = patch.apiVersion and patch.kind and resource.name(patch)
  local deleted = {}
  for _, doc in ipairs(found) do
    if names_itself then
      patch.apiVersion, patch.kind, patch.metadata.name =
        doc.apiVersion, doc.kind, resource.name(doc)
    end
    if tree.type(patch) == "list" then
      apply_operations(doc, patch)
    else
      merge_into(doc, patch, options, deleted)
    end
  end
  return remove_deleted(docs, deleted)
end

return patches
