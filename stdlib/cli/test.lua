-- gitops-lua test: runs *_test.lua files, and prints TAP.

local cases = require "test.cases"
local commit = require "runtime.commit"
local documents = require "runtime.documents"
local files = require "runtime.files"
local fill_params = require "recipe.fill_params"
local format_tap = require "test.tap"
local glob = require "runtime.glob"
local grants = require "cli.grants"
local host = require "host.files"
local loader = require "recipe.loader"
local new_globals = require "recipe.globals"
local paths = require "runtime.paths"
local report = require "runtime.report"
local snapshots = require "test.snapshots"
local workers = require "runtime.workers"

---@param operands string[]
---@return string[]
local function find_test_files(operands)
  local found = {}
  for _, operand in ipairs(operands) do
    local kind = files.kind(operand)
    if kind == "folder" then
      glob.walk(operand, function(path)
        found[#found + 1] = path:find "_test%.lua$" and path or nil
      end)
    elseif kind then
      found[#found + 1] = operand
    else
      files.fail_to_read(operand)
    end
  end
  return documents.without_repeats(found)
end

---@param test_file string
local function allow_update(test_file)
  local path = snapshots.path_of(test_file)
  if host.link(paths.split(path)) then
    report.fail(nil, "%s is a symbolic link, which --update will not write through", path)
  end
  host.grant(path, "write")
end

---@param path string
---@param flags cli.Flags
---@return test.Outcome
local function run_file(path, flags)
  files.base = paths.split(path)
  snapshots.open(path, flags.update or false)
  local globals = new_globals()
  globals.test = require "test"
  local outcome = { notes = {} }
  local problem = cases.attempt(function()
    loader.load_file(path, globals)()
    outcome = snapshots.close()
  end)
  if problem then
    cases.add { name = path, problem = problem }
  end
  return { path = path, results = cases.results, notes = outcome.notes, change = outcome.change }
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  local operands = #flags.operands > 0 and flags.operands or { "." }
  for _, operand in ipairs(operands) do
    grants.add_root(operand)
  end
  local found = find_test_files(operands)
  for _, path in ipairs(flags.update and found or {}) do
    allow_update(path)
  end
  fill_params(flags)
  grants.seal(flags)
  -- Snapshots must hold at any time.
  require("host.template").fix()

  -- Each file has a process to itself, so it gives the same results alone as among the others.
  local outcomes = {}
  for position, path in ipairs(found) do
    outcomes[position] = workers.apart(function()
      return run_file(path, flags)
    end, path)
  end
  local tap, count, failures = format_tap(outcomes)
  if count == 0 then
    report.fail(nil, "no test ran; tests are calls of test(name, function) in *_test.lua files")
  end
  for _, outcome in ipairs(outcomes) do
    if outcome.change then
      files.write(outcome.change.path, outcome.change.content)
    end
  end
  return math.max(commit.finish(tap), failures > 0 and 1 or 0)
end
