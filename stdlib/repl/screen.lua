-- Fits lines to the terminal.

local colour = require "runtime.colour"
local process = require "host.process"
local report = require "runtime.report"
local secrets = require "runtime.secrets"
local terminal = require "host.terminal"

local screen = { paint = colour.painter "output" }

---The entry, the count of what is hidden and the next prompt.
local RESERVED_ROWS = 3
local FEWEST_ROWS = 5

local is_terminal = process.output_goes_to_terminal()

---@type string[] What the last display had no room for.
local hidden = {}

---@param text string
---@return integer
function screen.width_of(text)
  text = text:gsub("\27%[%d+m", "")
  return utf8.len(text) or #text
end

---@param text string
---@param width integer
---@return string
function screen.pad(text, width)
  return text .. (" "):rep(width - screen.width_of(text))
end

---@return integer? columns Nil unless standard output is a terminal.
function screen.columns()
  return is_terminal and select(2, terminal.size()) or nil
end

---A text without its secrets, and without what would drive a terminal.
---@param text string
---@return string
function screen.safe(text)
  text = secrets.redact(text)
  return is_terminal and colour.printable(text) or text
end

---The lines of a text, without its secrets.
---@param text string
---@return string[]
function screen.split(text)
  local lines = {}
  for line in (secrets.redact(text):gsub("\r?\n$", "") .. "\n"):gmatch "([^\n]*)\n" do
    lines[#lines + 1] = line
  end
  return lines
end

---The same for users' text, which must not drive a terminal.
---@param text string
---@return string[]
function screen.lines_of(text)
  local lines = screen.split(text)
  for position, line in ipairs(is_terminal and lines or {}) do
    lines[position] = colour.printable((line:gsub("\r$", "")))
  end
  return lines
end

---Divides a line that is longer than the screen.
---@param line string
---@param length integer In bytes, which are never fewer than the characters.
---@return string first
---@return string rest
local function divide(line, length)
  line = line:gsub("\27%[%d+m", "")
  local start = line:find("[^\128-\191]", length + 1) or #line + 1
  return line:sub(1, start - 1), line:sub(start)
end

---How many of the lines there is room for.
---@param lines string[] The first is divided if it does not fit alone.
---@return integer
local function count_fitting(lines)
  local rows, columns = terminal.size()
  rows = math.max(rows - RESERVED_ROWS, FEWEST_ROWS)
  if lines[1] and screen.width_of(lines[1]) > rows * columns then
    local first, rest = divide(lines[1], rows * columns)
    lines[1] = rest
    table.insert(lines, 1, first)
    return 1
  end
  for position, line in ipairs(lines) do
    rows = rows - math.max(math.ceil(screen.width_of(line) / columns), 1)
    -- A last line may as well take the row of the count.
    if rows < (position == #lines and -1 or 0) then
      return position - 1
    end
  end
  return #lines
end

---@param lines string[]
---@param is_whole? boolean
---@return string text As much as fits, and a count of the rest, which `rest` then gives.
function screen.page(lines, is_whole)
  if #lines == 0 then
    return ""
  end
  local count = is_terminal and not is_whole and count_fitting(lines) or #lines
  hidden = table.move(lines, count + 1, #lines, 1, {})
  local text = table.concat(lines, "\n", 1, count) .. "\n"
  if #hidden == 0 then
    return text
  end
  local note = ("… %s; more() goes on"):format(report.counted(#hidden, "more line"))
  return text .. screen.paint("dim", note) .. "\n"
end

---@return string[]
function screen.rest()
  return hidden
end

return screen
