-- What a test may demand of a value.

local cases = require "test.cases"
local check = require "runtime.check"
local differences = require "test.differences"
local report = require "runtime.report"
local secrets = require "runtime.secrets"
local tree = require "host.tree"

local assertions = {}

---Fails, listing the differences, unless the two are the same data. The order of keys is ignored.
---
---    test.equal(app.spec.destination, { name = "prod", namespace = "shop" })
---@param got Value?
---@param want Value?
function assertions.equal(got, want)
  local text = differences(got, want)
  if text then
    report.fail(nil, "the values differ%s", text)
  end
end

local cut_to

---Pairs each wanted item with the next one that holds it, or else with the likeliest to be meant.
---@param got Tree
---@param part Tree
---@return Tree
local function cut_list_to(got, part)
  local cut, first = tree.list(), 1
  for _, wanted in ipairs(part) do
    local best, fewest, after = nil, math.huge, first
    for position = first, #got do
      local candidate = cut_to(got[position], wanted)
      local count = #tree.diff(wanted, candidate)
      if count < fewest then
        best, fewest, after = candidate, count, position + 1
      end
      if count == 0 then
        break
      end
    end
    cut[#cut + 1], first = best, after
  end
  return cut
end

---What is left of a value without the keys and items of which `part` says nothing.
---@param got any
---@param part any
---@return any
function cut_to(got, part)
  local kind = tree.kind(got)
  if kind and tree.kind(part) and next(part) == nil then
    -- Lua's {} may mean a list as well as a map.
    return part
  elseif not kind or kind ~= tree.kind(part) then
    return got
  elseif kind == "list" then
    return cut_list_to(got, part)
  end
  local cut = tree.copy {}
  for key, wanted in pairs(part) do
    cut[key] = cut_to(got[key], wanted)
  end
  return cut
end

---Fails unless `got` has all that `part` states. Maps may have more keys, and lists more items.
---
---    test.contains(deployment.spec.template.spec, { containers = { { name = "app" } } })
---@param got Tree
---@param part Tree The items of its lists must occur in the same order.
function assertions.contains(got, part)
  check.argument("test.contains", "the value", got, "table")
  check.argument("test.contains", "the part", part, "table")
  got, part = tree.copy(got), tree.copy(part)
  if not tree.equal(cut_to(got, part), part) then
    -- Cutting may drop the `kind` by which a Secret is known.
    local text = differences(cut_to(secrets.hidden(got), part), secrets.hidden(part))
    report.fail(nil, "the value lacks what was expected%s", text or " in a Secret's data")
  end
end

---Fails unless `body` raises an error, or reports a `finding`, whose message holds each of the texts.
---
---    test.fails(function() test.run("policy.lua") end, "must set a memory limit")
---@param body fun()
---@param ... string
function assertions.fails(body, ...)
  check.argument("test.fails", "the body", body, "function")
  local problem = cases.attempt(body)
  if not problem then
    report.fail(nil, "this was meant to fail, but did not")
  end
  for position = 1, select("#", ...) do
    local text = select(position, ...)
    check.argument("test.fails", "each text", text, "string")
    if not tostring(problem):find(text, 1, true) then
      report.fail(nil, "the message lacks '%s': %s", text, problem)
    end
  end
end

---Fails, with the findings, if a cluster would refuse any of these resources.
---@param docs Tree[]|Tree
function assertions.valid(docs)
  check.argument("test.valid", "the documents", docs, "table")
  cases.refuse(require("k8s.validation").validate(docs))
end

return assertions
