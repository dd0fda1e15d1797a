-- The old side of a comparison, as plain data that can leave the process which rendered it.

local host = require "host.diff"
local side = require "diff.side"

local snapshot = {}

---@class diff.Record
---@field scope diff.Scope
---@field resources integer[] Positions in the snapshot's `packed`.
---@field homes table<integer, string>
---@field declaration string? Packed.
---@field has_failed true? Its resources are unknown.

---@class diff.Snapshot
---@field has_operand table<string, true>
---@field records diff.Record[]
---@field packed string[] Each resource once, however many Applications deploy it.
---@field sets table<string, string> Packed ApplicationSets, by NAMESPACE/NAME.
---@field problems string[]
---@field matched integer

---@param entries diff.Entry[]
---@return { packed: string[], homes: table<integer, string> }
local function pack_entries(_, entries)
  local packed, homes = {}, {}
  for position, entry in ipairs(entries) do
    packed[position], homes[position] = host.pack(entry.doc), entry.home
  end
  return { packed = packed, homes = homes }
end

---With --base or --keep-going, what cannot be rendered is listed instead of ending the run.
---@param source diff.Source
---@param flags cli.Flags
---@return diff.Snapshot
function snapshot.take(source, flags)
  local taken = { has_operand = {}, records = {}, packed = {}, sets = {}, problems = {} }
  for _, operand in ipairs(source.operands) do
    taken.has_operand[operand] = true
  end
  local positions = {}
  local function pass_over(problem)
    if not flags.base and not flags.keep_going then
      error(problem, 0)
    end
    table.insert(taken.problems, problem)
  end
  local function add_record(scope, result, declaration)
    local record = { scope = scope, resources = {}, homes = result.homes }
    for position, bytes in ipairs(result.packed) do
      if not positions[bytes] then
        table.insert(taken.packed, bytes)
        positions[bytes] = #taken.packed
      end
      record.resources[position] = positions[bytes]
    end
    record.declaration = declaration and host.pack(declaration)
    record.has_failed = result.has_failed
    table.insert(taken.records, record)
  end

  source.pass_over = flags.base and pass_over
  taken.matched = side.visit(source, flags, {
    work = pack_entries,
    take = add_record,
    fail = function(problem, _, scope, declaration)
      pass_over(problem)
      if scope then
        add_record(scope, { packed = {}, homes = {}, has_failed = true }, declaration)
      end
    end,
    meet_set = function(object, set)
      taken.sets[object] = host.pack(set)
    end,
  })
  return taken
end

---@param taken diff.Snapshot
---@param record diff.Record
---@param except? table<string, any> By packed resource: those to leave out.
---@return diff.Entry[]
function snapshot.entries(taken, record, except)
  local entries = {}
  for position, number in ipairs(record.resources) do
    local bytes = taken.packed[number]
    if not (except and except[bytes]) then
      entries[#entries + 1] = { doc = host.unpack(bytes), home = record.homes[position] }
    end
  end
  return entries
end

return snapshot
