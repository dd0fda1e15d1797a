-- Prints a C file that holds the given files of stdlib/: modules as bytecode, others as they are.
-- Bytecode loads several times faster than source, and keeps its line numbers.

---@param bytes string
---@return string
local function c_string(bytes)
  local lines = {}
  for start = 1, #bytes, 64 do
    local escaped = bytes:sub(start, start + 63):gsub("[^%w ]", function(byte)
      return ("\\%03o"):format(byte:byte())
    end)
    lines[#lines + 1] = '"' .. escaped .. '"'
  end
  return #lines > 0 and table.concat(lines, "\n") or '""'
end

---@param path string
---@return string name
---@return string bytes
local function embed(path)
  local file = assert(io.open(path, "rb"))
  local bytes = file:read "a"
  file:close()

  local name = path:gsub("^.-stdlib/", "")
  if not name:find "%.lua$" then
    return name, bytes
  end
  -- The chunk name must agree with STDLIB_CHUNK_PREFIX.
  local chunk = assert(load(bytes, "=<stdlib>/" .. name, "t"))
  local module = name:gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", ".")
  return module, string.dump(chunk)
end

print '#include "lua/embedded.h"'
print "const EmbeddedFile EMBEDDED_FILES[] = {"
for _, path in ipairs(arg) do
  local name, bytes = embed(path)
  print(('{"%s", %s, %d},'):format(name, c_string(bytes), #bytes))
end
print "{0}};"
