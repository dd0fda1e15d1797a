-- A Lua string cannot carry a mark, so each secret is registered, in the spellings that it can
-- take, and is looked for in the text that leaves the process.

local encoding = require "host.encoding"
local host = require "host.secret"
local lists = require "runtime.lists"
local parameters = require "argo.parameters"
local syntax = require "host.syntax"
local template = require "host.template"
local trim = require("text").trim

local redaction = {}

---A shorter part of a secret, such as a line with only a brace, would hide more than it protects.
local SHORTEST_PART = 6

---@param text string
local function add_quoted_forms(text)
  -- Most texts need no escape, so their spellings are all one.
  local forms = lists.as_set(parameters.spellings(text))
  forms[text] = true
  for form in pairs(forms) do
    host.add(form)
    host.add((form:gsub("'", "''")))
    host.add(("%q"):format(form):sub(2, -2))
    if utf8.len(form) then
      local json = syntax.write_json(form):sub(2, -2)
      host.add(json)
      host.add(syntax.write({ form }):match '^"(.*)"\n$' or form)
      -- As Go writes JSON, and so `toJson` does.
      host.add((json:gsub("[<>&]", { ["<"] = "\\u003c", [">"] = "\\u003e", ["&"] = "\\u0026" })))
    end
  end
end

---Inside a longer text, base64 spells a secret in one of three ways, but for its ends.
---@param text string
local function add_base64_forms(text)
  host.add(encoding.base64(text))
  for skipped = 0, 2 do
    local whole_groups = text:sub(skipped + 1, #text - (#text - skipped) % 3)
    if #whole_groups >= SHORTEST_PART then
      host.add(encoding.base64(whole_groups))
    end
  end
end

---@param text string
function redaction.add(text)
  add_quoted_forms(text)
  add_base64_forms(text)
  -- As a password is spelt in a URL.
  host.add(template.call("urlquery", text))
  -- A block scalar indents each line, and a recipe may trim them.
  for line in text:gmatch "[^\r\n]+" do
    local trimmed = trim(line)
    if trimmed ~= text and #trimmed >= SHORTEST_PART then
      add_quoted_forms(trimmed)
    end
  end
end

return redaction
