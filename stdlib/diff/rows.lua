-- Changes as rows of text. The first character of a row says what it is: `-` old, `+` new, `~` a
-- changed resource, `!` a warning, `@` a place in a string, `#` where a change applies, and a space
-- anything else.

local colour = require "runtime.colour"
local host = require "host.diff"
local lists = require "runtime.lists"
local secrets = require "runtime.secrets"
local syntax = require "host.syntax"

local rows = {}

---In two lines longer than this, the start and the end that they share are cut.
local LONG_LINE = 400
local SHARED_BYTES_KEPT = 40

local STYLES = {
  ["-"] = "red",
  ["+"] = "green",
  ["~"] = "bold",
  ["!"] = "yellow",
  ["@"] = "cyan",
  ["#"] = "dim",
}

---@param lines string[]
---@param mark string
---@param packed string?
local function add_yaml(lines, mark, packed)
  local text = packed and syntax.write { secrets.redact_value(host.unpack(packed)) } or ""
  for line in text:gmatch "([^\n]*)\n" do
    lines[#lines + 1] = mark .. line
  end
end

---@param old string
---@param new string
---@return string old
---@return string new
local function without_shared_ends(old, new)
  if #old <= LONG_LINE or #new <= LONG_LINE or not utf8.len(old .. new) then
    return old, new
  end
  local most, head, tail = math.min(#old, #new), 0, 0
  while head < most and old:byte(head + 1) == new:byte(head + 1) do
    head = head + 1
  end
  while tail < most - head and old:byte(-tail - 1) == new:byte(-tail - 1) do
    tail = tail + 1
  end
  local function cut(text)
    local first = utf8.offset(text, 0, math.max(1, head - SHARED_BYTES_KEPT))
    local stop = utf8.offset(text, 0, math.min(#text + 1, #text - tail + SHARED_BYTES_KEPT))
    local middle = text:sub(first, stop - 1)
    return (first > 1 and "..." or "") .. middle .. (stop <= #text and "..." or "")
  end
  return cut(old), cut(new)
end

---Cuts each long line that replaces another, so that the eye, and a comment, reach the change.
---@param lines string[] Of a unified diff. Edited in place.
local function cut_long_lines(lines)
  local removed, paired = {}, 0
  for position, line in ipairs(lines) do
    local mark = line:sub(1, 1)
    if mark == "-" then
      removed[#removed + 1] = position
    elseif mark == "+" and paired < #removed then
      paired = paired + 1
      local old, new = without_shared_ends(lines[removed[paired]]:sub(2), line:sub(2))
      lines[removed[paired]], lines[position] = "-" .. old, "+" .. new
    elseif mark ~= "\\" then
      paired = #removed
    end
  end
end

---@param list string[] Gains the old and the new value.
---@param field diff.Field
---@param indent string
function rows.add_values(list, field, indent)
  local lines = field.lines and lists.copy(field.lines) or {}
  add_yaml(lines, "-", field.old)
  add_yaml(lines, "+", field.new)
  cut_long_lines(lines)
  for _, line in ipairs(lines) do
    list[#list + 1] = line:find "^[@\\]" and line or line:sub(1, 1) .. indent .. line:sub(2)
  end
end

---@param list string[] Gains the path and the values.
---@param field diff.Field
function rows.add_field(list, field)
  local remarks = {}
  remarks[#remarks + 1] = field.is_immutable and "immutable" or nil
  remarks[#remarks + 1] = field.is_order and "reordered" or nil
  remarks[#remarks + 1] = field.origin
  if field.path ~= "" then
    list[#list + 1] = ("%s %s%s"):format(
      field.is_immutable and "!" or " ",
      field.path,
      #remarks > 0 and ("  (%s)"):format(table.concat(remarks, ", ")) or ""
    )
  end
  rows.add_values(list, field, field.path == "" and " " or "   ")
end

---Controls, and characters that have no width or turn the direction of text. A joiner may stay.
local UNSEEN = {
  "\194[\128-\159]",
  "\226\128[\139\142\143\168-\174]",
  "\226\129[\160-\169]",
  "\239\187\191",
}

---@param character string
---@return string
local function spell_character(character)
  return ("\\u%04X"):format(utf8.codepoint(character))
end

---@param byte string
---@return string
local function spell_byte(byte)
  return ("\\x%02X"):format(byte:byte())
end

---A row without secrets, and without what would drive a terminal, start another line or not show.
---@param row string
---@return string
function rows.safe(row)
  row = colour.printable(row:sub(1, 1) .. secrets.redact(row:sub(2)))
  local length = utf8.len(row)
  if not length then
    return (row:gsub("[\128-\255]", spell_byte))
  end
  for _, pattern in ipairs(length < #row and UNSEEN or {}) do
    row = row:gsub(pattern, spell_character)
  end
  return row
end

---@param list string[]
---@param paint colour.Painter
---@return string
function rows.text(list, paint)
  local lines = {}
  for position, row in ipairs(list) do
    local style = STYLES[row:sub(1, 1)]
    lines[position] = (style and paint(style, rows.safe(row)) or rows.safe(row)) .. "\n"
  end
  return table.concat(lines)
end

return rows
