-- Turns a trace into the steps that are shown: plain data, without repeats and without secrets.

local files = require "runtime.files"
local history = require "host.history"
local report = require "runtime.report"
local secrets = require "runtime.secrets"
local syntax = require "host.syntax"
local trees = require "host.tree"
local trim = require("text").trim
local walk = require "explain.walk"

local steps = {}

local MOST_ENTRIES_AS_INPUTS = 6
local MOST_ENTRIES_SEARCHED = 1000

---@alias explain.Relation "set"|"from"|"via"|"chosen"|"replaced"|"removed"|"skipped"|"cut"

---@class explain.Step
---@field relation explain.Relation To the step above it.
---@field value string? As JSON.
---@field file string?
---@field line integer?
---@field text string? What is written there.
---@field steps explain.Step[]

---What is not shown.
---@class explain.Secrecy
---@field values boolean?
---@field texts boolean? A line that makes a part of a Secret may hold its data too.

---@param value any
---@return string
local function to_json(value)
  return syntax.write_json(secrets.redact_value(trees.copy(secrets.hidden(value))))
end

---@param value any
---@param is_secret boolean?
---@return string
function steps.json_of(value, is_secret)
  -- Templates have values that JSON lacks, such as infinity.
  local is_data, json = report.try(to_json, is_secret and secrets.REDACTED or value)
  return is_data and json or syntax.write_json(trees.kind(value) or tostring(value))
end

---@type table<string, string[]>
local recipe_lines = {}

---The runtime keeps no text of recipes. A chunk may also have no file at all.
---@param file string
---@param line integer
---@return string
local function line_of_recipe(file, line)
  if not recipe_lines[file] then
    local is_read, text = report.try(files.read, file)
    recipe_lines[file] = {}
    for each in (is_read and text or ""):gmatch "[^\n]*" do
      table.insert(recipe_lines[file], each)
    end
  end
  return recipe_lines[file][line] or ""
end

---@param link history.Link
---@param secrecy explain.Secrecy
---@return string?
local function text_of(link, secrecy)
  if secrecy.values or secrecy.texts then
    return nil
  end
  local is_recipe = link.text == "" and link.file and link.file:find "%.lua$"
  local text = is_recipe and line_of_recipe(link.file --[[@as string]], link.line) or link.text
  return text:find "%S" and trim(secrets.redact(text))
end

---Everything that a link took the place of, the most recent first.
---@param link history.Link
---@param found? history.Link[]
---@return history.Link[] found
function steps.predecessors(link, found)
  found = found or {}
  for _, old in ipairs(link.replaced) do
    table.insert(found, old)
    steps.predecessors(old, found)
  end
  return found
end

---@param collection Tree
---@return { holder: Tree, key: Key }[] leaves
local function leaves_of(collection)
  local leaves, pending, count = {}, { collection }, 0
  while pending[1] and count < MOST_ENTRIES_SEARCHED do
    local holder = table.remove(pending, 1)
    for key, value in pairs(holder) do
      count = count + 1
      if walk.is_branch(value) then
        table.insert(pending, value)
      else
        table.insert(leaves, { holder = holder, key = key })
      end
    end
  end
  return leaves
end

---A function such as `toJson` or `join` takes a collection, whose entries each have a history.
---@param collection Tree
---@param result any What came of it.
---@return { holder: Tree, key: Key }[] leaves Those that show in the result.
function steps.leaves_used(collection, result)
  local equal, inside = {}, {}
  for _, leaf in ipairs(leaves_of(collection)) do
    local value = leaf.holder[leaf.key]
    local text = math.type(value) and steps.json_of(value) or tostring(value)
    equal[#equal + 1] = value == result and leaf or nil
    inside[#inside + 1] = tostring(result):find(text, 1, true) and leaf or nil
  end
  return #equal > 0 and equal or inside
end

---@param input history.Link
---@param result any What came of it.
---@return history.Link[]
local function entries_used(input, result)
  if not walk.is_branch(input.value) or result == nil or type(result) == "boolean" then
    return { input }
  end
  local used, links = steps.leaves_used(input.value, result), {}
  if #used == 0 or #used > MOST_ENTRIES_AS_INPUTS then
    return { input }
  end
  for position, leaf in ipairs(used) do
    links[position] = history.trace(leaf.holder, leaf.key)
  end
  return links
end

---@param step explain.Step
---@return string
local function identity_of(step)
  return table.concat({ step.value or "", step.file or "", step.line or 0, step.text or "" }, "\0")
end

---@param link history.Link
---@param relation explain.Relation
---@param secrecy explain.Secrecy
---@return explain.Step
local function bare_step(link, relation, secrecy)
  local step = { relation = relation, file = link.file, text = text_of(link, secrecy), steps = {} }
  step.line = link.line > 0 and link.line or nil
  -- A template reads whole maps, of which a password may be an unrelated part.
  local is_opaque = relation == "from" and walk.is_branch(link.value)
  if is_opaque then
    step.text = step.text and step.text:match "^[^:{[]*:" or nil
  elseif link.value ~= nil and relation ~= "removed" then
    step.value = steps.json_of(link.value, secrecy.values)
  end
  return step
end

---@param link history.Link
---@param relation explain.Relation
---@param secrecy explain.Secrecy
---@param result any? The nearest value above it.
---@return explain.Step
function steps.of(link, relation, secrecy, result)
  local step, seen = bare_step(link, relation, secrecy), {}
  if link.value ~= nil then
    result = link.value
  end
  local function add(other, its_relation)
    local below = steps.of(other, its_relation, secrecy, result)
    local identity = its_relation .. identity_of(below)
    local is_echo = #below.steps == 0 and identity_of(below) == identity_of(step)
    step.steps[#step.steps + 1] = not seen[identity] and not is_echo and below or nil
    seen[identity] = true
  end
  for _, input in ipairs(link.inputs) do
    for _, used in ipairs(entries_used(input, result)) do
      add(used, used.value == nil and "via" or "from")
    end
  end
  -- What a replaced value replaced in its turn is listed beside it, not below.
  for _, old in ipairs(relation ~= "replaced" and steps.predecessors(link) or {}) do
    add(old, "replaced")
  end
  step.steps[#step.steps + 1] = link.is_cut and { relation = "cut", steps = {} } or nil
  return step
end

---A string's text, or the JSON of any other value.
---@param json string
---@return string
function steps.unquoted(json)
  return json:match '^"(.*)"$' or json
end

return steps
