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

---Hides the strings that a recipe has called secret. That comes before a value is written, since
---quotes, indentation and cuts would keep a secret from being recognised.
---@param value any A tree is edited in place.
---@return any
function secrets.redact_value(value)
  if type(value) == "string" then
    return secrets.redact(value)
  end
  for _, path in ipairs(tree.kind(value) and host.find_strings(value) or {}) do
    tree.set(value, path, secrets.redact(tree.get(value, path)))
  end
  return value
end

---A misspelt `stringdata` holds secrets no less.
---@param key any
---@return boolean
local function is_data_key(key)
  return type(key) == "string" and key ~= "metadata" and key:lower():find "data" ~= nil
end

---Whether what a map has under a key is a Secret's data.
---@param map any
---@param key any
---@return boolean
function secrets.is_hidden_key(map, key)
  local is_secret = tree.kind(map) == "map" and map.kind == "Secret"
  return key == LAST_APPLIED or is_secret and is_data_key(key)
end

---The map is made anew, since a comment in it may well hold an old value.
---@param data Tree
---@return Tree
local function keys_of(data)
  local hidden = tree.copy {}
  for key in pairs(data) do
    hidden[key] = secrets.REDACTED
  end
  return hidden
end

---@param doc Tree Edited in place.
---@param field string
local function hide_field(doc, field)
  local data = doc[field]
  -- A map that replaced this one directly would take over its comments.
  doc[field] = data ~= nil and data ~= null and secrets.REDACTED or data
  if tree.kind(data) == "map" then
    doc[field] = keys_of(data)
  end
end

---kubectl copies a whole Secret, as JSON, into one of its annotations.
---@param value any
---@return boolean
function secrets.is_applied_secret(value)
  return type(value) == "string" and value:find '^{.*"kind":"Secret"' ~= nil
end

---Hides that annotation in a Secret's `metadata` or `annotations`, taken on their own.
---@param copy Tree Edited in place.
---@return boolean has_it
local function hide_applied_secret(copy)
  local annotations = tree.kind(copy.annotations) == "map" and copy.annotations or copy
  local has_it = secrets.is_applied_secret(annotations[LAST_APPLIED])
  if has_it then
    annotations[LAST_APPLIED] = secrets.REDACTED
  end
  return has_it
end

---Hides the data that was taken from Secrets and put in plain tables, which a copy does not know.
---@param plain table
---@param copy Tree Edited in place.
---@return boolean has_any
local function hide_taken_data(plain, copy)
  local has_any = false
  for key, value in pairs(plain) do
    if host.is_data(value) then
      copy[key] = secrets.REDACTED
      copy[key], has_any = keys_of(value), true
    elseif type(value) == "table" and not tree.kind(value) then
      has_any = hide_taken_data(value, copy[key]) or has_any
    end
  end
  return has_any
end

---The value, or a copy of it in which each Secret, at any depth, has its data hidden.
---@generic T
---@param value T
---@return T
function secrets.hidden(value)
  if type(value) ~= "table" then
    return value
  elseif host.is_data(value) then
    return keys_of(value)
  end
  local copy = tree.copy(value)
  local has_taken_data = not tree.kind(value) and hide_taken_data(value, copy)
  has_taken_data = hide_applied_secret(copy) or has_taken_data
  local paths = tree.find_maps(copy, "kind", "Secret")
  for _, path in ipairs(paths) do
    local doc = tree.get(copy, path) or {}
    for key in pairs(tree.kind(doc) and doc or {}) do
      if is_data_key(key) then
        hide_field(doc, key)
      end
    end
    local annotations = tree.kind(doc) and tree.get(doc, "metadata.annotations")
    if tree.kind(annotations) == "map" and annotations[LAST_APPLIED] then
      annotations[LAST_APPLIED] = secrets.REDACTED
    end
  end
  return (has_taken_data or #paths > 0) and copy or value
end

return secrets
