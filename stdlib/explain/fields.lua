-- The explanation of a field of one resource, as plain data.

local absence = require "explain.absence"
local conditions = require "explain.conditions"
local history = require "host.history"
local lists = require "runtime.lists"
local secrets = require "runtime.secrets"
local steps = require "explain.steps"
local syntax = require "host.syntax"
local trees = require "host.tree"
local walk = require "explain.walk"

local fields = {}

---@class explain.Field
---@field path string
---@field parent string? Of an entry: the path of its holder.
---@field state "set"|"removed"|"skipped"|"unset"|"deleted"
---@field value string? As JSON, of a field that is set and has no entries.
---@field steps explain.Step[]
---@field entries explain.Field[]? Of a map or list: the values at any depth, and what was removed.
---@field note string? Of a field that is unset: what is there instead.

---@param place explain.Place
---@param doc Tree
---@return explain.Secrecy
local function secrecy_at(place, doc)
  return { values = place.is_secret, texts = doc.kind == "Secret" }
end

---Helm applies a subchart's defaults twice, so one removal may have been noted twice.
---@generic T
---@param list T[]
---@return T[]
local function without_repeats(list)
  local kept, seen = {}, {}
  for _, item in ipairs(list) do
    local identity = syntax.write_json(item)
    kept[#kept + 1] = not seen[identity] and item or nil
    seen[identity] = true
  end
  return kept
end

---@param place explain.Place
---@param doc Tree
---@param removals history.Link[] Those from its holder. A key may have been removed and set again.
---@return explain.Field
local function explain_value(place, doc, removals)
  local link = history.trace(place.holder, place.key)
  for _, removal in ipairs(removals) do
    if removal.key and removal.key == place.key then
      lists.append(link.replaced, removal.replaced)
    end
  end
  local step = steps.of(link, "set", secrecy_at(place, doc))
  return { path = place.path, state = "set", value = step.value, steps = { step } }
end

---@param place explain.Place Of a collection.
---@param doc Tree
---@param removal history.Link
---@return explain.Field
local function explain_removal(place, doc, removal)
  local old, secrecy = (removal.replaced[1] or {}).value, secrecy_at(place, doc)
  secrecy.values = secrecy.values or secrets.is_hidden_key(place.value, removal.key)
  -- The position that an item had is not known, so one without a name is shown as [*].
  local path = walk.extend(place.path, removal.key or 0, old):gsub("%[0%]$", "[*]")
  return { path = path, state = "removed", steps = { steps.of(removal, "removed", secrecy) } }
end

---@param place explain.Place Of a collection.
---@param doc Tree
---@param entries explain.Field[]
---@return explain.Field[] entries
local function explain_entries(place, doc, entries)
  local removals = history.removals(place.value)
  for key, value in pairs(place.value) do
    local inner = walk.enter(place, key)
    if not walk.is_branch(value) then
      table.insert(entries, explain_value(inner, doc, removals))
      entries[#entries].parent = place.path
    end
    if trees.kind(value) then
      explain_entries(inner, doc, entries)
    end
  end
  for _, removal in ipairs(removals) do
    if not removal.key or place.value[removal.key] == nil then
      table.insert(entries, explain_removal(place, doc, removal))
      entries[#entries].parent = place.path
    end
  end
  return entries
end

---Adds the conditions under which the same template would have written the key in another way.
---@param step explain.Step
---@param place explain.Place
---@param doc Tree
local function add_choices(step, place, doc)
  local links = type(place.key) == "string" and history.skips(place.key .. ":", place.holder) or {}
  for _, link in ipairs(links) do
    if link.file == step.file then
      table.insert(step.steps, steps.of(link, "chosen", secrecy_at(place, doc)))
    end
  end
end

---@param place explain.Place
---@param doc Tree
---@return explain.Field
local function explain_present(place, doc)
  local field = { path = place.path, state = "set", steps = {} }
  if not walk.is_branch(place.value) then
    field = explain_value(place, doc, history.removals(place.holder))
    add_choices(field.steps[1], place, doc)
  end
  local entries = trees.kind(place.value) and explain_entries(place, doc, {}) or {}
  field.entries = entries[1] and without_repeats(entries) or nil
  return field
end

---@param place explain.Place
---@param doc Tree
---@param path PathStep[]
---@return explain.Field
local function explain_absent(place, doc, path)
  local step, secrecy = path[place.missed], secrecy_at(place, doc)
  local rest = step.rest:find "^[.[]" and step.rest or "." .. step.rest
  local field = { path = (place.path .. rest):gsub("^%.", ""), state = "unset", steps = {} }
  -- What was removed is no longer there to say whether it was a Secret's data.
  for later = place.missed, #path do
    local is_any = path[later].kind == "all" and doc.kind == "Secret"
    secrecy.values = secrecy.values or is_any or secrets.is_hidden_key(place.value, path[later].key)
  end
  local causes = absence.causes(place, path, {})
  for _, link in ipairs(conditions.of_patch(doc, path, place.missed)) do
    table.insert(causes, { relation = "skipped", link = link })
  end
  for position, cause in ipairs(causes) do
    field.state = position == 1 and cause.relation or field.state
    field.steps[position] = steps.of(cause.link, cause.relation, secrecy)
  end
  field.steps = without_repeats(field.steps)
  field.note = field.state == "unset" and absence.describe(place, path) or nil
  return field
end

---@param doc Tree
---@param path PathStep[]
---@return explain.Field[] fields One for each match of the path.
function fields.explain(doc, path)
  local found, ends = {}, walk.follow(walk.start(doc), path, 1)
  walk.check_ends(ends, path)
  for position, place in ipairs(ends) do
    found[position] = place.missed and explain_absent(place, doc, path)
      or explain_present(place, doc)
  end
  return found
end

---@param deletion explain.Deletion
---@param path PathStep[]
---@return explain.Field[]
function fields.explain_deleted(deletion, path)
  local doc, cause = deletion.doc, history.trace(deletion.holder, deletion.key)
  local found = fields.explain(doc, path)
  for _, field in ipairs(found) do
    local step, old = steps.of(cause, "removed", secrecy_at(walk.start(doc), doc)), field.steps[1]
    if field.value then
      old.relation, step.steps = "replaced", { old }
    end
    field.state, field.steps, field.value, field.entries = "deleted", { step }, nil, nil
    field.note = nil
  end
  return found
end

---@param omitted { kind: string, link: history.Link }[] Of one kind.
---@return explain.Field
function fields.explain_omitted(omitted)
  local kind, causes = omitted[1].kind, {}
  for position, each in ipairs(omitted) do
    causes[position] = steps.of(each.link, "skipped", { values = kind == "Secret" })
  end
  return { path = "the chart's " .. kind, state = "skipped", steps = without_repeats(causes) }
end

return fields
