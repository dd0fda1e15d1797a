-- The differences between two values, for a person to read.

local colour = require "runtime.colour"
local fields = require "diff.fields"
local pairing = require "diff.pairing"
local rows = require "diff.rows"
local tree = require "host.tree"

local diff = {}

---@param value any
---@return diff.Entry[]? entries Nil unless it is a list of resources, or empty.
local function entries_of(value)
  local entries = {}
  value = type(value) == "table" and tree.copy(value)
  if tree.kind(value) ~= "list" and not tree.equal(value, tree.list()) then
    return nil
  end
  for position, doc in ipairs(value) do
    if not pairing.identity(doc).kind then
      return nil
    end
    entries[position] = { doc = doc, position = position }
  end
  return entries
end

---@param list string[]
---@param old any
---@param new any
local function add_fields(list, old, new)
  for _, field in ipairs(fields.between(old, new)) do
    rows.add_field(list, field)
  end
end

---@param list string[]
---@param old diff.Entry[]
---@param new diff.Entry[]
local function add_resources(list, old, new)
  local latest, is_reordered = 0, false
  for _, pair in ipairs(pairing.pair(old, new)) do
    local before, after = pair.old and pair.old.doc, pair.new and pair.new.doc
    local name = pairing.describe(pair.identity)
    if before and after then
      is_reordered, latest = is_reordered or pair.old.position < latest, pair.old.position
    end
    if not before or not after then
      list[#list + 1] = (before and "- %s: removed" or "+ %s: added"):format(name)
      rows.add_values(list, fields.whole(before, after), "   ")
    elseif not tree.equal(before, after) then
      list[#list + 1] = "~ " .. name
      add_fields(list, before, after)
    end
  end
  list[#list + 1] = is_reordered and "~ the documents are in another order" or nil
end

---Two lists of resources are compared by identity, and list items by key. Secrets stay hidden.
---@param old Value?
---@param new Value?
---@param paint? colour.Painter
---@return string? text Whole lines. Nil exactly when `tree.equal` holds.
function diff.describe(old, new, paint)
  if tree.equal(old, new) then
    return nil
  end
  local list, old_entries, new_entries = {}, entries_of(old), entries_of(new)
  if old_entries and new_entries then
    add_resources(list, old_entries, new_entries)
  else
    add_fields(list, old, new)
  end
  return rows.text(list, paint or colour.plain)
end

return diff
