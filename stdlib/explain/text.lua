-- Lays explanations out for a person: a tree of steps, then their places, then what is written there.

local colour = require "runtime.colour"

local text = {}

local WIDEST_HEADING, WIDEST_VALUE, WIDEST_TEXT = 160, 44, 88
local MOST_STEPS_BELOW_ONE = 12
local MOST_ENTRIES_IN_FULL, MOST_ENTRIES = 12, 60

local HEADINGS = {
  removed = "%s was removed",
  skipped = "%s is left out by a condition",
  unset = "%s is absent, and nothing ever set it",
}

---@type table<explain.Relation, { [1]: string, [2]: colour.Style }>
local LABELS = {
  set = { "set by", "green" },
  from = { "from", "green" },
  via = { "via", "green" },
  replaced = { "replaced", "yellow" },
  removed = { "removed by", "red" },
  skipped = { "skipped by", "red" },
  cut = { "and more, too deep to follow", "dim" },
}

---@class explain.Row
---@field branch string The lines of the tree.
---@field label string
---@field style colour.Style
---@field value string
---@field place string
---@field text string

---@param line string
---@return integer
local function width_of(line)
  return utf8.len(line) or #line
end

---One line that is safe for a terminal.
---@param line string
---@param width integer
---@return string
function text.fit(line, width)
  line = colour.printable(line)
  if width_of(line) <= width then
    return line
  end
  return line:sub(1, (utf8.len(line) and utf8.offset(line, width - 2) or width - 2) - 1) .. "..."
end

---@param step explain.Step
---@param branch string
---@return explain.Row
local function row_of(step, branch)
  local place = step.file and step.file .. (step.line and ":" .. step.line or "")
  return {
    branch = branch,
    label = LABELS[step.relation][1],
    style = LABELS[step.relation][2],
    value = step.relation ~= "set" and text.fit(step.value or "", WIDEST_VALUE) or "",
    place = colour.printable(place or step.relation ~= "cut" and "(built in)" or ""),
    text = text.fit(step.text or "", WIDEST_TEXT),
  }
end

---Of too many steps, the last stay too: they are where the value started.
---@param rows explain.Row[]
---@param below explain.Step[]
---@param margin string
local function add_steps(rows, below, margin)
  local hidden = #below - MOST_STEPS_BELOW_ONE
  for position, step in ipairs(below) do
    local is_last = position == #below
    if hidden <= 1 or position < MOST_STEPS_BELOW_ONE - 1 or position >= #below - 1 then
      table.insert(rows, row_of(step, margin .. (is_last and "└─ " or "├─ ")))
      add_steps(rows, step.steps, margin .. (is_last and "   " or "│  "))
    elseif position == MOST_STEPS_BELOW_ONE - 1 then
      local row = row_of({ relation = "cut", steps = {} }, margin .. "├─ ")
      row.label = ("and %d more"):format(hidden)
      table.insert(rows, row)
    end
  end
end

---Where the value was typed, if one place supplied it.
---@param step explain.Step
---@return explain.Step
function text.source_of(step)
  local inputs = {}
  for _, below in ipairs(step.steps) do
    inputs[#inputs + 1] = (below.relation == "from" or below.relation == "via") and below or nil
  end
  return #inputs == 1 and inputs[1].file and text.source_of(inputs[1]) or step
end

---@param rows explain.Row[]
---@param field explain.Field
local function add_entries(rows, field)
  local is_brief = #field.entries > MOST_ENTRIES_IN_FULL
  for position = 1, math.min(#field.entries, MOST_ENTRIES) do
    local entry = field.entries[position]
    local step = entry.steps[1]
    local row = row_of(is_brief and text.source_of(step) or step, "")
    row.label = colour.printable(entry.path:sub(#field.path + 1):gsub("^%.", "") .. ":")
    row.style = entry.value and "bold" or "red"
    row.value = entry.value and text.fit(entry.value, WIDEST_VALUE) or "removed by"
    table.insert(rows, row)
    add_steps(rows, is_brief and {} or step.steps, "")
  end
end

---@param rows explain.Row[]
---@param lines string[]
---@param paint colour.Painter
local function add_table(rows, lines, paint)
  local starts, start_width, place_width = {}, 0, 0
  for position, row in ipairs(rows) do
    starts[position] = width_of(row.branch .. row.label .. " " .. row.value)
    start_width = math.max(start_width, starts[position])
    place_width = math.max(place_width, width_of(row.place))
  end
  for position, row in ipairs(rows) do
    local line = table.concat {
      "  " .. paint("dim", row.branch) .. paint(row.style, row.label) .. " " .. row.value,
      (" "):rep(start_width - starts[position] + 2) .. paint("cyan", row.place),
      (" "):rep(place_width - width_of(row.place) + 2) .. paint("dim", row.text),
    }
    table.insert(lines, line:match "^.*%S")
  end
end

---"spec.replicas: 3"
---@param field explain.Field
---@return string
function text.heading(field)
  local path = colour.printable(field.path == "" and "." or field.path)
  if field.state ~= "set" then
    return HEADINGS[field.state]:format(path)
  end
  return field.value and path .. ": " .. text.fit(field.value, WIDEST_HEADING) or path .. ":"
end

---@param field explain.Field
---@param lines string[]
---@param paint colour.Painter
local function add_field(field, lines, paint)
  table.insert(lines, paint("bold", text.heading(field)))
  lines[#lines + 1] = field.note and "  " .. colour.printable(field.note)
  local rows = {}
  for _, step in ipairs(field.steps) do
    table.insert(rows, row_of(step, ""))
    add_steps(rows, step.steps, "")
  end
  if field.entries then
    add_entries(rows, field)
  end
  add_table(rows, lines, paint)

  local count = #(field.entries or {})
  if count > MOST_ENTRIES_IN_FULL then
    local more = count > MOST_ENTRIES and ("and %d more; "):format(count - MOST_ENTRIES) or ""
    table.insert(lines, paint("dim", ("  (%sname one field for its whole history)"):format(more)))
  end
end

---@param fields explain.Field[]
---@param paint colour.Painter
---@return string text Without a final line break.
function text.of(fields, paint)
  local lines = {}
  for _, field in ipairs(fields) do
    add_field(field, lines, paint)
  end
  return table.concat(lines, "\n")
end

return text
