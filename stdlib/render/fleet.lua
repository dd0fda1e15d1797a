-- Renders Applications, and those that they deploy, level by level and on several cores.
-- Applications are made a batch at a time, and what comes of each is handed over and let go, so
-- that little more than their names builds up.

local Application = require "render.application"
local encoding = require "host.encoding"
local host_report = require "host.report"
local kinds = require "k8s.kinds"
local lists = require "runtime.lists"
local report = require "runtime.report"
local syntax = require "host.syntax"
local tree = require "tree"
local workers = require "runtime.workers"

local fleet = {}

local DEEPEST_LEVEL = 16
local BATCH_SIZE = 1000 -- Each batch forks anew, and its workers copy every page that they touch.
local SMALL_BATCH_SIZE = 250 -- For a frugal visitor.
local UNFORKED_BATCH_SIZE = 20 -- What is let go early costs the collector least.
local HASH_LENGTH = 16

---@class render.Choice
---@field app? string[] Globs.
---@field cluster? string[]
---@field shard? { index: integer, count: integer }
---@field jobs? integer
---@field stop_at_apps? boolean An Application gives itself in place of its resources.
---@field allow_cycles? boolean
---@field keep_going? boolean

---@class render.Visitor
---@field work fun(app: render.Application, docs: Tree[]): any May run in a worker, so it returns plain data.
---@field take fun(app: render.Application, result: any) Gets those results, in order.
---@field fail fun(problem: string, name: string, app: render.Application?) The run goes on if this returns.
---@field meet? fun(doc: Tree) Sees each Application or ApplicationSet that is given or deployed.
---@field reset? function Runs before each Application, where that is rendered.
---@field is_frugal? boolean Holds fewer Applications at a time.
---@field progress? fun(done: integer, known: integer, has_more: boolean)

---@class render.Task
---@field app render.Application
---@field parent render.Task?
---@field turn integer Decides its shard.
---@field is_shared boolean Every shard knows of it.
---@field is_wanted boolean Otherwise it is rendered only to find Applications.

---@class render.Fleet
---@field choice render.Choice
---@field visitor render.Visitor
---@field met table<integer, string> By owner: a hash of the Application's spec, and its place.
---@field namesakes table<string, integer>? By namespace and name: the first owner. Nil once one repeats.
---@field families { docs: Tree[], parent: render.Task? }[] What was given, and what each parent deploys.
---@field batch render.Task[]
---@field matched integer
---@field done integer
---@field known integer
---@field has_more boolean Applications of this level are yet to be made.
local Fleet = {}
Fleet.__index = Fleet

---@param globs string[]?
---@param ... string?
---@return boolean
local function matches(globs, ...)
  for _, glob in ipairs(globs or {}) do
    for _, text in pairs { ... } do
      if encoding.matches_glob(text, glob) then
        return true
      end
    end
  end
  return #(globs or {}) == 0
end

---@param choice render.Choice
---@param owner render.Owner
---@param server string?
---@return boolean
function fleet.is_chosen(choice, owner, server)
  return matches(choice.app, owner.name) and matches(choice.cluster, owner.cluster, server)
end

---@param choice render.Choice
---@param turn integer From 0.
---@return boolean
function fleet.is_in_shard(choice, turn)
  return not choice.shard or turn % choice.shard.count == choice.shard.index - 1
end

---@param app render.Application
---@param parent render.Task?
---@return string[]? names From the Application back to itself.
---@return integer depth
local function cycle_of(app, parent)
  local names = { app.name }
  while parent do
    table.insert(names, 1, parent.app.name)
    if parent.app.owner == app.owner then
      return names, #names
    end
    parent = parent.parent
  end
  return nil, #names
end

---One name for two clusters is right where each has an Argo CD of its own, so one warning is enough.
---@param app render.Application
function Fleet:check_name(app)
  if not self.namesakes then
    return
  end
  local key = app.namespace .. "/" .. app.name
  local first = self.namesakes[key]
  self.namesakes[key] = app.owner.number
  if first then
    self.namesakes = nil
    report.warn(
      { app.doc, "metadata.name" },
      "the Application %s is also at %s, for another cluster; one Argo CD cannot hold both",
      app.name,
      self.met[first]:sub(HASH_LENGTH + 1)
    )
  end
end

---An Application is often met twice: as a file, and as a resource of its parent.
---@param app render.Application
---@param parent render.Task?
---@return boolean
function Fleet:is_new(app, parent)
  local where, earlier = { app.doc, "metadata.name" }, self.met[app.owner.number]
  local hash = encoding.sha256(syntax.write_json(app.doc.spec, nil, true)):sub(1, HASH_LENGTH)
  local cycle, depth = cycle_of(app, parent)
  if cycle and not self.choice.allow_cycles then
    report.fail(
      where,
      "these Applications deploy each other in a cycle: %s; if that is meant, run with --allow-cycles",
      table.concat(cycle, " -> ")
    )
  elseif depth > DEEPEST_LEVEL then
    report.fail(where, "Applications nest more than %d deep here; is this a cycle?", DEEPEST_LEVEL)
  elseif earlier and not cycle and earlier:sub(1, HASH_LENGTH) ~= hash then
    report.fail(
      where,
      "the Application %s is also at %s, with another spec; rename one, or render only the top one",
      app.name,
      earlier:sub(HASH_LENGTH + 1)
    )
  elseif not earlier then
    self:check_name(app)
    self.met[app.owner.number] = hash .. report.place(where)
  end
  return not earlier
end

---Shards take turns among the Applications that all of them know of: those given, and those of a
---parent that all of them render. Any other stays in the shard of its parent.
---@param app render.Application
---@param parent render.Task?
---@param turn integer
---@return boolean matches
function Fleet:enlist(app, parent, turn)
  local choice = self.choice
  local is_shared = not parent or parent.is_shared and parent.app:looks_like_parent()
  local is_ours = not is_shared or fleet.is_in_shard(choice, turn)
  local is_match = fleet.is_chosen(choice, app.owner, app.destination.server)
  local is_wanted = is_match and is_ours
  local is_searched = not choice.stop_at_apps
    and (app:looks_like_parent() or is_ours and app:is_local())
  if is_wanted or is_searched then
    local task =
      { app = app, parent = parent, turn = turn, is_shared = is_shared, is_wanted = is_wanted }
    table.insert(self.batch, task)
    self.known = self.known + 1
  end
  self.matched = self.matched + (is_match and 1 or 0)
  return is_match
end

---Calls a function. Its failure is blamed on a document, and goes to the visitor.
---@param doc Tree
---@param parent render.Task?
---@param run function
function Fleet:guard(doc, parent, run)
  local succeeded, problem = xpcall(run, report.handler)
  if not succeeded then
    report.pass_on_memory_error(problem)
    local name = tostring(tree.get(doc, "metadata.name", doc.kind))
    self.visitor.fail(parent and parent.app:blame(problem) or problem, name)
  end
end

---Gives the Applications that a document stands for, one at a time.
---@param doc Tree
---@param parent render.Task?
---@return fun(): Tree?
function Fleet:applications_of(doc, parent)
  local expansion = coroutine.create(function()
    if doc.kind == "Application" then
      coroutine.yield(doc)
      return
    end
    self:guard(doc, parent, function()
      require "argo.expand"(doc, { each = coroutine.yield })
    end)
  end)
  -- coroutine.wrap would put a line of this file before the message of an error.
  return function()
    local succeeded, outcome = coroutine.resume(expansion)
    if not succeeded then
      error(outcome, 0)
    end
    return outcome
  end
end

---A visitor that keeps its results makes the parent grow, and each fork dearer. Batches grow with
---it, or the forks would take quadratic time.
---@return number
function Fleet:batch_size()
  if self.choice.stop_at_apps then
    return UNFORKED_BATCH_SIZE
  end
  return self.visitor.is_frugal and SMALL_BATCH_SIZE or math.max(BATCH_SIZE, self.done / 2)
end

---Enlists the Applications of one family, and renders each batch that becomes full.
---@param docs Tree[] Applications and ApplicationSets.
---@param parent render.Task?
function Fleet:admit(docs, parent)
  local turn = parent and parent.turn + 1 or 0
  for _, doc in ipairs(docs) do
    if self.visitor.meet then
      self.visitor.meet(doc)
    end
    for own in self:applications_of(doc, parent) do
      self:guard(own, parent, function()
        local app = Application.new(own)
        app.set, app.parent = own ~= doc and doc or nil, parent and parent.app
        if self:is_new(app, parent) and self:enlist(app, parent, turn) then
          turn = turn + 1
        end
      end)
      if #self.batch >= self:batch_size() then
        self:render_batch()
      end
    end
  end
end

---@class render.Outcome
---@field result any
---@field children Tree[]
---@field problem string?

---@param task render.Task
---@return render.Outcome
function Fleet:render(task)
  local app, docs, children = task.app, { task.app.doc }, {}
  if not self.choice.stop_at_apps then
    docs = app:render()
    children = lists.filter(docs, Application.kind_of)
  end
  if #children > 0 then
    -- The parent process needs them as trees, with their origins.
    workers.hand_back()
  end
  return { children = children, result = task.is_wanted and self.visitor.work(app, docs) or nil }
end

---No Application sees the CRDs of another, or the result would depend on which worker had which.
---@param task render.Task
---@return render.Outcome
function Fleet:attempt(task)
  if self.visitor.reset then
    self.visitor.reset()
  end
  return kinds.apart(function()
    local dropped = not task.is_wanted and host_report.drop_warnings(true)
    local succeeded, outcome = xpcall(Fleet.render, report.handler, self, task)
    if not task.is_wanted then
      host_report.drop_warnings(dropped)
    end
    return succeeded and outcome or { children = {}, problem = outcome }
  end)
end

---@param task render.Task
---@param outcome render.Outcome
function Fleet:conclude(task, outcome)
  local app = task.app
  local problem = outcome.problem and app:blame(outcome.problem)
  if task.is_wanted and problem then
    self.visitor.fail(problem, app.name, app)
  elseif task.is_wanted then
    self.visitor.take(app, outcome.result)
  elseif problem and app:looks_like_parent() then
    report.warn(nil, "%s was not searched for Applications: %s", app.name, problem)
  end
  if #outcome.children > 0 then
    table.insert(self.families, { docs = outcome.children, parent = task })
  end
  self.done = self.done + 1
  if self.visitor.progress then
    self.visitor.progress(self.done, self.known, self.has_more)
  end
end

function Fleet:render_batch()
  local tasks = self.batch
  self.batch = {}
  for _, task in ipairs(tasks) do
    -- What is only searched must give no warnings, so all its work waits for `attempt`.
    if task.is_wanted and not self.choice.stop_at_apps then
      -- A failure comes up again when the Application is rendered, in its turn.
      report.try(task.app.prepare, task.app)
    end
  end
  workers.run({
    count = #tasks,
    work = function(position)
      return self:attempt(tasks[position])
    end,
    take = function(position, outcome)
      self:conclude(tasks[position], outcome)
    end,
    describe = function(position)
      return tasks[position].app:describe()
    end,
  }, self.choice.stop_at_apps and 1 or self.choice.jobs) -- To print one costs less than to fork.
end

---@param docs Tree[] Applications and ApplicationSets.
---@param choice render.Choice
---@param visitor render.Visitor
---@return integer matched The Applications met that `app` and `cluster` choose, in any shard.
function fleet.render(docs, choice, visitor)
  local state = setmetatable({
    choice = choice,
    visitor = visitor,
    met = {},
    namesakes = {},
    families = { { docs = docs } },
    batch = {},
    matched = 0,
    done = 0,
    known = 0,
    has_more = true,
  }, Fleet)
  while #state.families > 0 do
    local level = state.families
    state.families, state.has_more = {}, true
    for _, family in ipairs(level) do
      state:admit(family.docs, family.parent)
    end
    state.has_more = false
    state:render_batch()
  end
  return state.matched
end

return fleet
