-- To Kubernetes, YAML inside a ConfigMap is one string, so a patch that means to add an entry
-- replaces them all. This finds the entries that disappear.

local report = require "runtime.report"
local resource = require "k8s.resource"
local syntax = require "host.syntax"
local tree = require "tree"

local losses = {}

local NAMING_FIELDS = { "name", "id", "url", "key" }
local MOST_SHOWN = 5

---@param text string
---@return Tree? collection Nil unless the text is one YAML map or list.
local function parse(text)
  local is_yaml, stream = report.try(syntax.read_yaml, text, "", nil, true)
  return is_yaml and #stream == 1 and type(stream[1]) == "table" and stream[1] or nil
end

---@param item any
---@return string identity
---@return boolean is_named
local function identify(item)
  for _, field in ipairs(tree.type(item) == "map" and NAMING_FIELDS or {}) do
    if type(item[field]) == "string" then
      return ("%s=%s"):format(field, item[field]), true
    end
  end
  return syntax.write_json(item, nil, true), false
end

---@param before any
---@param after any
---@param path string
---@param lost string[]
local function find_lost(before, after, path, lost)
  if type(before) ~= "table" then
    return
  end
  local is_list = tree.type(before) == "list"
  local survivors = {}
  for key, value in pairs(tree.type(after) == tree.type(before) and after or {}) do
    survivors[is_list and identify(value) or key] = value
  end
  for key, value in pairs(before) do
    local identity, is_named = key, false
    if is_list then
      identity, is_named = identify(value)
    end
    local step = is_list and ("[%s]"):format(is_named and identity or key) or "." .. key
    if survivors[identity] == nil then
      lost[#lost + 1] = (path .. step):gsub("^%.", "")
    else
      find_lost(value, survivors[identity], path .. step, lost)
    end
  end
end

---@param doc Tree
---@param lost string[]
---@return string
local function summarize(doc, lost)
  -- The names inside a Secret's values are a part of those values.
  if doc.kind == "Secret" then
    return ("%d of its entries"):format(#lost)
  end
  return report.first_of(lost, MOST_SHOWN)
end

---Warns of each string of YAML that has lost entries.
---@param before Tree
---@param after Tree
function losses.warn(before, after)
  for _, change in ipairs(tree.diff(before, after)) do
    local old = type(change.old) == "string" and type(change.new) == "string" and parse(change.old)
    local lost = {}
    -- A lone line such as "Note: text" is more likely prose than a map.
    if old and (parse(change.new) and change.old:find "[\n{[]" or change.old:find "\n.") then
      find_lost(old, parse(change.new), "", lost)
    end
    if #lost > 0 then
      report.warn(
        { after, change.path },
        "%s: this replaces the whole of %s, which holds YAML, and so drops %s; "
          .. "to keep the rest, edit it with tree.embedded",
        resource.describe(after),
        change.path,
        summarize(after, lost)
      )
    end
  end
end

return losses
