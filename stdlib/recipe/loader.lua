-- Loads a user's Lua files, as text only.

local check = require "runtime.check"
local files = require "runtime.files"
local host = require "host.files"
local report = require "runtime.report"

local loader = {}

---@param text string
---@param path string
---@param globals table
---@return function
local function compile(text, path, globals)
  -- As lua5.4 does, pass over a byte order mark and a #! line.
  text = files.decode(text, path):gsub("^\u{FEFF}", ""):gsub("^#[^\n]*", "")
  local chunk, problem = load(text, "@" .. path, "t", globals)
  return chunk or error(text:byte() == 27 and path .. ": bytecode cannot be run" or problem, 0)
end

---@param path string From the working folder.
---@param globals table
---@return function
function loader.load_file(path, globals)
  return compile(files.read(path), path, globals)
end

---@param name string
---@return string path
local function find_module(name)
  local stem = name:find "/" and name:gsub("%.lua$", "") or name:gsub("%.", "/")
  local file, folder = files.locate(stem .. ".lua"), files.locate(stem .. "/init.lua")
  return not files.kind(file) and files.kind(folder) and folder or file
end

---@param globals table
---@param find_built_in fun(name: string): table?
---@return fun(name: string): any
function loader.new_require(globals, find_built_in)
  local LOADING = {}
  local loaded = {}
  return function(name)
    check.argument("require", "the name", name, "string")
    local own = find_built_in(name)
    if own then
      return own
    end
    local path = find_module(name)
    local real = host.resolve(path)
    if loaded[real] == LOADING then
      report.fail(nil, "%s is required while it is still loading, or after it has failed", path)
    elseif loaded[real] == nil then
      local chunk = loader.load_file(path, globals)
      loaded[real] = LOADING
      local result = chunk(name, path)
      loaded[real] = result == nil or result
    end
    return loaded[real]
  end
end

return loader
