-- Runs what is under test as the command line would, and gives its documents.

local cases = require "test.cases"
local check = require "runtime.check"
local files = require "runtime.files"
local lists = require "runtime.lists"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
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
  if files.kind(files.locate(recipe)) == "folder" or recipe:find "%.ya?ml$" then
    report.fail(nil, "test.run takes a recipe; for %s, use test.render", recipe)
  end
  local docs =
    require "render.recipe"(files.locate(recipe), tree.copy(options.params or {}), options.env)
  validate.add(require("validate.output")(docs))
  cases.refuse(validate.take(docs))
  return docs
end

---@class test.RenderOptions
---@field params? table<string, Value> The values of a chart, or the `params` of a recipe, at the path.
---@field app? string A glob: only the Applications of this name.
---@field cluster? string A glob: only the Applications on this cluster.

local RENDER_RULES = { params = "map", app = "string", cluster = "string" }

---The flags of the run, but for those that are a test's own to state.
---@param options test.RenderOptions
---@return cli.Flags
local function flags_for(options)
  return setmetatable({
    params = tree.copy(options.params or {}),
    values = {},
    set = {},
    set_string = {},
    app = { options.app },
    cluster = { options.cluster },
    keep_going = false,
    stop_at_apps = false,
    shard = false,
  }, { __index = sandbox.flags })
end

---Returns what `gitops-lua render` makes of a path. Findings fail the test, as they would the run.
---
---    local docs = test.render("apps/", { app = "shop-*", cluster = "tokyo" })
---@param path string Applications, a chart, a kustomization, a recipe, a folder or a glob.
---@param options? test.RenderOptions
---@return Tree[] docs
function recipes.render(path, options)
  check.argument("test.render", "the path", path, "string")
  options = check.options("test.render", options, RENDER_RULES)
  local flags, findings_in = flags_for(options), require "render.findings"
  local read = require("render.inputs").read({ files.locate(path) }, flags)
  if options.params and next(read.packages) == nil then
    report.fail(nil, "test.render: params are for a chart or a recipe, and %s is neither", path)
  end
  local found, scopes = validate.take(read.docs), require "render.scopes"
  local docs, matched = scopes.gather(read, flags --[[@as render.Choice]], function(...)
    lists.append(found, findings_in(...))
  end)
  if matched == 0 and (options.app or options.cluster) then
    report.fail(nil, "test.render: no Application in %s matches `app` and `cluster`", path)
  end
  cases.refuse(found)
  return docs
end

return recipes
