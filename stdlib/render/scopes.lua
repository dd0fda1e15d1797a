-- From what the paths hold to resources, a scope at a time: those that no Application deploys, and
-- then those of each Application that is chosen. Every command that renders goes this way.

local failures = require "render.failures"
local fleet = require "render.fleet"
local lists = require "runtime.lists"
local owners = require "runtime.owners"
local process = require "host.process"
local progress = require "render.progress"
local report = require "runtime.report"
local tree = require "tree"

local scopes = {}

---How much garbage may gather between collections. Little outlives one Application, so each is cheap,
---but with less than the small allowance they take much of the time.
local GARBAGE_ALLOWANCE = 32 * 1024 * 1024
local SMALL_GARBAGE_ALLOWANCE = 8 * 1024 * 1024

---`app` is nil where a recipe has rendered the Application itself.
---@class render.ScopeVisitor
---@field take_unowned? fun(batches: Tree[][]) Two batches may hold the same resource.
---May run in a worker, so it returns plain data.
---@field work fun(docs: Tree[], owner: render.Owner, app: render.Application?): any
---@field take? fun(result: any, owner: render.Owner, app: render.Application?) Gets those results, in order.
---@field fail fun(problem: string, name: string, app: render.Application?) The run goes on if this returns.
---@field reports_failures? boolean Otherwise one ends the run, or under --keep-going is written at the end.
---@field reset? function Runs before an Application is rendered, in the same process.
---@field is_frugal? boolean It keeps no results in memory, which is then held level at some cost in time.
---@field activity? string For the line of progress, such as "rendered".

---@param choice render.Choice
---@return boolean
function scopes.is_filtered(choice)
  return #(choice.app or {}) + #(choice.cluster or {}) > 0
end

---A filter that chooses nothing is more likely a slip than meant.
---@param choice render.Choice
---@param matched integer From `visit`.
function scopes.check_matched(choice, matched)
  if matched == 0 and scopes.is_filtered(choice) then
    report.fail(nil, "no Application matches --app and --cluster; render --stop-at-apps prints all")
  end
end

---@param read render.Inputs
---@return Tree[][]
local function unowned_batches(read)
  local batches = {}
  for position, batch in ipairs(read.batches) do
    batches[position] = owners.group(batch)
  end
  return batches
end

---Visits the Applications that a recipe has rendered itself.
---@param read render.Inputs
---@param choice render.Choice
---@param visitor render.ScopeVisitor
---@return integer matched
local function visit_owned(read, choice, visitor)
  local matched = 0
  for _, group in ipairs((select(2, owners.group(read.docs)))) do
    if fleet.is_chosen(choice, group.owner) then
      if fleet.is_in_shard(choice, matched) then
        local result = visitor.work(group.docs, group.owner)
        if visitor.take then
          visitor.take(result, group.owner)
        end
      end
      matched = matched + 1
    end
  end
  return matched
end

---@param applications Tree[]
---@param choice render.Choice
---@param visitor render.ScopeVisitor
---@param meet? fun(doc: Tree)
---@return integer matched
local function visit_fleet(applications, choice, visitor, meet)
  local function show_progress(done, known, has_more)
    local total = has_more and known .. "+" or known
    progress.show(("%s %d of %s Applications"):format(visitor.activity, done, total))
  end
  local problems = {}
  process.allow_garbage(visitor.is_frugal and SMALL_GARBAGE_ALLOWANCE or GARBAGE_ALLOWANCE)
  local succeeded, outcome = xpcall(fleet.render, report.handler, applications, choice, {
    meet = meet,
    reset = visitor.reset,
    is_frugal = visitor.is_frugal,
    work = function(app, docs)
      return visitor.work(docs, app.owner, app)
    end,
    take = function(app, result)
      if visitor.take then
        visitor.take(result, app.owner, app)
      end
    end,
    fail = function(problem, name, app)
      if not visitor.reports_failures then
        if not choice.keep_going then
          error(problem, 0)
        end
        table.insert(problems, problem)
      end
      visitor.fail(problem, name, app)
    end,
    progress = visitor.activity and show_progress,
  })
  progress.erase()
  for _, problem in ipairs(failures.fold(problems)) do
    report.write(problem .. "\n")
  end
  if not succeeded then
    error(outcome, 0)
  end
  return outcome
end

---Only a run that follows every Application can tell which ones nothing leads to.
---@param read render.Inputs
---@param choice render.Choice
---@param visitor render.ScopeVisitor
---@return integer matched
local function visit_applications(read, choice, visitor)
  if #read.sources == 0 or scopes.is_filtered(choice) or choice.shard then
    return visit_fleet(read.applications, choice, visitor)
  end
  local origins = {}
  local matched = visit_fleet(read.applications, choice, visitor, function(doc)
    local origin = tree.origin(doc, "kind")
    if origin then
      origins[origin.file] = true
    end
  end)
  require "render.unreached"(read.sources, origins)
  return matched
end

---@param read render.Inputs
---@param choice render.Choice
---@param visitor render.ScopeVisitor
---@return integer matched The Applications that `app` and `cluster` choose, in any shard.
function scopes.visit(read, choice, visitor)
  if choice.stop_at_apps then
    return visit_fleet(read.applications, choice, visitor)
  end
  if visitor.take_unowned and not scopes.is_filtered(choice) and fleet.is_in_shard(choice, 0) then
    visitor.take_unowned(unowned_batches(read))
  end
  return visit_owned(read, choice, visitor) + visit_applications(read, choice, visitor)
end

---All the resources, as trees of this process.
---@param read render.Inputs
---@param choice render.Choice
---@param inspect? fun(docs: Tree[], owner: render.Owner?, app: render.Application?) Sees each scope.
---@return Tree[] docs
---@return integer? matched Nil if an Application has failed.
function scopes.gather(read, choice, inspect)
  local all, has_failed = {}, false
  local function add(docs, owner, app)
    lists.append(all, docs)
    if inspect then
      inspect(docs, owner, app)
    end
  end
  -- Trees do not cross between processes.
  local matched = scopes.visit(read, setmetatable({ jobs = 1 }, { __index = choice }), {
    take_unowned = function(batches)
      for _, batch in ipairs(batches) do
        add(batch)
      end
    end,
    work = add,
    fail = function()
      has_failed = true
    end,
  })
  return all, not has_failed and matched or nil
end

return scopes
