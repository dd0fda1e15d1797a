-- Errors and warnings that point at the data at fault, and at the recipe's line.

local host = require "host.report"
local syntax = require "host.syntax"

local report = {
  hint = host.hint,
  place = host.place,
  write = host.write,
}

---@param where Where? Nil blames the recipe alone.
---@param format string Says what is wrong, and what to do.
---@param ... any
function report.fail(where, format, ...)
  error(host.format(where, format:format(...)), 0)
end

---@param where Where?
---@param format string
---@param ... any
function report.warn(where, format, ...)
  host.warn(where, format:format(...))
end

---Whether warnings go unheard for now, as while an Application is only searched.
---@return boolean
function report.drops_warnings()
  local drops = host.drop_warnings(false)
  host.drop_warnings(drops)
  return drops
end

---The place of a key's value, whatever characters the key holds.
---@param holder Tree
---@param key string|integer
---@return Where
function report.entry(holder, key)
  return { holder, ("[%s]"):format(syntax.write_json(key)) }
end

---"1 line", or "2 lines".
---@param count integer
---@param noun string
---@return string
function report.counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---"a, b, c and 2 more". A single name too many is shown, since counting it would save nothing.
---@param names string[]
---@param most integer
---@return string
function report.first_of(names, most)
  if #names <= most + 1 then
    return table.concat(names, ", ")
  end
  return ("%s and %d more"):format(table.concat(names, ", ", 1, most), #names - most)
end

---The keys of a map, for `hint` or for a message.
---@param map table
---@return string[]
function report.keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = tostring(key)
  end
  return keys
end

---Suggests the nearest choice, or else lists them all.
---@param word string
---@param choices string[]
---@return string
function report.choices(word, choices)
  local hint = host.hint(word, choices)
  return hint ~= "" and hint or "; the choices are " .. table.concat(choices, ", ")
end

---A message handler for xpcall. Lua's own errors inside the stdlib get the recipe's line.
---@param problem any
---@return string
function report.handler(problem)
  if type(problem) ~= "string" then
    local is_data, text = pcall(syntax.write_json, problem)
    local has_own_text = getmetatable(problem) or not is_data
    return host.format(nil, has_own_text and tostring(problem) or text)
  end
  local place, message = problem:match "^(<stdlib>/[^:]*:%d+): (.*)"
  if place then
    return host.format(nil, ("%s (in %s)"):format(message, place))
  end
  local recipe = host.place()
  if recipe ~= "" and not problem:find "^[^\n]-:%d+: " and not problem:find(recipe, 1, true) then
    return host.format(nil, problem)
  end
  return problem
end

---Whoever catches errors and goes on calls this first: a lack of memory says nothing of the input.
---Lua raises it as this very text, and calls no handler.
---@param problem any
function report.pass_on_memory_error(problem)
  if problem == "not enough memory" then
    error(problem, 0)
  end
end

---@param succeeded boolean
---@param ... any
---@return boolean succeeded
---@return any ...
local function unless_out_of_memory(succeeded, ...)
  if not succeeded then
    report.pass_on_memory_error(...)
  end
  return succeeded, ...
end

---pcall, for a caller that takes a failure as an answer about the input. Running out of memory is
---none, and is passed on.
---@param body function
---@param ... any Its arguments.
---@return boolean succeeded
---@return any ...
function report.try(body, ...)
  return unless_out_of_memory(pcall(body, ...))
end

---Adds a line to the message of an error, before the recipe's.
---@param problem string
---@param note string
---@return string
function report.add_note(problem, note)
  report.pass_on_memory_error(problem)
  local message, recipe = problem:match "^(.*)(\n  at [^\n]*)$"
  return ("%s\n  %s%s"):format(message or problem, note, recipe or "")
end

---Calls `body`, and adds a note to its error.
---@param note string|fun(): string
---@param body function
---@param ... any Its arguments.
---@return any result
function report.with_note(note, body, ...)
  local succeeded, outcome = xpcall(body, report.handler, ...)
  if succeeded then
    return outcome
  end
  error(report.add_note(outcome, type(note) == "function" and note() or note --[[@as string]]), 0)
end

return report
