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

---Whether the values come from where there are only strings, as an Application's parameters do.
local are_text = false

---@class params
---@field [string] any
local methods = {}

---@type params
local params = {}

---@param declaration params.Declaration
---@return string? wanted A name that `check.is` takes.
local function type_wanted(declaration)
  local default = declaration.default
  if declaration.type or default == nil or default == null then
    return declaration.type
  end
  local name = check.type_of(default)
  local is_either = name == "map" and next(default --[[@as table]]) == nil
  return is_either and "table" or name == "float" and "number" or name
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

---A string is read as JSON if that gives the type that is wanted. In a list or a map, the default's
---entries say what is wanted.
---@param value any Edited in place.
---@param wanted string
---@param default any
---@return any
local function from_text(value, wanted, default)
  if type(value) == "string" and wanted ~= "string" then
    local is_json, stream = report.try(require("host.syntax").read_json, value, "(a parameter)")
    if is_json and #stream == 1 and check.is(stream[1], wanted) then
      return stream[1]
    end
  elseif type(value) == "table" and type(default) == "table" then
    for key, entry in pairs(value) do
      local model = default[math.type(key) and 1 or key]
      value[key] = from_text(entry, type_wanted { default = model } or "string", model)
    end
  end
  return value
end

---Where every value is a string, saying that one is a string would not tell what is wrong with it.
---@param value any
---@return string
local function describe(value)
  local is_text = are_text and type(value) == "string"
  return is_text and ("'%s'"):format(value) or check.describe(value)
end

---@param name string
---@param declaration params.Declaration
local function apply(name, declaration)
  local about = declaration.help and (" (%s)"):format(declaration.help) or ""
  if values[name] == nil or values[name] == null then
    if declaration.required then
      local remedy = are_text and "add it to the parameters"
        or ("give it with --set %s=..."):format(name)
      report.fail(nil, "the parameter '%s'%s is required; %s", name, about, remedy)
    end
    values[name] = declaration.default
    return
  end

  local wanted = type_wanted(declaration)
  if wanted then
    local origin = host.origin(table.unpack(report.entry(values, name)))
    local value = converted(values[name], wanted, origin ~= nil and origin.line == 0)
    if are_text then
      value = from_text(value, wanted, declaration.default)
    end
    if not check.is(value, wanted) then
      report.fail(
        origin,
        "the parameter '%s'%s must be %s, not %s",
        name,
        about,
        check.describe_wanted(wanted),
        describe(value)
      )
    end
    values[name] = value
  end
  if check.is(declaration.default, "map") and check.is(values[name], "map") then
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
      fail_undeclared(report.entry(values, name), name)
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
---@param new_are_text boolean?
---@return Tree values Those that it stood for.
---@return table<string, params.Declaration>? declared
---@return boolean are_text
local function exchange(new_values, new_declared, new_are_text)
  local old_values, old_declared, were_text = values, declared, are_text
  values, declared, are_text = new_values, new_declared, new_are_text or false
  local metatable = getmetatable(facade(setmetatable(params, nil), values))
  metatable.__index, metatable.__exchange = read, exchange
  return old_values, old_declared, were_text
end

exchange(values, nil)

return params
