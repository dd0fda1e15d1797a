-- The globals that a recipe sees: an allow-list of Lua's own, and our modules.

local check = require "runtime.check"
local files = require "runtime.files"
local host = require "host.files"
local lists = require "runtime.lists"
local output = require "runtime.output"
local paths = require "runtime.paths"
local process = require "host.process"
local report = require "runtime.report"

local sandbox = {
  ---The real paths of the folders that `grant_root` has opened.
  ---@type string[]
  roots = {},
  ---The real path of the working folder, once sealed.
  working_folder = "/",
  ---The flags of this run, once sealed.
  ---@type cli.Flags
  flags = nil,
}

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

---@type table<string, true>
local allowed_variables = {}

---The enclosing Git checkout, or else the folder itself.
---@param folder string
---@return string
function sandbox.root_of(folder)
  local current = host.resolve(folder)
  while not host.kind(paths.join(current, ".git")) do
    if current == "/" then
      return folder
    end
    current = paths.split(current)
  end
  return current
end

---Lets the run read below the root of a file or a folder.
---@param path string
function sandbox.grant_root(path)
  local root = sandbox.root_of(host.kind(path) == "folder" and path or paths.split(path))
  host.grant(root, "read")
  table.insert(sandbox.roots, host.resolve(root))
  -- A linked worktree or a submodule keeps its remotes outside its own folder.
  if host.kind(paths.join(root, ".git")) == "file" then
    host.grant(require("sources.checkout").configuration_of(root), "read")
  end
end

---@param flags cli.Flags
local function grant_named_paths(flags)
  for _, path in ipairs(flags.values) do
    host.grant(path, "read")
  end
  for _, path in ipairs(flags.cluster_secrets) do
    host.grant(path, "read")
  end
  for _, path in ipairs(flags.schema) do
    host.grant(require("cli.inputs").reach_of(path), "read")
  end
  for _, repository in ipairs(flags.repo) do
    if host.kind(repository.folder) ~= "folder" then
      report.fail(nil, "--repo %s: there is no folder %s", repository.url, repository.folder)
    end
    host.grant(repository.folder, "read")
  end
  if flags.output then
    host.grant(flags.output, "write")
  end
  for _, folder in ipairs(flags.allow_read) do
    host.grant(folder, "read")
  end
  for _, folder in ipairs(flags.allow_write) do
    host.grant(folder, "write")
  end
end

---Grants what the flags name, and ends the granting of access.
---@param flags cli.Flags
function sandbox.seal(flags)
  sandbox.flags, sandbox.working_folder = flags, host.resolve "."
  grant_named_paths(flags)
  if flags.fetch then
    require("host.programs").grant "git"
    require("host.programs").grant "helm"
    host.grant(require("sources.lock").path(), "write")
  elseif flags.refresh then
    report.fail(nil, "--refresh goes with --fetch")
  end
  for _, name in ipairs(flags.allow_env) do
    allowed_variables[name] = true
  end
  host.seal()
  if #flags.schema + #flags.skip_rule > 0 then
    require("validate").configure(flags)
  end

  local randomseed = math.randomseed
  randomseed(0)
  rawset(math, "randomseed", function(seed, ...)
    check.argument("math.randomseed", "the seed", seed, "number")
    return randomseed(seed, ...)
  end)
  rawset(string, "dump", nil)
  getmetatable("").__metatable = false
end

---@param name string
---@return string?
function sandbox.environment(name)
  check.argument("os.getenv", "the name", name, "string")
  if not allowed_variables[name] then
    report.fail(
      nil,
      "cannot read the environment variable %s; allow it with --allow-env %s",
      name,
      name
    )
  end
  return process.environment(name)
end

---Data prints as YAML, unless it says how it prints.
---@param value any
---@return string
local function printed(value)
  if type(value) == "table" and not (getmetatable(value) or {}).__tostring then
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
function sandbox.load_file(path, globals)
  return compile(files.read(path), path, globals)
end

---@param name string
---@return string path
local function find_module(name)
  local stem = name:find "/" and name:gsub("%.lua$", "") or name:gsub("%.", "/")
  local file, folder = files.locate(stem .. ".lua"), files.locate(stem .. "/init.lua")
  return not files.kind(file) and files.kind(folder) and folder or file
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

---@param globals table
---@return fun(name: string): any
local function new_require(globals)
  local LOADING = {}
  local loaded = {}
  return function(name)
    check.argument("require", "the name", name, "string")
    if MODULES[name] then
      return public_module(name)
    elseif LUA_LIBRARIES[name] then
      return library_copy(name)
    end
    local path = find_module(name)
    local real = host.resolve(path)
    if loaded[real] == LOADING then
      report.fail(nil, "%s is required while it is still loading, or after it has failed", path)
    elseif loaded[real] == nil then
      local chunk = sandbox.load_file(path, globals)
      loaded[real] = LOADING
      local result = chunk(name, path)
      loaded[real] = result == nil or result
    end
    return loaded[real]
  end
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
function sandbox.new_globals()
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
  globals.require = new_require(globals)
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

return sandbox
