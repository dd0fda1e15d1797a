-- Changes as rows of text. The first character of a row says what it is: `-` old, `+` new, `~` a
-- changed resource, `!` a warning, `@` a place in a string, `#` where a change applies, and a space
-- anything else.

local colour = require "runtime.colour"
local host = require "host.diff"
local secrets = require "runtime.secrets"
local syntax = require "host.syntax"

local rows = {}

---In two values longer than this, the start and the end that they share are cut.
local LONG_VALUE = 400
local SHARED_BYTES_KEPT = 40

local STYLES = {
  ["-"] = "red",
  ["+"] = "green",
  ["~"] = "bold",
  ["!"] = "yellow",
  ["@"] = "cyan",
  ["#"] = "dim",
}

---@param list string[]
---@param mark string
---@param text string
local function add_lines(list, mark, text)
  for line in text:gmatch "([^\n]*)\n" do
    list[#list + 1] = mark .. line
  end
end

---@param value any
---@return string
local function as_yaml(value)
  return syntax.write { require("diff.redact").value(value) }
end

---@param old string
---@param new string
---@return string old
---@return string new
local function without_shared_ends(old, new)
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
    return (first > 1 and "..." or "") .. middle .. (stop <= #text and "...\n" or "")
  end
  return cut(old), cut(new)
end

---@param list string[] Gains the old and the new value.
---@param field diff.Field
---@param indent string
function rows.add_values(list, field, indent)
  for _, line in ipairs(field.lines or {}) do
    local mark = line:sub(1, 1)
    local is_text = mark ~= "@" and mark ~= "\\"
    list[#list + 1] = (is_text and mark .. indent .. line:sub(2) or line)
  end
  local old = field.old and as_yaml(host.unpack(field.old)) or ""
  local new = field.new and as_yaml(host.unpack(field.new)) or ""
  if #old > LONG_VALUE and #new > LONG_VALUE and not (old .. new):find "\n.*\n.*\n" then
    old, new = without_shared_ends(old, new)
  end
  add_lines(list, "-" .. indent, old)
  add_lines(list, "+" .. indent, new)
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

---A row without secrets, and without what would drive a terminal or start another line.
---@param row string
---@return string
function rows.safe(row)
  row = colour.printable(row:sub(1, 1) .. secrets.redact(row:sub(2)))
  return utf8.len(row) and row
    or (
      row:gsub("[\128-\255]", function(byte)
        return ("\\x%02X"):format(byte:byte())
      end)
    )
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
