-- gitops-lua test: runs *_test.lua files, and prints TAP.

local files = require "runtime.files"
local glob = require "runtime.glob"
local inputs = require "cli.inputs"
local paths = require "runtime.paths"
local process = require "host.process"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local secrets = require "runtime.secrets"
local test = require "test"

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
  return found
end

---@param path string
local function run_file(path)
  files.base = paths.split(path)
  local globals = sandbox.new_globals()
  globals.test = test
  local passed, problem = xpcall(function()
    sandbox.load_file(path, globals)()
  end, report.handler)
  if not passed then
    table.insert(test.results, { name = path, problem = problem })
  end
end

---@return string tap
---@return boolean passed
local function format_results()
  local lines, passed = { ("1..%d\n"):format(#test.results) }, true
  for number, result in ipairs(test.results) do
    local name = secrets.redact(result.name):gsub("[\\#]", "\\%0"):gsub("[\r\n]", " ")
    lines[#lines + 1] = ("%s %d - %s\n"):format(result.problem and "not ok" or "ok", number, name)
    if result.problem then
      lines[#lines + 1] = "# " .. secrets.redact(result.problem):gsub("\n", "\n# ") .. "\n"
      passed = false
    end
  end
  return table.concat(lines), passed
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  local operands = #flags.operands > 0 and flags.operands or { "." }
  for _, operand in ipairs(operands) do
    sandbox.grant_root(operand)
  end
  inputs.fill_params(flags)
  sandbox.seal(flags)

  for _, path in ipairs(find_test_files(operands)) do
    run_file(path)
  end
  if #test.results == 0 then
    report.fail(nil, "no test ran; tests are calls of test(name, function) in *_test.lua files")
  end
  local tap, passed = format_results()
  process.write(tap)
  return passed and 0 or 1
end
