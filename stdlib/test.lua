-- Tests for recipes and generators: the global `test` of the files that `gitops-lua test` runs.
--
--     test("scales the web tier", function()
--       test.equal(scale(docs)[1].spec.replicas, 3)
--     end)

local check = require "runtime.check"
local report = require "runtime.report"
local secrets = require "runtime.secrets"
local syntax = require "host.syntax"
local tree = require "host.tree"

---@class test.Result
---@field name string
---@field problem string? Nil if it passed.

---@class test
---@overload fun(name: string, body: fun())
local test = {
  ---@type test.Result[]
  results = {},
}

---@param value any
---@return string
local function show(value)
  return value == nil and "nothing" or syntax.write_json(value)
end

---The two sides of a change, without any Secret's data.
---@param change tree.Change
---@param hidden Tree[] What was got and what was wanted, each with its Secrets hidden.
---@return string got
---@return string want
local function show_sides(change, hidden)
  local sides, is_secret = { change.new, change.old }, false
  for side = 1, 2 do
    local shown = tree.kind(hidden[side]) and tree.get(hidden[side], change.path)
    is_secret = is_secret or shown == secrets.REDACTED
    sides[side] = shown or sides[side]
  end
  return show(is_secret and sides[1] and secrets.REDACTED or sides[1]),
    show(is_secret and sides[2] and secrets.REDACTED or sides[2])
end

---Fails, listing the differences, unless the two are the same data.
---@param got Value?
---@param want Value?
function test.equal(got, want)
  local lines, hidden = {}, nil
  for position, change in ipairs(tree.diff(want, got)) do
    hidden = hidden or { secrets.hidden(got), secrets.hidden(want) }
    local path = change.path ~= "" and change.path .. ": " or ""
    lines[position] = ("\n  %sgot %s, want %s"):format(path, show_sides(change, hidden))
  end
  if #lines > 0 then
    report.fail(nil, "the values differ%s", table.concat(lines))
  end
end

---Fails unless `body` raises an error whose message holds each of the texts.
---@param body fun()
---@param ... string
function test.fails(body, ...)
  check.argument("test.fails", "the body", body, "function")
  local succeeded, problem = xpcall(body, report.handler)
  if succeeded then
    report.fail(nil, "this was meant to fail, but did not")
  end
  for _, text in ipairs { ... } do
    if not tostring(problem):find(text, 1, true) then
      report.fail(nil, "the message lacks '%s': %s", text, problem)
    end
  end
end

return setmetatable(test --[[@as table]], {
  __call = function(_, name, body)
    check.argument("test", "the name", name, "string")
    check.argument("test", "the body", body, "function")
    local passed, problem = xpcall(body, report.handler)
    table.insert(test.results, { name = name, problem = not passed and problem or nil })
  end,
}) --[[@as test]]
