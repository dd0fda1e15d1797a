-- Runs what is under test as the command line would, and gives its documents.

local cases = require "test.cases"
local check = require "runtime.check"
local files = require "runtime.files"
local tree = require "host.tree"
local validate = require "validate"

local recipes = {}

---@class test.RunOptions
---@field params? table<string, Value> What the recipe gets as `params`.
---@field env? table<string, string> What `os.getenv` gives it.

---Runs a recipe, and returns what it emits. Findings fail the test, as they would fail the run.
---
---    local docs = test.run("web.lua", { params = { replicas = 3 } })
---@param recipe string
---@param options? test.RunOptions
---@return Tree[] docs
function recipes.run(recipe, options)
  check.argument("test.run", "the recipe", recipe, "string")
  options = check.options("test.run", options, { params = "map", env = "map" })
  local docs =
    require "render.recipe"(files.locate(recipe), tree.copy(options.params or {}), options.env)
  validate.add(require("validate.output")(docs))
  cases.refuse(validate.take(docs))
  return docs
end

return recipes
