-- The keys in a text of YAML or JSON, and which of them stand side by side. It goes by lines and
-- indentation, since the text may be a template, or broken, and no reader would take it.

local outline = {}

---@class outline.Map
---@field column integer
---@field parent outline.Key? The key on the line above, whose value it is.

---@class outline.Key
---@field name string
---@field map outline.Map
---@field column integer
---@field value string How its value starts: what stands between quotes, or else the first word.
---@field value_start integer? Nil if that is on a later line.

---@class outline.Line
---@field text string
---@field indentation integer The column of its first character.
---@field margin string Its indentation, and the dashes and brackets that open it.
---@field is_aside boolean A comment or a template's action, which may stand at any column.
---@field keys outline.Key[]

local KEY = "()%f[%w_.-]([%w_.-]+)[\"']?[ \t]*[:=][ \t]*()"

---@param text string
---@return string
local function first_value(text)
  local _, quoted = text:match "^([\"'])(.-)%1%f[%s,}%]\0]"
  return quoted or text:match "^[^%s,}]*"
end

---Whether it starts an entry of a map, and is no scalar that merely holds a colon.
---@param text string
---@return boolean
local function is_entry(text)
  return (text:find "^([\"']).-%1 *:%f[%s\0]" or text:find "^[^\"'][^#]*:%f[%s\0]") ~= nil
end

---@param line outline.Line
---@param map outline.Map That of its first key. Each brace starts another.
local function read_keys(line, map)
  local text, keys, after = line.text, line.keys, #line.margin + 1
  for start, name, value_start in text:gmatch(KEY) do
    ---@cast start +integer, -string
    ---@cast value_start +integer, -string
    local previous, between = keys[#keys], text:sub(after, start - 1)
    local column = not previous and not between:find "%s" and #line.margin + 1 or start
    if previous then
      -- No value is read past the next colon, or a long line would take quadratic time.
      previous.value = first_value(text:sub(after, value_start - 1))
    end
    map = between:find "{%s*[\"']?[%w./-]*$" and { column = column } or map
    keys[#keys + 1] =
      { name = name, map = map, column = column, value = "", value_start = value_start }
    after = value_start
  end
  if keys[1] then
    keys[#keys].value = first_value(text:sub(after))
  end
end

---@param open outline.Map[] Those that the line may go on with, the outermost first. Edited in place.
---@param line outline.Line
---@param parent outline.Key?
---@return outline.Map
local function map_of(open, line, parent)
  local column, is_item = #line.margin + 1, line.margin:find "%S"
  while open[1] and open[#open].column >= (is_item and column or column + 1) do
    open[#open] = nil
  end
  if not open[1] or open[#open].column < column then
    open[#open + 1] = { column = column, parent = parent }
  end
  return open[#open]
end

---Whether a line goes on with the value of a key. A list may stand at the column of its key.
---@param line outline.Line
---@param key outline.Key
---@return boolean
function outline.is_below(line, key)
  return line.indentation > key.column
    or line.indentation == key.column and line.text:find("^%-%s", key.column) ~= nil
end

---@param text string Not blank.
---@return outline.Line
local function new_line(text)
  local indentation = text:find "%S" --[[@as integer]]
  return {
    text = text,
    indentation = indentation,
    margin = text:match "^[%s{[-]*",
    is_aside = (text:find("^#", indentation) or text:find("^{{", indentation)) ~= nil,
    keys = {},
  }
end

---@param line outline.Line
---@return outline.Key? key Its last, if nothing follows that.
local function bare_key(line)
  local key = line.keys[#line.keys]
  return key and not line.text:find("%S", key.value_start) and key or nil
end

---@param line outline.Line
---@return integer? column If it has keys between braces: what the lines that go on with them lie past.
local function flow_column(line)
  local keys, margin = line.keys, line.margin
  if keys[1] and margin:find "{" then
    return margin:match "^.*%-()" or line.indentation
  end
  return keys[1] and keys[1].map ~= keys[#keys].map and #margin + 1 or nil
end

---@class outline.State
---@field open outline.Map[]
---@field bare outline.Key? One that ended the line before.
---@field latest outline.Key?
---@field flow integer? The column of the braces that the line before may have left open.

---@param state outline.State
---@param line outline.Line No aside.
local function read_line(state, line)
  local bare, text = state.bare, line.text
  local is_wrapped = state.flow and line.indentation > state.flow
  local parent = bare and outline.is_below(line, bare) and bare or nil
  local content = parent and (text:match "^%s*%-%s+(.*)" or text:sub(line.indentation))
  if parent and content and (is_wrapped or not is_entry(content)) then
    parent.value, parent.value_start = first_value(content), nil
  end

  local keeps_map = is_wrapped and not line.margin:find "{"
  read_keys(line, keeps_map and state.latest.map or map_of(state.open, line, parent))
  state.flow = is_wrapped and state.flow or flow_column(line)
  -- Between braces, a value may go on to the left of its key.
  for _, key in ipairs(line.keys) do
    key.column, state.latest = state.flow or key.column, key
  end
  state.bare = bare_key(line)
end

---@param text string
---@return outline.Line[] lines Those that are not blank.
function outline.of(text)
  local lines, state = {}, { open = {} }
  for each in text:gmatch "[^\n]+" do
    local line = each:find "%S" and new_line(each)
    if line and line.is_aside then
      read_keys(line, { column = line.indentation })
    elseif line then
      read_line(state, line)
    end
    lines[#lines + 1] = line or nil
  end
  return lines
end

return outline
