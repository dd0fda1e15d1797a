-- Reads LuaCATS comments.

local annotations = {}

---A parameter, a result, a field, or one choice of an alias.
---@class api.Slot
---@field name string With its `?`, if it is optional. Empty for a result without a name.
---@field type string
---@field text string

---@class api.Comment
---@field prose string[] Lines of Markdown.
---@field generics string?
---@field params api.Slot[]
---@field returns api.Slot[]
---@field fields api.Slot[]
---@field choices api.Slot[]
---@field class string?
---@field parent string?
---@field alias string?
---@field type string? Of a value, or what an alias stands for.
---@field overload string? The `fun(...)` of a table that can be called.
---@field code string The line that follows.

local NESTING =
  { ["("] = 1, ["{"] = 1, ["["] = 1, ["<"] = 1, [")"] = -1, ["}"] = -1, ["]"] = -1, [">"] = -1 }

---Splits a text at the first separator that is outside brackets and quotes.
---@param text string
---@param separator string A pattern, which is tried at each position.
---@return string before
---@return string after
local function split_outside(text, separator)
  local depth, is_quoted = 0, false
  for position, character in text:gmatch "()(.)" do
    is_quoted = is_quoted ~= (character == '"')
    depth = depth + (not is_quoted and NESTING[character] or 0)
    local _, last = text:find("^" .. separator, position --[[@as integer]])
    if last and depth == 0 and not is_quoted then
      return text:sub(1, position --[[@as integer]]), text:sub(last + 1)
    end
  end
  return text, ""
end

---@param name string
---@param rest string A type, and perhaps a description.
---@return api.Slot
local function slot(name, rest)
  local type, text = split_outside(rest, "[^:,] +")
  return { name = name, type = type, text = (text:gsub("^# ", "")) }
end

---@param rest string
---@return api.Slot
local function named_slot(rest)
  return slot(rest:match "^(%S+) *(.*)")
end

---@type table<string, fun(comment: api.Comment, rest: string)>
local TAGS = {}

function TAGS.param(comment, rest)
  table.insert(comment.params, named_slot(rest))
end

function TAGS.field(comment, rest)
  comment.fields[#comment.fields + 1] = not rest:find "^private " and named_slot(rest) or nil
end

TAGS["return"] = function(comment, rest)
  local result = slot("", rest)
  if result.text:find "^%l" then
    result.name, result.text = result.text:match "^(%S+) *(.*)"
  end
  table.insert(comment.returns, result)
end

function TAGS.class(comment, rest)
  comment.class, comment.parent = rest:match "^[%w_.]+", rest:match ": *([%w_.]+)"
end

function TAGS.alias(comment, rest)
  local alias = named_slot(rest)
  comment.alias, comment.type = alias.name, alias.type
end

function TAGS.type(comment, rest)
  comment.type = slot("", rest).type
end

function TAGS.generic(comment, rest)
  comment.generics = rest
end

function TAGS.overload(comment, rest)
  comment.overload = rest
end

---@param code string
---@return api.Comment
function annotations.empty(code)
  return { prose = {}, params = {}, returns = {}, fields = {}, choices = {}, code = code }
end

---@param comment api.Comment
---@param line string Without its dashes.
local function add_line(comment, line)
  local tag, rest = line:match "^@(%a+) *(.*)"
  if TAGS[tag] then
    TAGS[tag](comment, rest)
  elseif comment.alias and line:find "^| " then
    table.insert(comment.choices, slot("", line:sub(3)))
  elseif not tag then
    table.insert(comment.prose, line)
  end
end

---Each run of `---` lines, and an empty comment for each other line that follows none.
---@param source string
---@return api.Comment[]
function annotations.read(source)
  local comments, current = {}, annotations.empty ""
  for line in source:gmatch "([^\n]*)\n" do
    local content = line:match "^ *%-%-%-(.*)"
    if content then
      add_line(current, content)
    else
      current.code = line
      table.insert(comments, current)
      current = annotations.empty ""
    end
  end
  table.insert(comments, current)
  return comments
end

---The comment that a function would have, from its type.
---@param type string Such as `fun(text: string): string`.
---@param prose string[]
---@return api.Comment
function annotations.of_function_type(type, prose)
  local comment = annotations.empty ""
  local list, result = type:match "^fun(%b()):? *(.*)"
  local rest = list:sub(2, -2)
  while rest ~= "" do
    local parameter
    parameter, rest = split_outside(rest, "., ")
    table.insert(comment.params, slot(parameter:match "^([^:]+):? *(.*)"))
  end
  comment.prose, comment.overload = prose, type
  comment.returns[1] = result ~= "" and slot("", result) or nil
  return comment
end

return annotations
