-- The loop of the REPL: lines become entries, on a terminal or from a pipe.

local compile = require "repl.compile"
local interrupt = require "host.interrupt"
local report = require "runtime.report"
local terminal = require "host.terminal"

---@class repl.Input
---@field read fun(earlier: string): string?, boolean? A line, or nil and whether the entry is cancelled.
---@field remember fun(entry: string)

local LEAVING = { exit = true, quit = true, ["exit()"] = true, ["quit()"] = true }

---@param globals table
---@return repl.Input
local function from_terminal(globals)
  local complete, history = require "repl.complete", require "repl.history"
  terminal.open()
  history.open()
  interrupt.catch()
  return {
    read = function(earlier)
      local line, is_cancelled = terminal.edit(earlier == "" and "> " or ">> ", function(typed)
        -- Completion may run a metamethod of the user's, which Ctrl-C must be able to stop.
        local _, results = interrupt.run(function()
          return { complete(earlier, typed, globals) }
        end, tostring)
        return results[1], results[2], results[3]
      end)
      report.write(line and "" or "\n")
      return line, is_cancelled
    end,
    remember = function(entry)
      history.add(entry, globals)
    end,
  }
end

---@type repl.Input
local FROM_PIPE = {
  read = function()
    local line = terminal.read()
    return line and line:gsub("^\u{FEFF}", ""):gsub("\r?\n$", "") .. "\n"
  end,
  remember = function() end,
}

---@class repl.Entry
---@field code string
---@field run (fun(): table)?
---@field problem string?

---Reads lines until they are complete, or wrong.
---@param input repl.Input
---@param line_number integer
---@param globals table
---@return repl.Entry? entry Nil at the end of the input.
local function read_entry(input, line_number, globals)
  local entry = { code = "" }
  repeat
    local line, is_cancelled = input.read(entry.code)
    if is_cancelled then
      return { code = entry.code }
    elseif not line then
      return entry.problem and entry
    end
    local is_unfinished
    entry.code = entry.code .. line
    entry.run, entry.problem, is_unfinished = compile(entry.code, line_number, globals)
  until not is_unfinished
  return entry
end

---@param code string
---@param globals table
---@return boolean
local function asks_to_leave(code, globals)
  local word = code:match "^%s*(%S+)%s*$"
  return LEAVING[word] and rawget(globals, word:match "%a+") == nil
end

---@param session repl.Session
---@return integer status On a terminal 0, and otherwise the worst of the entries'.
return function(session)
  local globals, is_interactive = session.globals, terminal.is_input()
  local input = is_interactive and from_terminal(globals) or FROM_PIPE
  local line_number, status = 1, 0
  while true do
    local entry = read_entry(input, line_number, globals)
    if not entry or asks_to_leave(entry.code, globals) then
      return is_interactive and 0 or status
    elseif entry.problem then
      report.write(entry.problem .. "\n")
      status = 2
    elseif entry.run then
      status = math.max(status, session:run(entry.run))
    end
    if entry.code:find "%S" then
      input.remember(entry.code)
    end
    line_number = line_number + select(2, entry.code:gsub("\n", ""))
  end
end
