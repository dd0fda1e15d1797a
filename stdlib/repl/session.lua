-- Runs entries one after another, in one set of globals.

local check = require "runtime.check"
local commit = require "runtime.commit"
local display = require "repl.display"
local encoding = require "host.encoding"
local files = require "runtime.files"
local host_secret = require "host.secret"
local interrupt = require "host.interrupt"
local lists = require "runtime.lists"
local new_globals = require "recipe.globals"
local output = require "runtime.output"
local process = require "host.process"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local screen = require "repl.screen"
local secrets = require "runtime.secrets"
local validate = require "validate"

---A shorter value, such as `true`, is hidden only as a result, or it would spoil every display.
local SHORTEST_SECRET = 6

---@class repl.Session
---@field globals table
---@field loaded Tree[] What `docs` held at the start.
---@field own table<string, function> The globals that only the REPL has.
---@field lines string[] What the running entry will show.
---@field is_whole boolean? The lines are not to be cut to the screen.
---@field taken table<string, true> What the running entry has read from Secrets.
local Session = {}
Session.__index = Session

---@param lines string[]
function Session:show(lines)
  lists.append(self.lines, lines)
end

---@param value string From a Secret's `data` or `stringData`.
function Session:take_secret(value)
  local decoded = encoding.decode_base64(value)
  for _, text in ipairs { value, decoded } do
    self.taken[text] = true
    if #text >= SHORTEST_SECRET then
      require("secret.redaction").add(text)
    end
  end
end

function Session:add_own_functions()
  local own = self.own
  function own.help(subject)
    self:show(require("repl.help").about(subject, self.globals))
  end
  function own.more(amount)
    check.options("more", { amount = amount }, { amount = { "all" } })
    self.is_whole = amount ~= nil
    self:show(screen.rest())
  end
  function own.why(doc, path)
    if type(doc) ~= "table" then
      report.fail(
        nil,
        'why takes a map or a list and a path in it, as in why(docs[1], "spec.replicas")'
      )
    end
    check.argument("why", "the path", path or "", "string")
    self:show(screen.split(require("explain").describe(doc, path, screen.paint, self.loaded)))
  end
  for name, implementation in pairs(own) do
    self.globals[name] = implementation
  end
end

---@param docs Tree[]
---@return repl.Session
function Session.new(docs)
  local self = setmetatable({ globals = new_globals(), own = {}, lines = {}, taken = {} }, Session)
  self.globals.docs, self.globals.arg, self.globals._ = check.as_list(docs), {}, nil
  self.loaded = lists.copy(docs)
  self:add_own_functions()
  host_secret.watch(function(value)
    self:take_secret(value)
  end)
  return self
end

---@param results table Packed.
function Session:show_results(results)
  local first = results[1]
  -- Whoever types only the name wants the call.
  if first ~= nil and (first == self.own.help or first == self.own.more) then
    first()
    return
  end
  for position = 1, results.n do
    local value = results[position]
    local is_secret = self.taken[value] or secrets.is_applied_secret(value)
    self:show(display.value(is_secret and secrets.REDACTED or value, self.globals))
  end
  if first ~= nil then
    self.globals._ = first
  end
end

---@param entry fun(): table
---@return boolean passed What it emitted has no findings.
function Session:evaluate(entry)
  local results
  local docs, text = output.capture(function()
    results = entry()
  end)
  validate.add(validate.check(docs, { places = output.places }))
  if not validate.conclude(docs) then
    return false
  end
  self:show(text ~= "" and screen.lines_of(text) or {})
  self:show(display.documents(docs))
  self:show_results(results)
  return true
end

---An entry is like a run of a recipe: only if it succeeds does it print, and write its files.
---@param entry fun(): table
---@return integer status
function Session:run(entry)
  self.lines, self.is_whole, self.taken = {}, false, {}
  process.limit_time(sandbox.flags.timeout or 0)
  local succeeded, outcome, was_interrupted = interrupt.run(function()
    return self:evaluate(entry)
  end, report.handler)
  process.limit_time(0)
  local status = succeeded and (outcome and 0 or 1) or 2
  if status == 0 then
    succeeded, outcome = pcall(commit.finish, screen.page(self.lines, self.is_whole))
    status = succeeded and 0 or 2
  end
  if not succeeded then
    report.write(was_interrupted and "\ninterrupted\n" or tostring(outcome) .. "\n")
    validate.take()
  end
  files.forget()
  return status
end

return Session
