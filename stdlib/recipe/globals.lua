-- Makes the globals that a recipe sees: an allow-list of Lua's own, and our modules.

local check = require "runtime.check"
local lists = require "runtime.lists"
local loader = require "recipe.loader"
local output = require "runtime.output"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"

-- stylua: ignore
local LUA_GLOBALS = {
  "_VERSION", "assert", "error", "getmetatable", "ipairs", "next", "null", "pairs", "pcall",
  "rawequal", "rawget", "rawlen", "rawset", "select", "tonumber", "tostring", "type", "xpcall",
}

local LUA_LIBRARIES = { coroutine = true, math = true, string = true, table = true, utf8 = true }

---The modules that are globals. Each loads when it is first used.
local MODULES = {
  argo = true,
  fs = true,
  helm = true,
  json = true,
  k8s = true,
  kustomize = true,
  merge = true,
  params = true,
  pipeline = true,
  secret = true,
  template = true,
  text = true,
  tree = true,
  yaml = true,
}

local WITHHELD = {
  collectgarbage = "memory is managed for you",
  debug = "it could undo the sandbox",
  dofile = "use require",
  loadfile = "use require",
  package = "require finds files beside the recipe",
}

---Data prints as YAML, unless it says how it prints.
---@param value any
---@return string
local function printed(value)
  if type(value) == "table" and not check.metamethod(value, "__tostring") then
    local is_data, text = report.try(function()
      return require("yaml").dump(require("runtime.secrets").hidden(value))
    end)
    if is_data then
      return (text:gsub("\r?\n$", ""))
    end
  end
  return tostring(value)
end

---@param ... any
local function print_to_error_stream(...)
  local texts = table.pack(...)
  for position = 1, texts.n do
    texts[position] = printed(texts[position])
  end
  report.write(table.concat(texts, "\t") .. "\n")
end

---A finalizer could revive a tree that was collected, and a weak table shows the collector's timing.
---@param target table
---@param metatable table?
---@return table
local function set_plain_metatable(target, metatable)
  if type(metatable) == "table" and (rawget(metatable, "__gc") or rawget(metatable, "__mode")) then
    report.fail(nil, "setmetatable: __gc and __mode would make runs differ, and are not available")
  end
  return setmetatable(target, metatable)
end

---@param name string
---@param members table
---@param remedy string
---@return table
local function cut_down_library(name, members, remedy)
  return setmetatable(members, {
    __index = function(_, member)
      report.fail(nil, "%s.%s is not available in a recipe; %s", name, member, remedy)
    end,
  })
end

---@type table<string, table>
local library_copies = {}

---Recipes get copies, or one could change how the runtime builds the arguments of git.
---@param name string
---@return table
local function library_copy(name)
  if not library_copies[name] then
    local copy = {}
    for key, member in pairs(_G[name]) do
      copy[key] = member
    end
    library_copies[name] = copy
    if name == "string" then
      setmetatable(string, { __index = copy }) -- What a recipe adds becomes a method, as usual.
    end
  end
  return library_copies[name]
end

---A misspelt function gets its near miss, rather than an attempt to call nil.
---@param name string
---@return table
local function public_module(name)
  local module = require(name)
  return getmetatable(module) and module
    or setmetatable(module, {
      __index = function(_, member)
        local hint = report.hint(tostring(member), report.keys(module))
        if hint ~= "" then
          report.fail(nil, "there is no %s.%s%s", name, member, hint)
        end
      end,
    })
end

---@param name string
---@return table?
local function find_built_in(name)
  return MODULES[name] and public_module(name) or LUA_LIBRARIES[name] and library_copy(name) or nil
end

---@param globals table
---@param name any
---@return any
local function find_global(globals, name)
  if MODULES[name] then
    globals[name] = public_module(name)
    return globals[name]
  elseif WITHHELD[name] then
    report.fail(nil, "%s is not available in a recipe: %s", name, WITHHELD[name])
  end
  local known = report.keys(globals)
  lists.append(known, report.keys(MODULES))
  report.fail(nil, "the variable '%s' is not defined%s", name, report.hint(tostring(name), known))
end

---@return table
return function()
  require("host.report").expect_recipe()
  local globals = {
    emit = output.emit,
    finding = function(...)
      require("validate").finding(...)
    end,
    io = cut_down_library("io", { write = output.write }, "use fs.read, fs.write or print"),
    os = cut_down_library("os", { getenv = sandbox.environment }, "pass inputs with --set"),
    print = print_to_error_stream,
    setmetatable = set_plain_metatable,
  }
  for _, name in ipairs(LUA_GLOBALS) do
    globals[name] = _G[name]
  end
  for name in pairs(LUA_LIBRARIES) do
    globals[name] = library_copy(name)
  end
  globals._G = globals
  globals.require = loader.new_require(globals, find_built_in)
  function globals.load(chunk, name, _, environment)
    return load(chunk, name, "t", environment or globals)
  end

  -- A global that was assigned, even nil, is defined.
  local assigned = {}
  return setmetatable(globals, {
    __index = function(_, name)
      return not assigned[name] and find_global(globals, name) or nil
    end,
    __newindex = function(_, name, value)
      assigned[name] = true
      rawset(globals, name, value)
    end,
  })
end
