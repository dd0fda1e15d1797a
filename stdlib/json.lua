-- Strict JSON.

local check = require "runtime.check"
local output = require "runtime.output"
local report = require "runtime.report"
local syntax = require "host.syntax"

local json = {}

---The value in a JSON text.
---@param text string
---@return any
function json.parse(text)
  check.argument("json.parse", "the text", text, "string")
  local stream = syntax.read_json(text, "(JSON text)")
  if #stream == 0 then
    report.fail(nil, "invalid JSON: the text is empty")
  elseif #stream > 1 then
    report.fail({ stream, "[2]" }, "invalid JSON: a second value starts here")
  end
  return stream[1]
end

---@class json.DumpOptions
---@field indent? integer Spaces for each level. Without it, the text is one line.
---@field sort_keys? boolean

---A value as JSON, with keys in document order.
---@param value Value
---@param options? json.DumpOptions
---@return string
function json.dump(value, options)
  options = check.options("json.dump", options, { indent = "integer", sort_keys = "boolean" })
  return syntax.write_json(output.settled(value), (" "):rep(options.indent or 0), options.sort_keys)
end

return json
