-- Renders the new side against a snapshot of the old, and sums up what differs.

local Groups = require "diff.groups"
local compare_scope = require "diff.scope"
local deletion = require "diff.deletion"
local host = require "host.diff"
local lists = require "runtime.lists"
local pairing = require "diff.pairing"
local side = require "diff.side"
local snapshot = require "diff.snapshot"

---@class diff.Removed: diff.Verdict
---@field name string
---@field cluster string
---@field deleted diff.Identity[]
---@field kept diff.Identity[]

---@class diff.Report
---@field removed diff.Removed[] Applications.
---@field groups diff.Group[]
---@field counts table<string, integer> As in diff.Groups.
---@field findings validate.Finding[]
---@field failures string[] Of the new side.
---@field warnings string[] Filled by the command.
---@field matched integer

---@class diff.Review
---@field old diff.Snapshot
---@field strip fun(doc: Tree): Tree
---@field records table<string, diff.Record> The old scopes, by key.
---@field namesakes table<string, diff.Record|false> The same by object; false where there are several.
---@field present table<string, string|true> By the key of a scope that is still there: its packed Application.
---@field failed table<string, true> Names.
---@field sets table<string, Tree> The new ApplicationSets.
---@field undecided { scope: diff.Scope, result: diff.Result }[] Either new, or moved from another cluster.
---@field groups diff.Groups
---@field report diff.Report
local Review = {}
Review.__index = Review

---@class diff.Result
---@field outcome diff.Outcome
---@field if_moved diff.Outcome? Should it prove to be its namesake on another cluster.

---@param scope diff.Scope
---@param entries diff.Entry[]
---@param declaration Tree?
---@return diff.Result
function Review:work(scope, entries, declaration)
  local function against(record)
    local sides = {
      old = self.old,
      record = record,
      scope = scope,
      entries = entries,
      declaration = declaration,
    }
    return compare_scope(sides, self.strip)
  end
  local record = self.records[scope.key]
  local namesake = not record and self.namesakes[scope.object]
  return { outcome = against(record), if_moved = namesake and against(namesake) or nil }
end

---@param scope diff.Scope
---@param outcome diff.Outcome
function Review:keep(scope, outcome)
  for _, change in ipairs(outcome.changes) do
    self.groups:add(scope, change)
  end
  lists.append(self.report.findings, outcome.findings)
end

---@param scope diff.Scope
---@param result diff.Result
---@param declaration Tree?
function Review:take(scope, result, declaration)
  self.present[scope.key] = declaration and host.pack(declaration) or true
  if result.if_moved then
    table.insert(self.undecided, { scope = scope, result = result })
  else
    self:keep(scope, result.outcome)
  end
end

---An Application whose destination changes is not deleted, and Argo CD forgets the old cluster.
function Review:settle_moves()
  for _, case in ipairs(self.undecided) do
    local scope, outcome = case.scope, case.result.outcome
    local former = self.namesakes[scope.object].scope
    if not self.present[former.key] then
      self.present[former.key] = self.present[scope.key]
      outcome = case.result.if_moved --[[@as diff.Outcome]]
      for _, change in ipairs(outcome.changes) do
        if change.identity.kind == "Application" then
          change.note = ("if %s is another cluster, its resources stay there too"):format(
            former.cluster
          )
        end
      end
    end
    self:keep(scope, outcome)
  end
end

---Whether it may be missing only because something failed to render.
---@param scope diff.Scope
---@return boolean
function Review:is_in_doubt(scope)
  local parent = self.records[scope.parent]
  return self.failed[scope.name]
    or self.failed[scope.set and scope.set:match "/(.*)"]
    or parent ~= nil and self:is_in_doubt(parent.scope)
end

---@param record diff.Record
---@return diff.Verdict
function Review:verdict(record)
  local scope = record.scope
  local old_set, parent = self.old.sets[scope.set], self.records[scope.parent]
  local living = self.present[scope.parent]
  return deletion.verdict {
    app = host.unpack(record.declaration),
    old_set = old_set and host.unpack(old_set),
    new_set = self.sets[scope.set],
    parent = parent and host.unpack(living or parent.declaration),
    parent_verdict = parent and not living and self:verdict(parent) or nil,
  }
end

---@param record diff.Record
---@return diff.Removed
function Review:removed(record)
  local app, verdict = host.unpack(record.declaration), self:verdict(record)
  local removed = {
    name = record.scope.name,
    cluster = record.scope.cluster,
    cascades = verdict.cascades,
    reason = verdict.reason,
    deleted = {},
    kept = {},
  }
  local docs = {}
  for position, entry in ipairs(snapshot.entries(self.old, record)) do
    docs[position] = entry.doc
  end
  local is_deleted, needs_confirmation = deletion.cascade(verdict.cascades and docs or {}, app)
  for _, doc in ipairs(docs) do
    table.insert(is_deleted[doc] and removed.deleted or removed.kept, pairing.identity(doc))
  end
  if needs_confirmation then
    removed.reason = removed.reason .. "; Delete=confirm holds the deletion until it is confirmed"
  end
  return removed
end

function Review:find_removed()
  for _, record in ipairs(self.old.records) do
    local scope = record.scope
    local is_gone = not self.present[scope.key] and not self:is_in_doubt(scope)
    if is_gone and record.declaration then
      table.insert(self.report.removed, self:removed(record))
    elseif is_gone then
      self:keep(scope, self:work(scope, {}).outcome)
    end
  end
  table.sort(self.report.removed, function(a, b)
    return a.cascades and not b.cascades
  end)
end

---@param old diff.Snapshot
---@param strip fun(doc: Tree): Tree
---@return diff.Review
local function new_review(old, strip)
  local records, namesakes = {}, {}
  for _, record in ipairs(old.records) do
    local object = record.scope.object
    records[record.scope.key] = record
    if object then
      namesakes[object] = namesakes[object] == nil and record
    end
  end
  return setmetatable({
    old = old,
    strip = strip,
    records = records,
    namesakes = namesakes,
    present = {},
    failed = {},
    sets = {},
    undecided = {},
    groups = Groups.new(),
    report = { removed = {}, findings = {}, failures = {}, warnings = {} },
  }, Review)
end

---@param old diff.Snapshot
---@param source diff.Source
---@param flags cli.Flags
---@param strip fun(doc: Tree): Tree Takes the ignored fields out.
---@return diff.Report
return function(old, source, flags, strip)
  local review = new_review(old, strip)
  local report = review.report
  report.matched = side.visit(source, flags, {
    work = function(...)
      return review:work(...)
    end,
    take = function(...)
      review:take(...)
    end,
    fail = function(problem, name)
      if not flags.keep_going then
        error(problem, 0)
      end
      table.insert(report.failures, problem)
      review.failed[name] = true
    end,
    meet_set = function(object, set)
      review.sets[object] = set
    end,
  })
  review:settle_moves()
  review:find_removed()
  report.groups, report.counts = review.groups:list(), review.groups.counts
  return report
end
