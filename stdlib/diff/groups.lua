-- Gathers changes, so that one which many resources share is told once. Resources that share only
-- some of their changes are in one group for those, and in others for the rest.

---@class diff.Target: diff.Identity
---@field application string?
---@field cluster string?
---@field home string?

---@class diff.Group
---@field status "added"|"removed"|"changed"
---@field note string?
---@field targets diff.Target[]
---@field fields diff.Field[]
---@field is_immutable boolean

---@class diff.Groups
---@field targets diff.Target[]
---@field counts table<string, integer> Of resources, by status, and of those that are "immutable".
---@field private shared table<string, diff.Shared>
---@field private order diff.Shared[]
local Groups = {}
Groups.__index = Groups

---@class diff.Shared
---@field change diff.Change The first that had it.
---@field field diff.Field?
---@field numbers integer[] Of its targets.

---@return diff.Groups
function Groups.new()
  local counts = { added = 0, removed = 0, changed = 0, immutable = 0 }
  return setmetatable({ targets = {}, counts = counts, shared = {}, order = {} }, Groups)
end

---The lines around a change may name the cluster, and so do not count.
---@param field diff.Field
---@return string
local function key_of(field)
  local lines = {}
  for _, line in ipairs(field.lines or {}) do
    lines[#lines + 1] = line:find "^[-+\\]" and line or nil
  end
  local flags = (field.is_immutable and "!" or "") .. (field.is_order and "^" or "")
  return ("s4s4s4s4s4"):pack(
    field.path,
    flags,
    field.old or "",
    field.new or "",
    table.concat(lines, "\n")
  )
end

---Notes that the latest target has a change, which is the same wherever its key is.
---@param key string
---@param change diff.Change
---@param field diff.Field?
function Groups:share(key, change, field)
  local shared = self.shared[key]
  if not shared then
    shared = { change = change, field = field, numbers = {} }
    self.shared[key], self.order[#self.order + 1] = shared, shared
  end
  shared.numbers[#shared.numbers + 1] = #self.targets
end

---@param scope diff.Scope
---@param change diff.Change
function Groups:add(scope, change)
  local target = change.identity --[[@as diff.Target]]
  local is_immutable = false
  target.application, target.cluster, target.home = scope.name, scope.cluster, change.home
  table.insert(self.targets, target)
  -- Names do not count, since they often hold that of the cluster.
  local verb = ("s4s4"):pack(change.status, change.note or "")
  local kind = ("s4s4"):pack(target.kind or "", target.group or "")
  if #change.fields == 0 then
    self:share(verb .. kind, change)
  end
  for _, field in ipairs(change.fields) do
    -- Metadata means the same in every kind, and a chart's version is a label on all that it makes.
    local is_general = field.path:find "^metadata%."
    self:share(verb .. (is_general and "" or kind) .. key_of(field), change, field)
    is_immutable = is_immutable or field.is_immutable == true
  end
  self.counts[change.status] = self.counts[change.status] + 1
  self.counts.immutable = self.counts.immutable + (is_immutable and 1 or 0)
end

local RANKS = { removed = 1, immutable = 2, changed = 3, added = 4 }

---@param group diff.Group
---@return integer
local function rank_of(group)
  return RANKS[group.is_immutable and "immutable" or group.status]
end

---What can do harm comes first, and then what reaches furthest.
---@return diff.Group[]
function Groups:list()
  local groups, by_targets = {}, {}
  for _, shared in ipairs(self.order) do
    local key = table.concat(shared.numbers, " ")
    local group = by_targets[key]
    if not group then
      local change = shared.change
      group = { status = change.status, note = change.note, targets = {}, fields = {} }
      for position, number in ipairs(shared.numbers) do
        group.targets[position] = self.targets[number]
      end
      by_targets[key], groups[#groups + 1] = group, group
    end
    group.fields[#group.fields + 1] = shared.field
    group.is_immutable = group.is_immutable
      or shared.field ~= nil and shared.field.is_immutable == true
  end
  table.sort(groups, function(a, b)
    return rank_of(a) < rank_of(b) or rank_of(a) == rank_of(b) and #a.targets > #b.targets
  end)
  return groups
end

return Groups
