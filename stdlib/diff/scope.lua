-- Compares the two sides of one scope. It runs in workers, and so gives plain data.

local deletion = require "diff.deletion"
local fields = require "diff.fields"
local host = require "host.diff"
local lists = require "runtime.lists"
local pairing = require "diff.pairing"
local revisions = require "diff.revisions"
local snapshot = require "diff.snapshot"
local validate = require "validate"

---@class diff.Change
---@field status "added"|"removed"|"changed"
---@field identity diff.Identity
---@field home string? Only where the identity alone is ambiguous.
---@field fields diff.Field[]
---@field note string?

---@class diff.Outcome
---@field changes diff.Change[]
---@field findings validate.Finding[] In what is new or changed. The rest is not this change's fault.

---@class diff.Sides
---@field old diff.Snapshot
---@field record diff.Record? The scope on the old side.
---@field scope diff.Scope
---@field entries diff.Entry[]
---@field declaration Tree?

---Most resources are the same byte for byte, and need not even be unpacked.
---@param sides diff.Sides
---@return diff.Entry[] old
---@return diff.Entry[] new
local function unsettled(sides)
  local record, entries = sides.record, sides.entries
  if not record or not sides.scope.name then
    return record and snapshot.entries(sides.old, record) or {}, lists.copy(entries)
  end
  local is_old, is_same, new = {}, {}, {}
  for _, number in ipairs(record.resources) do
    is_old[sides.old.packed[number]] = true
  end
  for _, entry in ipairs(entries) do
    local bytes = host.pack(entry.doc)
    is_same[bytes] = is_old[bytes]
    new[#new + 1] = not is_old[bytes] and entry or nil
  end
  return snapshot.entries(sides.old, record, is_same), new
end

---@param entries diff.Entry[]
---@param strip fun(doc: Tree): Tree
---@return diff.Entry[]
local function stripped(entries, strip)
  local copies = {}
  for position, entry in ipairs(entries) do
    copies[position] = { doc = strip(entry.doc), home = entry.home, whole = entry.doc }
  end
  return copies
end

---@param pair diff.Pair
---@param sides diff.Sides
---@return string?
local function note_on(pair, sides)
  local app, notes = sides.declaration, {}
  if not app or not sides.record then
    return nil
  elseif pair.old and pair.new and rawequal(pair.new.whole, app) then
    return revisions.of_application(pair.old.whole, app)
  elseif not pair.new then
    notes[1] = deletion.pruning(pair.old.whole, app, sides.scope.is_empty)
  elseif sides.record.has_failed then
    notes[1] = "or unknown, as the base fails"
  end
  notes[#notes + 1] = revisions.of_resource(app)
  return #notes > 0 and table.concat(notes, "; ") or nil
end

---@param pair diff.Pair
---@param sides diff.Sides
---@return diff.Change?
local function change_of(pair, sides)
  local status, found = "removed", {}
  if pair.new and pair.old then
    status, found = "changed", fields.between(pair.old.doc, pair.new.doc, true)
  elseif pair.new then
    status, found = "added", { fields.whole(nil, pair.new.doc, true) }
  end
  if pair.new and #found == 0 then
    return nil
  end
  return { status = status, identity = pair.identity, fields = found, note = note_on(pair, sides) }
end

---@param pair diff.Pair
---@return string
local function describe(pair)
  return pairing.describe(pair.identity)
end

---@param docs Tree[]
---@param scope diff.Scope
---@return validate.Finding[]
local function findings_in(docs, scope)
  local findings = {}
  local function keep(found)
    for _, finding in ipairs(found) do
      findings[#findings + 1] = finding.severity ~= "note" and finding or nil
    end
  end
  if scope.name then
    keep(validate.check(docs, { application = scope.name }))
  end
  -- Two overlays may each have a resource, which is no duplicate.
  for _, doc in ipairs(scope.name and {} or docs) do
    keep(validate.check { doc })
  end
  keep(#docs > 0 and validate.take(docs) or {})
  return findings
end

---@param sides diff.Sides
---@param strip fun(doc: Tree): Tree
---@return diff.Outcome
return function(sides, strip)
  local old, new = unsettled(sides)
  local declared = sides.record and sides.record.declaration
  if sides.declaration and host.pack(sides.declaration) ~= declared then
    table.insert(new, 1, { doc = sides.declaration })
    if declared then
      table.insert(old, 1, { doc = host.unpack(declared) })
    end
  end

  local found = pairing.pair(stripped(old, strip), stripped(new, strip))
  local _, counts = lists.distinct_names(sides.scope.name and {} or found, describe)
  local changes, touched = {}, {}
  for _, pair in ipairs(found) do
    local change = change_of(pair, sides)
    if change then
      local is_ambiguous = (counts[describe(pair)] or 0) > 1
      change.home = is_ambiguous and (pair.new or pair.old).home or nil
      changes[#changes + 1] = change
      touched[#touched + 1] = pair.new and pair.new.whole
    end
  end
  return { changes = changes, findings = findings_in(touched, sides.scope) }
end
