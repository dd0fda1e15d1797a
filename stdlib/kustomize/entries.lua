-- The entries of a tree, each named by its holder and key, as the transformers need them.

local edits = require "k8s.edits"
local host = require "host.fields"
local report = require "runtime.report"
local trees = require "host.tree"

local entries = {
  copy = host.copy,
  put = host.put,
  put_plain = host.put_plain,
  spelling = host.spelling,
  stamp = host.stamp_map,
}

---@param holder Tree
---@param key Key
---@param format string
---@param ... any
function entries.fail(holder, key, format, ...)
  report.fail(report.entry(holder, key), format, ...)
end

local NULL_SPELLINGS = { ["~"] = true, null = true, Null = true, NULL = true }

---Makes a map under a key that is missing or null.
---@param holder Tree
---@param key string Without a slash.
---@param cause Tree With `cause_key`, the entry that a new map takes its origin from.
---@param cause_key Key
---@return Tree
function entries.ensure_map(holder, key, cause, cause_key)
  host.find(holder, edits.path(key), "map", cause, cause_key)
  return holder[key]
end

---The text of a scalar; "" if it is missing or null.
---@param holder any
---@param key Key
---@return string
function entries.text(holder, key)
  local text = trees.kind(holder) and host.spelling(holder, key) or ""
  return NULL_SPELLINGS[text] and holder[key] == null and "" or text
end

---@param holder Tree
---@param key Key
---@param purpose string What needs a scalar there.
function entries.expect_scalar(holder, key, purpose)
  local kind = trees.kind(holder[key])
  if kind then
    entries.fail(holder, key, "this is a %s, but %s needs a scalar here", kind, purpose)
  end
end

---Turns each value of a map into the text that spells it, and removes the map if it has none.
---@param holder Tree
---@param key string
---@return Tree? map
function entries.as_strings(holder, key)
  local map = holder[key]
  if trees.kind(map) ~= "map" or next(map) == nil then
    holder[key] = nil
    return nil
  end
  for name in next, map do
    host.put(map, name, (host.spelling(map, name)), map, name)
  end
  return map
end

---@param text string
---@param separator string
---@return string[]
function entries.split(text, separator)
  local parts, start = {}, 1
  repeat
    local first, last = text:find(separator, start, true)
    parts[#parts + 1] = text:sub(start, (first or 0) - 1)
    start = (last or 0) + 1
  until not first
  return parts
end

return entries
