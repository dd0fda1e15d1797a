-- Secret resources: reading a key, and hiding the data for whatever shows one to a person.

local check = require "runtime.check"
local encoding = require "host.encoding"
local host = require "host.secret"
local report = require "runtime.report"
local tree = require "host.tree"

local secrets = {
  REDACTED = "<redacted>",
  redact = host.redact,
}

local LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

---A value of a Secret, from `stringData` or else decoded from `data`.
---@param doc Tree
---@param key string
---@return string?
function secrets.read_key(doc, key)
  for _, field in ipairs { "stringData", "data" } do
    local map = check.is(doc[field], "map") and doc[field] or {}
    local value = map[key]
    if type(value) == "string" then
      return field == "stringData" and value
        or encoding.decode_base64(value)
        or report.fail(map, "data.%s is not base64; encode it, or move it to stringData", key)
    elseif value ~= nil and value ~= null then
      report.fail(map, "%s.%s must be a string, not %s", field, key, check.describe(value))
    end
  end
end

---The map is made anew, since a comment in it may well hold an old value.
---@param doc Tree Edited in place.
---@param field string
local function hide_field(doc, field)
  local data, hidden = doc[field], tree.copy {}
  -- A map that replaced this one directly would take over its comments.
  doc[field] = data ~= nil and data ~= null and secrets.REDACTED or data
  if tree.kind(data) ~= "map" then
    return
  end
  for key in pairs(data) do
    hidden[key] = secrets.REDACTED
  end
  doc[field] = hidden
end

---The value, or a copy of it in which each Secret, at any depth, has its data hidden.
---@generic T
---@param value T
---@return T
function secrets.hidden(value)
  if type(value) ~= "table" then
    return value
  end
  local copy = tree.copy(value)
  local paths = tree.find_maps(copy, "kind", "Secret")
  for _, path in ipairs(paths) do
    local doc = tree.get(copy, path) or {}
    hide_field(doc, "data")
    hide_field(doc, "stringData")
    local annotations = tree.kind(doc) and tree.get(doc, "metadata.annotations")
    if tree.kind(annotations) == "map" and annotations[LAST_APPLIED] then
      annotations[LAST_APPLIED] = secrets.REDACTED
    end
  end
  return #paths > 0 and copy or value
end

return secrets
