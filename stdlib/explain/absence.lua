-- Why a field is not there.

local check = require "runtime.check"
local history = require "host.history"
local report = require "runtime.report"
local secrets = require "runtime.secrets"
local steps = require "explain.steps"
local trees = require "host.tree"
local walk = require "explain.walk"

local absence = {}

local MOST_COLLECTIONS_SEARCHED = 200

---@class explain.Cause
---@field relation "removed"|"skipped"
---@field link history.Link

---Cuts what a link replaced down to the field. Its inputs count too: a template may print the null.
---@param link history.Link Edited in place.
---@param path PathStep[]
---@param first integer The step that follows from the replaced values.
---@param causes explain.Cause[] Gains the removals of the field from those values.
---@return boolean had_field
local function narrow(link, path, first, causes)
  local kept, had_field = {}, false
  for _, old in ipairs(steps.predecessors(link)) do
    old.replaced = {}
    kept[#kept + 1] = first > #path and old or nil
    local has_rest = first <= #path and trees.kind(old.value)
    for _, place in ipairs(has_rest and walk.follow(walk.start(old.value), path, first) or {}) do
      if place.missed then
        absence.causes(place, path, causes)
      else
        table.insert(kept, history.trace(place.holder, place.key))
      end
    end
  end
  link.replaced = kept
  for _, input in ipairs(link.inputs) do
    had_field = narrow(input, path, first, causes) or had_field
  end
  return had_field or #kept > 0
end

---@param removal history.Link
---@param path PathStep[]
---@param first integer
---@param most_items integer That the holder can have had.
---@return integer? next
local function step_after(removal, path, first, most_items)
  -- Positions shift as items go, so any item may have been the one.
  if not removal.key and path[first].kind == "index" then
    return tonumber(path[first].key) <= most_items and first + 1 or nil
  end
  return walk.takes(path, first, removal.key or 0, (removal.replaced[1] or {}).value)
end

---@param place explain.Place Where the path breaks off.
---@param path PathStep[]
---@param causes explain.Cause[]
---@return explain.Cause[] causes
function absence.causes(place, path, causes)
  local first = place.missed --[[@as integer]]
  local is_collection = trees.kind(place.value)
  local links = is_collection and history.removals(place.value)
    or { history.trace(place.holder, place.key) }
  for _, link in ipairs(links) do
    local following = not is_collection and first
      or step_after(link, path, first, #place.value + #links)
    if following and narrow(link, path, following, causes) then
      table.insert(causes, { relation = "removed", link = link })
    end
  end

  local step = path[first]
  local line = step.kind == "match" and step.key .. ": " .. step.value or step.key .. ":"
  for _, link in ipairs(history.skips(line, place.holder, place.key)) do
    table.insert(causes, { relation = "skipped", link = link })
  end
  return causes
end

---@param place explain.Place Of a collection.
---@param step PathStep
---@return string
local function describe_lack(place, step)
  local holder = place.value
  if step.kind == "match" then
    local names = {}
    for _, item in pairs(holder) do
      local name = trees.kind(item) == "map" and item[step.key] or nil
      names[#names + 1] = name ~= nil and not trees.kind(name) and tostring(name) or nil
    end
    local hint = #names > 0 and not place.is_secret and report.choices(step.value, names) or ""
    return ("has no item with %s=%s%s"):format(step.key, step.value, hint)
  elseif next(holder) == nil then
    return "is empty"
  elseif trees.kind(holder) == "map" then
    return ("has no key '%s'%s"):format(step.key, report.hint(step.key, report.keys(holder)))
  elseif step.kind == "index" then
    return "has " .. report.counted(#holder, "item")
  end
  return "is a list; choose items with [1], [name=...] or [*]"
end

---The nearest entry of that key further down, for a path that leaves out some levels.
---@param place explain.Place
---@param key string
---@return string? path
local function find_deeper(place, key)
  local pending = { place }
  for _, outer in ipairs(pending) do
    for inner_key, value in pairs(outer.value) do
      if inner_key == key then
        return walk.extend(outer.path, key)
      elseif trees.kind(value) and #pending < MOST_COLLECTIONS_SEARCHED then
        table.insert(pending, walk.enter(outer, inner_key))
      end
    end
  end
end

---Says what is at the end of the way instead, with the near miss.
---@param place explain.Place
---@param path PathStep[]
---@return string
function absence.describe(place, path)
  local where =
    report.place(place.key and { place.holder, walk.extend("", place.key) } or place.holder)
  local step, is_collection = path[place.missed], trees.kind(place.value)
  local deeper = is_collection and step.kind == "key" and find_deeper(place, step.key)
  return secrets.redact(
    ("%s%s %s%s"):format(
      place.path == "" and "the resource" or place.path,
      where ~= "" and (" (%s)"):format(where) or "",
      is_collection and describe_lack(place, step) or "is " .. check.describe(place.value),
      deeper and "; there is " .. deeper or ""
    )
  )
end

return absence
