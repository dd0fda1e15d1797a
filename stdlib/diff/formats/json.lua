-- A report for programs. It leaves nothing out.

local host = require "host.diff"
local secrets = require "runtime.secrets"
local syntax = require "host.syntax"
local tree = require "host.tree"

local VERSION = 1

---@generic T
---@param items T[]
---@param convert? fun(item: T): Value
---@return Tree list Even an empty one.
local function list_of(items, convert)
  local list = tree.list()
  for position, item in ipairs(items) do
    list[position] = convert and convert(item) or item
  end
  return list
end

---@param removed diff.Removed
---@return table
local function convert_removed(removed)
  return {
    name = removed.name,
    cluster = removed.cluster,
    cascades = removed.cascades,
    reason = removed.reason,
    deleted = list_of(removed.deleted),
    kept = list_of(removed.kept),
  }
end

---@param field diff.Field
---@return table
local function convert_field(field)
  return {
    path = field.path,
    old = field.old and host.unpack(field.old),
    new = field.new and host.unpack(field.new),
    lines = field.lines and list_of(field.lines),
    reordered = field.is_order,
    immutable = field.is_immutable,
    origin = field.origin,
  }
end

---@param group diff.Group
---@return table
local function convert_group(group)
  return {
    status = group.status,
    note = group.note,
    count = #group.targets,
    resources = list_of(group.targets),
    fields = list_of(group.fields, convert_field),
  }
end

---@param report diff.Report
---@return string
return function(report)
  local whole = tree.copy { version = VERSION }
  whole.summary = report.counts
  whole.removed_applications = list_of(report.removed, convert_removed)
  whole.changes = list_of(report.groups, convert_group)
  whole.warnings = list_of(report.warnings)
  return syntax.write_json(secrets.redact_value(whole), "  ") .. "\n"
end
