-- Tests for recipes and generators: the global `test` of the files that `gitops-lua test` runs.

local assertions = require "test.assertions"
local cases = require "test.cases"
local recipes = require "test.recipes"
local report = require "runtime.report"
local snapshots = require "test.snapshots"

---Runs one test. It passes unless its body raises an error.
---
---    test("scales the web tier", function()
---      test.equal(k8s.replicas(docs, { name = "web" }, 3)[1].spec.replicas, 3)
---    end)
---@class test
---@overload fun(name: string, body: fun())
local test = {
  contains = assertions.contains,
  equal = assertions.equal,
  fails = assertions.fails,
  render = recipes.render,
  run = recipes.run,
  skip = cases.skip,
  snapshot = snapshots.check,
  valid = assertions.valid,
}

return setmetatable(test --[[@as table]], {
  __call = function(_, name, body)
    cases.run(name, body)
  end,
  __index = function(members, name)
    local hint = report.choices(tostring(name), report.keys(members))
    report.fail(nil, "there is no test.%s%s", name, hint)
  end,
}) --[[@as test]]
