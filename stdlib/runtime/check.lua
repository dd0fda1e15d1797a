-- Checks of the arguments that recipes pass.

local host = require "host.tree"
local lists = require "runtime.lists"
local report = require "runtime.report"

local check = {}

local EMPTY_LIST = { __list = true }

---Marks an array that is returned to a recipe, so that it is data of the type list even if empty.
---@generic T: table
---@param array T
---@return T
function check.as_list(array)
  return array[1] == nil and setmetatable(array, EMPTY_LIST) or array
end

---The type of a value as data. An empty plain table counts as a map.
---@param value any
---@return string
function check.type_of(value)
  local name = type(value)
  if name == "table" then
    return host.kind(value)
      or ((rawget(value, 1) ~= nil or getmetatable(value) == EMPTY_LIST) and "list" or "map")
  end
  return value == null and "null" or math.type(value) or name
end

---@param value any
---@param name string Such as `__docs`, which marks a pipeline.
---@return any
function check.metamethod(value, name)
  local metatable = getmetatable(value) -- With __metatable, this may be anything.
  return type(metatable) == "table" and metatable[name] or nil
end

---@param name string
---@return string
function check.with_article(name)
  if name == "nil" or name == "null" then
    return name
  end
  return (name:find "^[aeiou]" and "an " or "a ") .. name
end

---@param value any
---@return string
function check.describe(value)
  return check.with_article(check.type_of(value))
end

---@param value any
---@param wanted string A name that `type` or `type_of` gives.
---@return boolean
function check.is(value, wanted)
  if type(value) == wanted or check.type_of(value) == wanted then
    return true
  elseif wanted == "integer" then
    return math.type(value) == "float" and math.tointeger(value) ~= nil
  end
  return wanted == "list" and type(value) == "table" and next(value) == nil
end

---@param wanted string As for `is`.
---@return string
function check.describe_wanted(wanted)
  return wanted == "table" and "a map or a list" or check.with_article(wanted)
end

---@param caller string
---@param what string Such as "the path".
---@param value any
---@param wanted string
function check.argument(caller, what, value, wanted)
  if not check.is(value, wanted) then
    local phrase = check.describe_wanted(wanted)
    report.fail(nil, "%s: %s must be %s, not %s", caller, what, phrase, check.describe(value))
  end
end

---By option: its type, or a list of the words it may be.
---@alias check.Rules table<string, string|string[]>

---@param caller string
---@param name string
---@param value any
---@param words string[]
local function check_word(caller, name, value, words)
  if not lists.has(words, value) then
    local given = tostring(value)
    report.fail(nil, "%s: %s cannot be '%s'%s", caller, name, given, report.choices(given, words))
  end
end

---Refuses unknown options and wrong types.
---@generic T: table
---@param caller string
---@param options T?
---@param rules check.Rules
---@param noun? string What an option is called in messages.
---@return T
function check.options(caller, options, rules, noun)
  if options == nil then
    return {}
  end
  noun = noun or "option"
  check.argument(caller, ("the table of %ss"):format(noun), options, "map")
  for name, value in pairs(options) do
    local rule = rules[name]
    if rule == nil then
      local hint = report.choices(tostring(name), report.keys(rules))
      report.fail(nil, "%s has no %s '%s'%s", caller, noun, name, hint)
    elseif type(rule) == "table" then
      check_word(caller, name, value, rule)
    elseif rule ~= "any" then
      check.argument(caller, name, value, rule)
    end
  end
  return options
end

---@class EditOptions
---@field optional? boolean Matching nothing is no error.

local EDIT_RULES = { optional = "boolean" }

---@param caller string
---@param options EditOptions?
---@return boolean
function check.optional(caller, options)
  return options ~= nil and check.options(caller, options, EDIT_RULES).optional == true
end

return check
