-- Argo CD's patterns for the files of a repository, which have `**` and `{a,b}`.

local encoding = require "host.encoding"
local paths = require "runtime.paths"
local report = require "runtime.report"

local patterns = {}

local MOST_ALTERNATIVES = 1024

---The patterns that `{a,b}` stands for.
---@param pattern string
---@param where Where?
---@return string[]
function patterns.alternatives(pattern, where)
  local waiting, found, seen = { pattern }, {}, {}
  for _, current in ipairs(waiting) do
    local before, inner, after = current:match "^(.-){([^{}]*)}(.*)$"
    if inner then
      local is_taken = {}
      for choice in (inner .. ","):gmatch "(.-)," do
        if not is_taken[choice] and #waiting <= MOST_ALTERNATIVES then
          local expanded = before .. choice .. after
          waiting[#waiting + 1] = not seen[expanded] and expanded or nil
          seen[expanded], is_taken[choice] = true, true
        end
      end
    else
      table.insert(found, current)
    end
    if #waiting > MOST_ALTERNATIVES then
      report.fail(where, "this pattern has more than %d alternatives", MOST_ALTERNATIVES)
    end
  end
  return found
end

---@param repository render.Repository
---@param folder string
---@param pattern string
---@param found string[]
---@param seen table<string, true> Keeps several `**` from visiting a folder again and again.
local function match(repository, folder, pattern, found, seen)
  local visit = folder .. "\0" .. pattern
  local segment, rest = pattern:match "^([^/]*)/?(.*)$"
  if seen[visit] then
    return
  end
  seen[visit] = true
  if rest ~= "" and not segment:find "[*?[\\]" then
    match(repository, paths.join(folder, segment), rest, found, seen)
    return
  end
  local plain, folders = repository:list(folder)
  if segment == "**" then
    match(repository, folder, rest ~= "" and rest or "*", found, seen)
    for _, name in ipairs(folders) do
      match(repository, paths.join(folder, name), pattern, found, seen)
    end
    return
  end
  for _, name in ipairs(rest == "" and plain or folders) do
    if encoding.matches_glob(name, segment) then
      if rest == "" then
        table.insert(found, paths.join(folder, name))
      else
        match(repository, paths.join(folder, name), rest, found, seen)
      end
    end
  end
end

---The files that a pattern matches. With `**`, those of a folder come before those below it.
---@param repository render.Repository
---@param pattern string
---@param where Where?
---@return string[] names
function patterns.find(repository, pattern, where)
  if #pattern > paths.LONGEST then
    report.fail(where, "this pattern is longer than the limit of %d bytes", paths.LONGEST)
  end
  local found, seen = {}, {}
  for _, alternative in ipairs(patterns.alternatives(pattern, where)) do
    match(repository, ".", alternative, found, seen)
  end
  return found
end

return patterns
