-- Runs the tests of one file, and keeps their results.

local check = require "runtime.check"
local report = require "runtime.report"
local secrets = require "runtime.secrets"
local validate = require "validate"

---@class test.Result
---@field name string
---@field problem string? Why it failed.
---@field skipped string? Why it did not run.

local cases = {
  ---@type test.Result[]
  results = {},
  ---The name of the test that is running.
  ---@type string?
  current = nil,
}

---Results outlive this process, and its knowledge of what is secret.
---@param result test.Result
function cases.add(result)
  for field, text in pairs(result) do
    result[field] = secrets.redact(text)
  end
  table.insert(cases.results, result)
end

---Fails if any of the findings is an error, with the text that a run would print.
---@param findings validate.Finding[]
function cases.refuse(findings)
  if validate.has_errors(findings) then
    error((require("validate.display").text(findings, false):gsub("\n$", "")), 0)
  end
end

---Calls a function, which also fails if it reports a `finding`, as a run would.
---@param body function
---@return string? problem
function cases.attempt(body)
  local outer = validate.take()
  local succeeded, problem = xpcall(function()
    body()
    cases.refuse(validate.take())
  end, report.handler)
  report.pass_on_memory_error(problem)
  validate.take()
  validate.add(outer)
  return not succeeded and problem or nil
end

---A test inside another is named after that too.
---@param name string
---@return string
local function full_name(name)
  return cases.current and cases.current .. ": " .. name or name
end

---@param name string
---@param body fun()
function cases.run(name, body)
  check.argument("test", "the name", name, "string")
  check.argument("test", "the body", body, "function")
  local outer = cases.current
  cases.current = full_name(name)
  -- No test may depend on how many numbers those before it drew.
  math.randomseed(0)
  cases.add { name = cases.current, problem = cases.attempt(body) }
  cases.current = outer
end

---Lists a test as skipped, without running it.
---
---    test.skip("renders the new region", "its cluster is not in the inventory yet")
---@param name string
---@param reason? string|function A body may stay in its place.
function cases.skip(name, reason)
  check.argument("test.skip", "the name", name, "string")
  cases.add { name = full_name(name), skipped = type(reason) == "string" and reason or "" }
end

---Whether every test so far has run to its end.
---@return boolean
function cases.are_whole()
  for _, result in ipairs(cases.results) do
    if result.problem or result.skipped then
      return false
    end
  end
  return true
end

return cases
