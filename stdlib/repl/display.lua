-- Any value as lines for a person to read.

local check = require "runtime.check"
local colour = require "runtime.colour"
local highlight = require "repl.highlight"
local host = require "host.tree"
local report = require "runtime.report"
local resources = require "repl.resources"
local screen = require "repl.screen"
local secrets = require "runtime.secrets"
local yaml = require "yaml"

local display = {}

---@param text string
---@return string[]
local function yaml_lines(text)
  local lines = screen.lines_of(text)
  return screen.paint == colour.plain and lines or highlight(lines, screen.paint)
end

---@param docs Tree[]
---@return string[] lines
function display.documents(docs)
  local shown = {}
  for position, doc in ipairs(docs) do
    shown[position] = secrets.hidden(doc)
  end
  return #docs > 0 and yaml_lines(yaml.dump_all(shown)) or {}
end

---@param value any
---@return string
local function dump(value)
  -- A document's own text would start with the `---` that parts it from the one before.
  return (yaml.dump(secrets.hidden(value)):gsub("^\u{FEFF}", ""):gsub("^%-%-%-\r?\n", ""))
end

---One level of a table that is no data, as it holds functions, holes or itself.
---@param value table
---@return string[]
local function outline(value)
  local lines = {}
  for key, item in pairs(value) do
    local text = type(item) == "table" and "table" or tostring(item)
    lines[#lines + 1] = screen.paint("cyan", screen.safe(tostring(key)))
      .. ": "
      .. screen.safe(text)
  end
  return lines
end

---@param value any
---@param globals table
---@return string[] lines
function display.value(value, globals)
  local docs_of = check.metamethod(value, "__docs")
  if docs_of then
    return display.value(docs_of(value), globals)
  elseif type(value) == "function" then
    local topic = require("repl.help").topic_of(value, globals)
    return { topic and "function " .. topic.heading or "function" }
  elseif type(value) ~= "table" or check.metamethod(value, "__tostring") then
    return screen.lines_of(tostring(value))
  end
  local is_plain = not host.kind(value)
  local topic = is_plain and require("repl.help").topic_of(value, globals)
  if topic then
    return require("repl.help").describe(topic)
  elseif resources.is_list(value) then
    return resources.table(value)
  elseif not is_plain or report.try(host.copy, value) then
    return yaml_lines(dump(value))
  end
  return outline(value)
end

return display
