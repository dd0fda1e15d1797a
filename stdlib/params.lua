-- The inputs from --values, --set and --set-string. `params` reads and iterates like a tree.

local check = require "runtime.check"
local facade = require "runtime.facade"
local host = require "host.tree"
local report = require "runtime.report"

---@class params.Declaration
---@field type? "string"|"integer"|"number"|"boolean"|"list"|"map" By default, that of `default`.
---@field default? Value
---@field required? boolean
---@field help? string

local RULES = {
  type = { "string", "integer", "number", "boolean", "list", "map" },
  default = "any",
  required = "boolean",
  help = "string",
}

local values = host.copy {}

---@type table<string, params.Declaration>?
local declared

---@class params
---@field [string] any
local methods = {}

---@type params
local params = {}

---@param name string
---@return string
local function path_of(name)
  return ('["%s"]'):format(name:gsub('[\\"]', "\\%0"))
end

---A flag's text is typed before anyone knows what it is for, so it may need typing again.
---@param value any
---@param wanted string
---@param from_flag boolean
---@return any
local function converted(value, wanted, from_flag)
  if from_flag and wanted == "string" and type(value) ~= "table" then
    return tostring(value)
  elseif from_flag and wanted == "number" and type(value) == "string" then
    return not value:find "[^%d.eE+-]" and tonumber(value) or value
  end
  return value
end

---@param name string
---@param declaration params.Declaration
local function apply(name, declaration)
  local about = declaration.help and (" (%s)"):format(declaration.help) or ""
  if values[name] == nil or values[name] == null then
    if declaration.required then
      report.fail(
        nil,
        "the parameter '%s'%s is required; give it with --set %s=...",
        name,
        about,
        name
      )
    end
    values[name] = declaration.default
    return
  end

  local default_type = declaration.default ~= nil and check.type_of(declaration.default)
  local is_either = default_type == "map" and next(declaration.default --[[@as table]]) == nil
  local wanted = declaration.type
    or is_either and "table"
    or default_type == "float" and "number"
    or default_type
  if wanted and wanted ~= "null" then
    local origin = host.origin(values, path_of(name))
    local value = converted(values[name], wanted, origin ~= nil and origin.line == 0)
    if not check.is(value, wanted) then
      report.fail(
        origin,
        "the parameter '%s'%s must be %s, not %s",
        name,
        about,
        check.with_article(wanted),
        check.describe(value)
      )
    end
    values[name] = value
  end
  if default_type == "map" and check.is(values[name], "map") then
    values[name] = require("merge").deep(declaration.default, values[name])
  end
end

---@param where Where?
---@param name any
local function fail_undeclared(where, name)
  local hint = report.choices(tostring(name), report.keys(declared or {}))
  report.fail(where, "the recipe declares no parameter '%s'%s", name, hint)
end

---Gives the parameters their types, defaults and help. Any other is then an error.
---
---    params.declare {
---      replicas = { default = 1, help = "pods in each Deployment" },
---      tag = { type = "string", required = true },
---    }
---@param declarations table<string, params.Declaration>
---@return params
function methods.declare(declarations)
  check.argument("params.declare", "the declarations", declarations, "map")
  declared = declared or {}
  for name, declaration in pairs(declarations) do
    declared[name] = check.options("params.declare: " .. name, declaration, RULES)
  end
  for name in pairs(values) do
    if not declared[name] then
      fail_undeclared({ values, path_of(name) }, name)
    end
  end
  for name, declaration in pairs(declarations) do
    apply(name, declaration)
  end
  return params
end

---@param _ params
---@param name any
---@return any
local function read(_, name)
  if methods[name] then
    return methods[name]
  elseif declared and not declared[name] and values[name] == nil and type(name) == "string" then
    fail_undeclared(nil, name)
  end
  return values[name]
end

---Makes `params` stand for other values. It is `__exchange` in the metatable.
---@param new_values Tree
---@param new_declared table<string, params.Declaration>?
---@return Tree values Those that it stood for.
---@return table<string, params.Declaration>? declared
local function exchange(new_values, new_declared)
  local old_values, old_declared = values, declared
  values, declared = new_values, new_declared
  local metatable = getmetatable(facade(setmetatable(params, nil), values))
  metatable.__index, metatable.__exchange = read, exchange
  return old_values, old_declared
end

exchange(values, nil)

return params
