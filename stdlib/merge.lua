-- Merges and patches. Each returns a new value, which shares nothing with its inputs and keeps
-- the comments and layout of the base.

local check = require "runtime.check"
local host = require "host.merge"
local kinds = require "k8s.kinds"
local tree = require "host.tree"

local merge = {}

---By the path of a list: the ways to identify an item, best first. A way is a field or several.
---
---    keys = { ["spec.sources"] = { "ref", "name", { "repoURL", "chart", "path" } } }
---@alias merge.Keys table<string, string|(string|string[])[]>

---@class merge.DeepOptions
---@field nulls? "delete"|"keep" What a null in the overlay does. The default is to delete.
---@field lists? "replace"|"append"|"union" For lists without keys. The default is to replace.
---@field keys? merge.Keys

local DEEP_RULES = {
  nulls = { "delete", "keep" },
  lists = { "replace", "append", "union" },
  keys = "map",
}

---Merges maps at every depth; anything else in the overlay wins.
---
---    merge.deep(yaml.load "values.yaml", yaml.load "prod.yaml", { lists = "append" })
---@param base Value
---@param overlay Value An empty file, which reads as `null`, changes nothing.
---@param options? merge.DeepOptions
---@return any
function merge.deep(base, overlay, options)
  options = check.options("merge.deep", options, DEEP_RULES)
  base = tree.copy(base)
  if overlay == null then
    return base
  end
  local keys = options.lists and options.keys
    or not options.lists and kinds.list_keys(base, options.keys)
  return host.deep(base, overlay, options.nulls == "keep", options.lists, keys or nil)
end

---@class merge.StrategicOptions
---@field keys? merge.Keys
---@field crd? Tree The base's CustomResourceDefinition, if this run has not loaded it.

---Patches as `kubectl patch` does, with every directive. The lists of a custom resource merge by
---the keys in its CRD, or by `keys`.
---
---    merge.strategic(deployment, { spec = { template = { spec = {
---      containers = { { name = "app", image = "example.com/web:1.5.0" } },
---    } } } })
---@param base Tree
---@param patch Tree
---@param options? merge.StrategicOptions
---@return Tree
function merge.strategic(base, patch, options)
  options = check.options("merge.strategic", options, { keys = "map", crd = "map" })
  check.argument("merge.strategic", "the base", base, "table")
  check.argument("merge.strategic", "the patch", patch, "table")
  if options.crd then
    kinds.learn(options.crd)
  end
  return host.strategic(
    tree.copy(base),
    patch,
    kinds.schema(base),
    kinds.list_keys(base, options.keys)
  )
end

---A JSON merge patch (RFC 7386).
---@param base Value
---@param patch Value
---@return any
function merge.json_merge(base, patch)
  return host.deep(tree.copy(base), patch)
end

---A JSON patch (RFC 6902). Its pointers count from 0.
---
---    merge.json_patch(doc, { { op = "remove", path = "/spec/ports/0" } })
---@param base Value
---@param operations Tree
---@return any
function merge.json_patch(base, operations)
  return host.json_patch(tree.copy(base), operations)
end

return merge
