-- Label selectors as kubectl's -l takes them: `tier=web,env in (dev,test),!legacy`.

local entries = require "kustomize.entries"
local trim = require("text").trim

local label_selector = {}

---@alias label_selector.Test fun(value: string?): boolean

---@param operation string What follows the key.
---@return label_selector.Test?
local function test_for(operation)
  local word, list = operation:match "^(%a+)%s*%(([^()]*)%)$"
  local sign, operand = operation:match "^([=!<>]=?)%s*([%w._-]*)$"
  local bound = (sign == "<" or sign == ">") and math.tointeger(tonumber(operand))
  if operation == "" then
    return function(value)
      return value ~= nil
    end
  elseif bound then
    return function(value)
      local number = value and value:find "^[+-]?%d+$" and tonumber(value)
      return number and (sign == "<" and number < bound or sign == ">" and number > bound) or false
    end
  elseif word == "in" or word == "notin" or sign == "=" or sign == "==" or sign == "!=" then
    local listed, wants_listed = {}, word ~= "notin" and sign ~= "!="
    for _, item in ipairs(entries.split(list or operand, ",")) do
      listed[trim(item)] = true
    end
    return function(value)
      return (listed[value] == true) == wants_listed
    end
  end
end

---@param value string?
---@return boolean
local function is_missing(value)
  return value == nil
end

---@param text string
---@return string[] requirements Parted at the commas that are not those of a set.
local function split(text)
  if not text:find "%S" then
    return {}
  end
  local masked = text:gsub("%([^()]*%)", function(set)
    return (set:gsub(",", "\0"))
  end)
  local parts = entries.split(masked, ",")
  for position, part in ipairs(parts) do
    parts[position] = part:gsub("%z", ",")
  end
  return parts
end

---@param selector Tree
---@param field string
---@return fun(labels: any): boolean
function label_selector.compile(selector, field)
  local text, requirements = selector[field], {}
  for _, part in ipairs(split(text)) do
    local negation, key, operation = trim(part):match "^(!?)%s*([%w._/-]+)%s*(.*)$"
    local test = negation == "" and test_for(operation)
      or negation == "!" and operation == "" and is_missing
    if not test then
      entries.fail(
        selector,
        field,
        "'%s' is no selector; write it as in `tier=web,env in (dev,test),!legacy`",
        text
      )
    end
    requirements[#requirements + 1] = { key = key, test = test }
  end
  return function(labels)
    for _, requirement in ipairs(requirements) do
      local is_present = type(labels) == "table" and labels[requirement.key] ~= nil
      if not requirement.test(is_present and entries.text(labels, requirement.key) or nil) then
        return false
      end
    end
    return true
  end
end

return label_selector
