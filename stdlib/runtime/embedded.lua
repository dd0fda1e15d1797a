-- Edits YAML or JSON that is held in a string.

local check = require "runtime.check"
local documents = require "runtime.documents"
local host = require "host.tree"
local report = require "runtime.report"
local syntax = require "host.syntax"

local embedded = {}

---Text without a final line break stays so, unless that would change a block scalar.
---@param text string
---@param original string
---@param docs Tree[]
---@return string
local function with_same_ending(text, original, docs)
  if original == "" or original:sub(-1) == "\n" then
    return text
  end
  local trimmed = text:gsub("\r?\n$", "")
  return host.equal(documents.read_either(trimmed, "(edited text)"), docs) and trimmed or text
end

---Calls `edit` on each document of `text`, or on an empty map if it has none.
---@param text string
---@param where Where The string, for messages.
---@param edit fun(doc: any): any Edits its argument, or returns a new value.
---@return string text The very same, if no value has changed.
function embedded.edit(text, where, edit)
  local stream = documents.read_either(text, "(embedded text)", where)
  local before = #stream > 0 and stream or { host.copy {} }
  local after = {}
  for position, original in ipairs(before) do
    local doc = host.copy(original)
    local result = edit(doc)
    if result == nil then
      result = doc
    elseif type(doc) == "table" and type(result) ~= "table" then
      report.fail(
        where,
        "the edit returned %s in place of this text's map or list; return nothing to keep it",
        check.describe(result)
      )
    end
    after[position] = result
  end
  if host.equal(before, after) then
    return text
  end
  return with_same_ending(syntax.rewrite(after, stream), text, after)
end

return embedded
