-- Paths, copies and comparisons.
--
-- A path reads like the Lua expression and counts from 1: `spec.containers[1].image`,
-- `spec.containers[name=app].env`, `metadata.annotations["a.b/c"]`, `spec.sources[*].helm`.

local check = require "runtime.check"
local host = require "host.tree"
local report = require "runtime.report"

local tree = {}

---Checks a root and a path, and returns the functions that can follow one through the other.
---@param caller string
---@param root any
---@param path any
---@return table
local function walker_for(caller, root, path)
  if type(path) == "string" and host.kind(root) then
    return host
  end
  check.argument(caller, "the first argument", root, "table")
  check.argument(caller, "the path", path, "string")
  return (require "runtime.plain")
end

---The value at a path, or `default` if it is missing or null.
---
---    tree.get(doc, "spec.replicas", 1)
---@param root Tree
---@param path string
---@param default? any
---@return any
function tree.get(root, path, default)
  local value = walker_for("tree.get", root, path).get(root, path)
  if value == nil or value == null then
    return default
  end
  return value
end

---Every value that a path matches, in document order.
---
---    tree.select(doc, "spec.containers[*].image")
---@param root Tree
---@param path string
---@return any[]
function tree.select(root, path)
  return check.as_list(walker_for("tree.select", root, path).select(root, path))
end

---Stores a copy of `value` at every match, and adds the maps that are missing on the way.
---
---    tree.set(doc, "spec.containers[name=app].image", "example.com/web:1.5.0")
---@param root Tree
---@param path string
---@param value Value? Nil deletes, as in an assignment.
---@param options? EditOptions
function tree.set(root, path, value, options)
  local walker = walker_for("tree.set", root, path)
  local optional = check.optional("tree.set", options)
  if value == nil then
    walker.delete(root, path, optional)
  else
    walker.set(root, path, value, optional)
  end
end

---Removes every match, with its comments.
---@param root Tree
---@param path string
---@param options? EditOptions
function tree.delete(root, path, options)
  walker_for("tree.delete", root, path).delete(root, path, check.optional("tree.delete", options))
end

---The live map or list at a path. An empty one is added if it is missing or null.
---
---    tree.ensure(doc, "metadata.labels").team = "web"
---@param root Tree
---@param path string
---@return Tree
function tree.ensure(root, path)
  return walker_for("tree.ensure", root, path).ensure(root, path)
end

---A deep copy, with the same comments and origins. A plain table becomes a tree.
---@generic T
---@param value T
---@return T
function tree.copy(value)
  return host.copy(value)
end

---Whether two values are the same data. The order of keys makes no difference.
---@param a Value?
---@param b Value?
---@return boolean
function tree.equal(a, b)
  return host.equal(a, b)
end

---@class tree.Change
---@field path string
---@field old any Nil if it was added.
---@field new any Nil if it was removed.

---The differences between two values. Maps compare by key, and lists by position.
---@param a Value?
---@param b Value?
---@return tree.Change[]
function tree.diff(a, b)
  return check.as_list(host.diff(a, b))
end

---What a value is as data.
---@param value any
---@return "map"|"list"|"null"|"string"|"number"|"boolean"|"nil"|string
function tree.type(value)
  return type(value) == "number" and "number" or check.type_of(value)
end

---A list of the arguments. Without any it is `[]`, where a bare `{}` would be a map.
---@param ... Value
---@return Tree
function tree.list(...)
  return host.list(...)
end

---Where a value was written: in a file, or on the line of the recipe that made it.
---@param root Tree
---@param path? string
---@return Position? position Nil if the path matches nothing.
function tree.origin(root, path)
  path = path or ""
  return host.origin(
    walker_for("tree.origin", root, path) == host and root or host.copy(root),
    path
  )
end

---Edits YAML or JSON that is held in a string, and keeps its comments and layout.
---
---    tree.embedded(config_map, 'data["config.yaml"]', function(config)
---      config.log.level = "warn"
---    end)
---@param root Tree
---@param path string
---@param edit fun(doc: any): any Edits its argument, or returns a new value.
---@param options? EditOptions
function tree.embedded(root, path, edit, options)
  local searched = walker_for("tree.embedded", root, path) == host and root or host.copy(root)
  check.argument("tree.embedded", "the edit", edit, "function")
  for _, exact in ipairs(host.paths(searched, path, check.optional("tree.embedded", options))) do
    local text = host.get(searched, exact)
    if text == nil or text == null then
      text = ""
    elseif type(text) ~= "string" then
      report.fail(
        { searched, exact },
        "%s is %s, not a string of YAML or JSON; edit it directly",
        exact,
        check.describe(text)
      )
    end
    local edited = require("runtime.embedded").edit(text, { searched, exact }, edit)
    if edited ~= text then
      tree.set(root, exact, edited)
    end
  end
end

return tree
