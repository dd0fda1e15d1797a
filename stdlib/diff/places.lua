-- The line to blame for a change: of those that went into the new value, one that was edited.

local files = require "runtime.files"
local history = require "host.history"
local host = require "host.diff"
local report = require "runtime.report"
local schemas = require "host.schema"
local tree = require "host.tree"

local places = {}

---Each may take a file from Git, and nobody reads more changes than this one by one.
local MOST_CHANGES_PLACED = 100

---@class diff.Span
---@field file string
---@field first integer
---@field last integer

---@param spans diff.Span[]
---@param place { file: string?, line: integer }?
---@param more? integer The lines after it that belong to it.
local function add_span(spans, place, more)
  if place and place.file and place.line > 0 then
    spans[#spans + 1] = { file = place.file, first = place.line, last = place.line + (more or 0) }
  end
end

---Values come before the template that printed them.
---@param spans diff.Span[]
---@param link history.Link
local function add_link(spans, link)
  for _, input in ipairs(link.inputs) do
    add_link(spans, input)
  end
  -- The lines of a literal block follow that of its key.
  local is_block = #link.inputs == 0 and type(link.value) == "string" and link.text:find "|[-+]?$"
  local line_count = is_block and select(2, link.value:gsub("[^\n]*\n?", "")) or 0
  add_span(spans, link, line_count)
end

---@param root Tree
---@param path string By position.
---@return diff.Span[] spans That went into the value there, the most telling first.
function places.of_value(root, path)
  local spans, steps = {}, tree.steps(path)
  local last = steps[#steps]
  if last and not tree.kind(tree.get(root, path)) then
    local holder = tree.get(root, (path:sub(1, #path - #last.rest):gsub("%.$", "")))
    add_link(spans, history.trace(holder, last.kind == "key" and last.key or tonumber(last.key)))
  end
  local origin = schemas.origin(root, path)
  add_span(spans, origin and origin.value_from)
  add_span(spans, origin)
  return spans
end

---@param old string
---@param new string
---@return table<integer, true> numbers Of the lines that only the new text has.
local function edited_lines(old, new)
  local numbers = {}
  for _, row in ipairs(host.lines(old:gsub("\r\n", "\n"), (new:gsub("\r\n", "\n")), 0)) do
    local first, count = row:match "^@@ %S+ %+(%d+),(%d+)"
    for offset = 0, (tonumber(count) or 0) - 1 do
      numbers[tonumber(first) + offset] = true
    end
  end
  return numbers
end

---Gives each field its `origin`, if one of its spans has an edited line.
---@param groups diff.Group[]
---@param read_old fun(path: string): string? What the old side has in place of a file of the new.
function places.blame(groups, read_old)
  local function edits_of(file)
    -- Standard input and pipes cannot be read again, and are new as a whole.
    if not select(2, files.kind(file)) then
      return true
    end
    local old = read_old(file)
    return not old or edited_lines(old, files.read(file))
  end

  ---@type table<string, table<integer, true>|true> By file; true for all of its lines.
  local edits = {}
  local function first_edit(spans)
    for _, span in ipairs(spans) do
      if not edits[span.file] then
        local is_read, found = report.try(edits_of, span.file)
        edits[span.file] = is_read and found or {}
      end
      for line = span.first, span.last do
        if edits[span.file] == true or edits[span.file][line] then
          return ("%s:%d"):format(span.file, line)
        end
      end
    end
  end

  for position = 1, math.min(#groups, MOST_CHANGES_PLACED) do
    for _, field in ipairs(groups[position].fields) do
      field.origin = first_edit(field.spans or {})
    end
  end
end

return places
