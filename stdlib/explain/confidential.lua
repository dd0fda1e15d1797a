-- A password that a chart puts into a Secret may also decide a condition in another resource, or
-- have been replaced there. It is known by where it was typed.

local encoding = require "host.encoding"
local history = require "host.history"
local secrets = require "runtime.secrets"
local steps = require "explain.steps"
local trees = require "host.tree"
local walk = require "explain.walk"

local confidential = {}

---@param file string?
---@param line integer?
---@param json string
---@return string
local function identity_of(file, line, json)
  return table.concat({ file or "", line or 0, steps.unquoted(json) }, "\0")
end

---@param link history.Link
---@param result string The data that it went into.
---@param found table<string, true>
local function add_values(link, result, found)
  local value = link.value
  if link.file and (type(value) == "string" and value ~= "" or type(value) == "number") then
    found[identity_of(link.file, link.line, steps.json_of(value))] = true
  end
  for _, leaf in ipairs(walk.is_branch(value) and steps.leaves_used(value, result) or {}) do
    add_values(history.trace(leaf.holder, leaf.key), result, found)
  end
  for _, others in ipairs { link.inputs, link.replaced } do
    for _, other in ipairs(others) do
      add_values(other, result, found)
    end
  end
end

---@param value any Of a Secret.
---@return string text What it would be without base64, too.
local function plain_text(value)
  return tostring(value) .. "\n" .. (encoding.decode_base64(tostring(value)) or "")
end

---The strings and numbers that went into the data of Secrets.
---@param docs Tree[]
---@return table<string, true>
function confidential.find(docs)
  local found = {}
  for _, doc in ipairs(docs) do
    for field, data in pairs(trees.kind(doc) and doc or {}) do
      local is_data = secrets.is_hidden_key(doc, field) and trees.kind(data)
      for key, value in pairs(is_data and data or {}) do
        if not walk.is_branch(value) then
          add_values(history.trace(data, key), plain_text(value), found)
        end
      end
    end
  end
  return found
end

---@param step explain.Step
---@param found table<string, true>
---@param shown string The field's own value, which hiding a part of it would not protect.
local function hide_steps(step, found, shown)
  local json = step.value or ""
  if
    found[identity_of(step.file, step.line, json)] and not shown:find(steps.unquoted(json), 1, true)
  then
    step.value, step.text = steps.json_of(secrets.REDACTED), nil
  end
  for _, below in ipairs(step.steps) do
    hide_steps(below, found, shown)
  end
end

---@param fields explain.Field[] Edited in place.
---@param found table<string, true> From `find`.
---@return explain.Field[] fields
function confidential.hide(fields, found)
  for _, field in ipairs(fields) do
    for _, step in ipairs(field.steps) do
      hide_steps(step, found, field.value or "")
    end
    confidential.hide(field.entries or {}, found)
  end
  return fields
end

return confidential
