-- Splits Lua into tokens, even where it is unfinished.

---@class repl.Token
---@field kind "name"|"number"|"string"|"comment"|"symbol" A keyword is a symbol.
---@field text string
---@field start integer
---@field is_open boolean? A string or a comment that the code ends in.

local tokens = {}

---@type table<string, true>
local KEYWORDS = {}
for word in
  ([[and break do else elseif end false for function goto if in local nil not or repeat
  return then true until while]]):gmatch "%a+"
do
  KEYWORDS[word] = true
end

---@param text any
---@return boolean
function tokens.is_name(text)
  return type(text) == "string" and text:find "^[%a_][%w_]*$" ~= nil and not KEYWORDS[text]
end

---@param code string
---@param start integer At the opening quote.
---@return integer? last
local function end_of_quoted(code, start)
  local quote = code:sub(start, start)
  local position = code:find("[\\" .. quote .. "]", start + 1)
  while position and code:sub(position, position) ~= quote do
    position = code:find("[\\" .. quote .. "]", position + 2)
  end
  return position
end

---@param code string
---@param start integer
---@return string kind
---@return integer? last Nil if the token does not end.
local function scan(code, start)
  local dashes, level = code:match("^(%-?%-?)%[(=*)%[", start)
  if level and dashes ~= "-" then
    local _, last = code:find("]" .. level .. "]", start, true)
    return dashes == "" and "string" or "comment", last
  elseif code:find("^%-%-", start) then
    return "comment", (code:find("\n", start, true))
  elseif code:find("^[\"']", start) then
    return "string", end_of_quoted(code, start)
  end
  local word, number = code:match("^[%a_][%w_]*", start), code:match("^%.?%d[%w.]*", start)
  if word then
    return KEYWORDS[word] and "symbol" or "name", start + #word - 1
  elseif number then
    return "number", start + #number - 1
  end
  local long_symbol = code:match("^%.%.+", start) or code:match("^[=~<>]=", start)
  return "symbol", long_symbol and start + #long_symbol - 1 or start
end

---@param code string
---@return repl.Token[] tokens Without the comments that end.
function tokens.of(code)
  local found, start = {}, code:find "%S"
  while start do
    local kind, last = scan(code, start)
    if kind ~= "comment" or not last then
      table.insert(
        found,
        { kind = kind, text = code:sub(start, last), start = start, is_open = not last }
      )
    end
    start = last and code:find("%S", last + 1)
  end
  return found
end

return tokens
