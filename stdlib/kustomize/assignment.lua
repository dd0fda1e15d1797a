-- Puts the value of a replacement into the fields of one object, with the type that kustomize gives it.

local check = require "runtime.check"
local entries = require "kustomize.entries"
local field_path = require "kustomize.field_path"
local lists = require "runtime.lists"
local loader = require "kustomize.loader"
local report = require "runtime.report"
local syntax = require "host.syntax"
local trees = require "host.tree"
local trim = require("text").trim

local assignment = {}

---@class assignment.Value
---@field box Tree Has it as the only item, where it keeps its spelling and origin.
---@field is_untyped? boolean It is mere text, as a `sourceValue` is.

---@class assignment.Task
---@field value assignment.Value
---@field options Tree
---@field untyped table<Tree, table<Key, true>> The entries that replacements have made.
---@field keeps_empty_text? boolean A new field gets "" as a string, and not as a null.

---@param old string
---@param new string
---@param options Tree
---@return string
local function spliced(old, new, options)
  local parts, index = entries.split(old, options.delimiter), options.index or 0
  if index < 0 then
    table.insert(parts, 1, new)
  else
    parts[math.min(index, #parts) + 1] = new
  end
  return table.concat(parts, options.delimiter)
end

---Replaces a number, a boolean or a null.
---@param match field_path.Match
---@param text string
---@param box Tree
local function put_of_same_type(match, text, box)
  local holder, key = match.holder, match.key
  local old, place = holder[key], report.place(report.entry(holder, key))
  entries.put_plain(holder, key, text, box, 1)
  local new = holder[key]
  if type(new) ~= type(old) or math.type(old) == "integer" and math.type(new) == "float" then
    entries.fail(
      box,
      1,
      "this is %s, so kustomize cannot put it in place of %s at %s",
      check.describe(new),
      check.describe(old),
      place
    )
  end
end

---A scalar keeps its type, and one that a replacement has made takes that of its text.
---@param task assignment.Task
---@param match field_path.Match
local function assign(task, match)
  local holder, key, box, untyped = match.holder, match.key, task.value.box, task.untyped
  local old, text = holder[key], entries.text(box, 1)
  if task.options.delimiter then
    entries.expect_scalar(holder, key, "a target with a delimiter")
    text = spliced(entries.text(holder, key), text, task.options)
  end
  local is_made = old == nil or match.is_new or untyped[holder] and untyped[holder][key]
  if trees.kind(old) and not task.value.is_untyped or old == nil and trees.kind(box[1]) then
    entries.copy(holder, key, box, 1)
  elseif is_made or trees.kind(old) then
    untyped[holder] = untyped[holder] or {}
    untyped[holder][key] = true
    local put = text == "" and task.keeps_empty_text and entries.put or entries.put_plain
    put(holder, key, text, box, 1)
  elseif type(old) == "string" then
    entries.put(holder, key, text, box, 1)
  else
    put_of_same_type(match, text, box)
  end
end

---Words that the program which reads some YAML may take for booleans. kustomize gives them no quotes.
local LOOSE_BOOLEANS = lists.as_set { "n", "no", "off", "on", "y", "yes" }

---@param task assignment.Task
---@param match field_path.Match
local function assign_in_yaml(task, match)
  local holder, key = match.holder, match.key
  local _, was_quoted = entries.spelling(holder, key)
  assign(task, match)
  if was_quoted or type(holder[key]) ~= "string" then
    return
  end
  local text = entries.spelling(holder, key)
  if LOOSE_BOOLEANS[text:lower()] then
    entries.copy(holder, key, syntax.read_yaml(text, "(text)"), 1)
  else
    entries.put(holder, key, text, holder, key) -- A date gains no time here.
  end
end

local assign_all

---Replaces inside YAML or JSON that a string holds. kustomize writes JSON anew, with sorted keys.
---@param task assignment.Task
---@param match field_path.Match
---@param query field_path.Query
---@return boolean has_matched
local function assign_embedded(task, match, query)
  local text, where = match.holder[match.key], report.entry(match.holder, match.key)
  local is_json = text:find "^%s*[{[]"
  local stream = is_json and loader.parse(text, "(embedded text)", where)
    or syntax.read_yaml(text, "(embedded text)", where, false, true, true)
  if not trees.kind(stream[1]) then
    field_path.fail_step(query, match.rest[1], text, where)
  end
  local root = trees.copy(stream[1])
  local inner_task = { value = task.value, options = {}, untyped = {}, keeps_empty_text = true }
  local inner =
    { steps = match.rest, cause = query.cause, is_target = true, creates = query.creates }
  if not assign_all(inner_task, root, inner, is_json and assign or assign_in_yaml) then
    return false
  elseif is_json then
    text = syntax.write_json(root, text:find "\n" and text:find "  " and "  " or nil, true, true)
  else
    text = trim(syntax.write { root })
  end
  entries.put(match.holder, match.key, text, query.cause[1], query.cause[2])
  return true
end

---@param task assignment.Task
---@param root Tree
---@param query field_path.Query
---@param assign_one fun(task: assignment.Task, match: field_path.Match)
---@return boolean has_matched
function assign_all(task, root, query, assign_one)
  local has_matched = false
  for _, match in ipairs(field_path.find(root, query)) do
    if not match.rest then
      assign_one(task, match)
      has_matched = true
    elseif assign_embedded(task, match, query) then
      has_matched = true
    end
  end
  return has_matched
end

---@param task assignment.Task
---@param doc Tree
---@param query field_path.Query
---@return boolean has_matched
function assignment.apply(task, doc, query)
  local steps = query.steps
  local is_annotation = steps[1] == "metadata" and steps[2] == "annotations" and steps[3] ~= nil
  if is_annotation then
    entries.as_strings(doc.metadata, "annotations")
  end
  task.keeps_empty_text = is_annotation
  return assign_all(task, doc, query, assign)
end

return assignment
