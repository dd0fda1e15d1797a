-- What Tab does: it inserts as much as is certain, and otherwise lists the choices.

local candidates = require "repl.candidates"
local screen = require "repl.screen"
local secrets = require "runtime.secrets"
local terminal = require "host.terminal"

local INDENTATION = "  "

---@param a string
---@param b string
---@return string
local function common_start(a, b)
  local length = 0
  while length < #a and a:byte(length + 1) == b:byte(length + 1) do
    length = length + 1
  end
  -- Back to the start of a character.
  while a:find("^[\128-\191]", length + 1) and length > 0 do
    length = length - 1
  end
  return a:sub(1, length)
end

---In columns, as a shell lists them, and on at most one screen.
---@param names string[]
---@return string
local function listing(names)
  local most_rows, columns = terminal.size()
  local width = 0
  for _, name in ipairs(names) do
    width = math.max(width, screen.width_of(name) + 2)
  end
  local across = math.max(math.floor(columns / width), 1)
  local rows = math.min(math.ceil(#names / across), math.max(most_rows - 3, 1))
  local lines = {}
  for position = 1, math.min(#names, rows * across) do
    local row = (position - 1) % rows + 1
    lines[row] = screen.pad(lines[row] or "", math.floor((position - 1) / rows) * width)
      .. names[position]
  end
  lines[rows + 1] = #names > rows * across and ("… %d more"):format(#names - rows * across) or nil
  return table.concat(lines, "\n") .. "\n"
end

---@param earlier string The lines of the entry that are done.
---@param line string Up to the cursor.
---@param globals table
---@return integer erased
---@return string inserted
---@return string? listing
return function(earlier, line, globals)
  if not line:find "%S" and (earlier ~= "" or line ~= "") then
    return 0, INDENTATION
  end
  local found = candidates(earlier .. line, globals)
  local names, common = {}, nil
  for name, spelling in pairs(found and found.spellings or {}) do
    ---@cast found repl.Candidates
    if name:sub(1, #found.start) == found.start and secrets.redact(name) == name then
      table.insert(names, name)
      common = common_start(common or spelling, spelling)
    end
  end
  if not found or not common then
    return 0, ""
  elseif #names == 1 or #common > #found.typed then
    return screen.width_of(found.typed), common
  end
  return 0, "", listing(names)
end
