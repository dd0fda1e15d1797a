-- Errors and warnings that point at the data at fault, and at the recipe's line.

local host = require "host.report"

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
    local is_data, text = pcall(require("host.syntax").write_json, problem)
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

---@param succeeded boolean
---@param ... any
---@return boolean succeeded
---@return any ...
local function unless_out_of_memory(succeeded, ...)
  if not succeeded and ... == "not enough memory" then
    error(..., 0)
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

---Calls `body`. If it fails, adds a line to the message, before the recipe's.
---@param note string|fun(): string
---@param body function
---@param ... any Its arguments.
---@return any result
function report.with_note(note, body, ...)
  local succeeded, outcome = xpcall(body, report.handler, ...)
  if succeeded then
    return outcome
  elseif outcome == "not enough memory" then
    error(outcome, 0)
  end
  local message, recipe = outcome:match "^(.*)(\n  at [^\n]*)$"
  note = type(note) == "function" and note() or note
  error(("%s\n  %s%s"):format(message or outcome, note, recipe or ""), 0)
end

return report
