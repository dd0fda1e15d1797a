-- Lays explanations out for a person: a tree of steps, then their places, then what is written there.

local colour = require "runtime.colour"
local unquoted = require("explain.steps").unquoted

local text = {}

local WIDEST_LINE, WIDEST_VALUE, WIDEST_KEY, NARROWEST_TEXT = 140, 44, 60, 56
local MOST_STEPS_BELOW_ONE = 12
local MOST_ROWS_IN_FULL, MOST_ENTRIES = 20, 100

local HEADINGS = {
  deleted = "%s went with the whole resource",
  removed = "%s was removed",
  skipped = "%s is left out by a condition",
  unset = "%s is absent, and nothing ever set it",
}

---@type table<explain.Relation, { [1]: string, [2]: colour.Style }>
local LABELS = {
  set = { "set by", "green" },
  from = { "from", "green" },
  via = { "via", "green" },
  chosen = { "chosen by", "green" },
  replaced = { "replaced", "yellow" },
  removed = { "removed by", "red" },
  skipped = { "skipped by", "red" },
  cut = { "and more, too deep to follow", "dim" },
}

---@class explain.Row
---@field title string? A row with one has nothing else.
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
local function fit(line, width)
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
    value = step.relation ~= "set" and fit(step.value or "", WIDEST_VALUE) or "",
    place = colour.printable(place or step.relation ~= "cut" and "(built-in)" or ""),
    text = step.text or "",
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

---@param step explain.Step
---@return explain.Step?
local function only_input(step)
  local inputs = {}
  for _, below in ipairs(step.steps) do
    inputs[#inputs + 1] = (below.relation == "from" or below.relation == "via") and below or nil
  end
  return #inputs == 1 and inputs[1].file and inputs[1] or nil
end

---Where the value was typed, or else the line that made it from others.
---@param step explain.Step
---@param value string? As JSON.
---@return explain.Step
local function source_of(step, value)
  local input = only_input(step)
  local is_same = input and (not input.value or unquoted(input.value) == unquoted(value or ""))
  return input and is_same and source_of(input, value) or step
end

---@param entry explain.Field
---@param step explain.Step
---@param prefix string The part of its path that is shown above it.
---@return explain.Row
local function row_of_entry(entry, step, prefix)
  local row = row_of(step, "")
  row.label = fit(entry.path:sub(#prefix + 1):gsub("^%.", ""), WIDEST_KEY) .. ":"
  row.style = entry.value and "bold" or "red"
  row.value = entry.value and fit(entry.value, WIDEST_VALUE) or "removed by"
  return row
end

---The latest value that was replaced on the way to the source.
---@param step explain.Step
---@param source explain.Step
---@return string
local function last_replaced(step, source)
  for _, below in ipairs(step.steps) do
    if below.relation == "replaced" then
      local row = row_of(below, "")
      return ("replaced %s at %s"):format(row.value, row.place)
    end
  end
  local input = step ~= source and only_input(step)
  return input and last_replaced(input, source) or ""
end

---A line for each entry, under the path of its holder.
---@param field explain.Field
---@return explain.Row[]
local function rows_in_brief(field)
  local rows, parent = {}, field.path
  for position = 1, math.min(#field.entries, MOST_ENTRIES) do
    local entry = field.entries[position]
    local is_nested = entry.parent ~= field.path
    if is_nested and entry.parent ~= parent then
      table.insert(rows, { title = entry.parent:sub(#field.path + 1):gsub("^%.", "") .. ":" })
    end
    parent = entry.parent --[[@as string]]
    local source = source_of(entry.steps[1], entry.value)
    local row = row_of_entry(entry, source, parent)
    row.branch, row.text = is_nested and "  " or "", last_replaced(entry.steps[1], source)
    table.insert(rows, row)
  end
  return rows
end

---@param field explain.Field
---@return explain.Row[]
local function rows_in_full(field)
  local rows = {}
  for _, step in ipairs(field.steps) do
    table.insert(rows, row_of(step, ""))
    add_steps(rows, step.steps, "")
  end
  for _, entry in ipairs(field.entries or {}) do
    table.insert(rows, row_of_entry(entry, entry.steps[1], field.path))
    add_steps(rows, entry.steps[1].steps, "")
  end
  return rows
end

---@param row explain.Row
---@return integer
local function width_of_start(row)
  return width_of(row.branch .. row.label .. " " .. row.value)
end

---@param rows explain.Row[]
---@param lines string[]
---@param paint colour.Painter
local function add_table(rows, lines, paint)
  local start_width, place_width = 0, 0
  for _, row in ipairs(rows) do
    if not row.title then
      start_width = math.max(start_width, width_of_start(row))
      place_width = math.max(place_width, width_of(row.place))
    end
  end
  local text_width = math.max(WIDEST_LINE - start_width - place_width - 6, NARROWEST_TEXT)
  for _, row in ipairs(rows) do
    local line = row.title and colour.printable(row.title)
      or table.concat {
        paint("dim", row.branch) .. paint(row.style, row.label) .. " " .. row.value,
        (" "):rep(start_width - width_of_start(row) + 2) .. paint("cyan", row.place),
        (" "):rep(place_width - width_of(row.place) + 2),
        paint("dim", fit(row.text, text_width)),
      }
    table.insert(lines, "  " .. line:match "^.*%S")
  end
end

---"spec.replicas: 3"
---@param field explain.Field
---@return string
function text.heading(field)
  local path = colour.printable(field.path == "" and "." or field.path)
  if field.state == "deleted" and path == "." then
    return "the whole resource was removed"
  elseif field.state ~= "set" then
    return HEADINGS[field.state]:format(path)
  end
  return field.value and path .. ": " .. fit(field.value, WIDEST_LINE) or path .. ":"
end

---@param field explain.Field
---@param lines string[]
---@param paint colour.Painter
local function add_field(field, lines, paint)
  table.insert(lines, paint("bold", text.heading(field)))
  lines[#lines + 1] = field.note and "  " .. colour.printable(field.note)
  local rows, count = rows_in_full(field), #(field.entries or {})
  local is_brief = count > 1 and #rows > MOST_ROWS_IN_FULL
  add_table(is_brief and rows_in_brief(field) or rows, lines, paint)
  if is_brief then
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
