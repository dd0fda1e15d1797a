-- Chains transforms over a list of documents, which they edit in place.
--
--     pipeline(yaml.load_all "install.yaml"):namespace("argocd"):checksum():emit()

local check = require "runtime.check"
local k8s = require "k8s"
local output = require "runtime.output"
local relay = require "runtime.relay"
local report = require "runtime.report"

-- stylua: ignore
local BUILT_IN = {
  "add", "annotations", "checksum", "each", "filter", "images", "labels", "namespace", "override",
  "patch", "prefix", "reject", "replicas", "sort", "suffix",
}

---What `pipeline(docs)` returns. Each `k8s` transform is a method, without its first argument.
---@class Pipeline
---@field [string] fun(self: Pipeline, ...: any): Pipeline
local methods = {}

---@type table<Pipeline, Tree[]>
local contents = setmetatable({}, { __mode = "k" })

---@param chain any
---@param name string
---@return Tree[]
local function docs_of(chain, name)
  if not contents[chain] then
    report.fail(nil, "call the stage with a colon, as in pipeline(docs):%s(...)", name)
  end
  return contents[chain]
end

---Ends the chain, and returns its documents.
---@return Tree[]
function methods:docs()
  return docs_of(self, "docs")
end

---Ends the chain, and emits its documents.
function methods:emit()
  output.emit(docs_of(self, "emit"))
end

local metatable = {
  __docs = methods.docs,
  __index = function(_, name)
    if not methods[name] then
      local hint = report.hint(tostring(name), report.keys(methods))
      report.fail(
        nil,
        "there is no stage '%s'%s",
        name,
        hint ~= "" and hint or "; add one with pipeline.stage"
      )
    end
    return relay.from_here(methods[name])
  end,
}

---@class pipeline
---@overload fun(docs: Tree[]|Tree): Pipeline
local pipeline = {}

---Adds a stage to every pipeline.
---
---    pipeline.stage("pause", function(docs, selector)
---      k8s.each(docs, selector, function(doc) doc.spec.paused = true end)
---    end)
---@param name string
---@param transform fun(docs: Tree[], ...: any): Tree[]? Edits `docs`, or returns others.
function pipeline.stage(name, transform)
  check.argument("pipeline.stage", "the name", name, "string")
  check.argument("pipeline.stage", "the stage", transform, "function")
  if methods[name] then
    report.fail(nil, "there is already a stage '%s'; choose another name", name)
  end
  methods[name] = function(chain, ...)
    local docs = docs_of(chain, name)
    local result = transform(docs, ...)
    result = contents[result] or result
    if result ~= nil and result ~= docs then
      check.argument("the stage " .. name, "what it returns", result, "list")
      -- The caller's array is the one that -w writes back.
      require("k8s.selection").refill(docs, result)
    end
    return chain
  end
end

for _, name in ipairs(BUILT_IN) do
  pipeline.stage(name, k8s[name])
end

return setmetatable(pipeline --[[@as table]], {
  __call = function(_, docs)
    check.argument("pipeline", "the documents", docs, "table")
    local chain = setmetatable({}, metatable)
    contents[chain] = contents[docs] or check.is(docs, "list") and docs or { docs }
    return chain
  end,
}) --[[@as pipeline]]
