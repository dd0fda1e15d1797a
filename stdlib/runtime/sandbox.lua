-- What this run was granted, for the code that runs within it. cli/grants.lua decides that.

local check = require "runtime.check"
local host = require "host.files"
local lists = require "runtime.lists"
local process = require "host.process"
local report = require "runtime.report"

local sandbox = {
  ---The real paths of the folders that the run may read whole.
  ---@type string[]
  roots = {},
  ---The real path of the working folder, once sealed.
  working_folder = "/",
  ---The flags of this run, once sealed.
  ---@type cli.Flags
  flags = nil,
}

---@type table<string, true>
local allowed_variables = {}

---Ends the granting of access, and takes from Lua's library what would make runs differ or escape.
function sandbox.close()
  allowed_variables = lists.as_set(sandbox.flags.allow_env)
  host.seal()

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

return sandbox
