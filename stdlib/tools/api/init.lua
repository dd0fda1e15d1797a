-- Extracts the public API from the annotations in stdlib/.
--
--     lua5.4 stdlib/tools/api/init.lua BUILD FILE...
--
-- It writes BUILD/definitions/ for editors, BUILD/api.md for the manual, and BUILD/stdlib/api.lua,
-- which the binary carries for `help` and `gitops-lua init`.

package.path = "stdlib/?.lua"

local build = table.remove(arg, 1)
local surface = require "tools.api.surface"(arg)
local definitions = require "tools.api.definitions"(surface)
local topics = require "tools.api.topics"(surface)

---@param path string Below the build folder.
---@param text string
local function write(path, text)
  local file = assert(io.open(build .. "/" .. path, "w"))
  assert(file:write(text))
  assert(file:close())
end

---@param value table|string
---@return string lua With sorted keys, so that every build gives the same bytes.
local function serialize(value)
  if type(value) == "string" then
    return ("%q"):format(value)
  end
  local entries = {}
  for key, item in pairs(value) do
    entries[#entries + 1] = ("[%q] = %s"):format(key, serialize(item))
  end
  table.sort(entries)
  return "{" .. table.concat(entries, ",\n") .. "}"
end

for name, text in pairs(definitions) do
  write("definitions/" .. name, text)
end
write("api.md", require "tools.api.reference"(topics))
write("stdlib/api.lua", "return " .. serialize { definitions = definitions, topics = topics })
