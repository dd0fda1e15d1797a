-- Helm parameters from a map. Argo CD expands `$` variables in each, and passes it to --set.

local check = require "runtime.check"
local host = require "host.tree"
local report = require "runtime.report"
local syntax = require "host.syntax"

local parameters = {}

---@param text string
---@return string
local function escape_commas(text)
  return (text:gsub("[\\,]", "\\%0"))
end

---@param text string
---@return string
local function escape_for_helm(text)
  return (escape_commas(text):gsub("^{", "\\{"))
end

---@param text string
---@return string
local function escape_variables(text)
  return (text:gsub("%$", "$$"))
end

---@param key string
---@return string
local function escape_key(key)
  return (key:gsub("[\\.,=[]", "\\%0"))
end

---The value of a parameter that reaches the chart as `text`.
---@param text string
---@return string
local function escape_value(text)
  return escape_variables(escape_for_helm(text))
end

---Each way in which a text can be spelt in a parameter's name or value, alone or within other text.
---@param text string
---@return string[]
function parameters.spellings(text)
  local whole, within = escape_for_helm(text), escape_commas(text)
  return { whole, within, escape_variables(whole), escape_variables(within), escape_key(text) }
end

---@param escaped string
---@return boolean
local function is_retyped(escaped)
  local values = host.copy {}
  host.set_flag(values, "value=" .. escaped, false)
  return type(values.value) ~= "string"
end

---@class argo.Parameter
---@field name string
---@field value string
---@field forceString? boolean

---@class parameters.Walk
---@field escape fun(text: string): string
---@field list Tree

---@param walk parameters.Walk
---@param holder Tree
---@param name string
---@param value any
local function add_scalar(walk, holder, name, value)
  local is_string = type(value) == "string"
  local text = is_string and walk.escape(value) or syntax.write_json(value)
  if math.type(value) == "float" then
    report.warn(holder, "Helm reads the parameter %s as a string; argo.values keeps a float", name)
  end
  table.insert(walk.list, { name = name, value = text })
  walk.list[#walk.list].forceString = is_string and is_retyped(text) or nil
end

---@param walk parameters.Walk
---@param holder Tree
---@param prefix string?
local function add_entries(walk, holder, prefix)
  local is_list = host.kind(holder) == "list"
  if prefix and next(holder) == nil then
    local kind = host.kind(holder)
    report.fail(holder, "no parameter can make %s an empty %s; use argo.values", prefix, kind)
  end
  for key, value in pairs(holder) do
    if key == "" then
      report.fail(holder, "no parameter can name an empty key; use argo.values")
    end
    local name = is_list and ("%s[%d]"):format(prefix, key - 1)
      or (prefix and prefix .. "." or "") .. escape_key(key)
    if type(value) == "table" then
      add_entries(walk, value, name)
    else
      add_scalar(walk, holder, name, value)
    end
  end
end

---@class argo.ParametersOptions
---@field variables? boolean Leave `$` as it is, so that Argo CD expands `$ARGOCD_APP_NAME`.

---The `helm.parameters` that give a chart exactly these values.
---
---    source.helm.parameters = argo.parameters { podAnnotations = { ["example.com/tier"] = "1" } }
---@param map Tree
---@param options? argo.ParametersOptions
---@return argo.Parameter[]
function parameters.flatten(map, options)
  check.argument("argo.parameters", "the values", map, "map")
  options = check.options("argo.parameters", options, { variables = "boolean" })
  local walk =
    { escape = options.variables and escape_for_helm or escape_value, list = host.list() }
  add_entries(walk, host.copy(map))
  return walk.list
end

return parameters
