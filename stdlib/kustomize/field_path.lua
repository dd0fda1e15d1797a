-- The paths of replacements, vars and the ValueAddTransformer: `spec.containers.[name=app].args.0`.

local check = require "runtime.check"
local entries = require "kustomize.entries"
local report = require "runtime.report"
local selectors = require "kustomize.selector"
local trees = require "host.tree"
local trim = require("text").trim

local field_path = {}

---Splits at each separator that has no backslash before it.
---@param path string
---@param separator string
---@return string[]
function field_path.parts(path, separator)
  local pieces, parts, first = entries.split(path, separator), {}, 1
  for last, piece in ipairs(pieces) do
    if piece:sub(-1) == "\\" and last < #pieces then
      pieces[last] = piece:sub(1, -2)
    else
      parts[#parts + 1], first = table.concat(pieces, separator, first, last), last + 1
    end
  end
  return parts
end

---Splits at dots. Brackets hold them too, as in `[name=a.b]`, or in `[a.b]` for the key `a.b`.
---@param path string
---@return string[] steps
function field_path.split(path)
  local parts, steps, first = field_path.parts((path:gsub("^%.", "")), "."), {}, 1
  for last, part in ipairs(parts) do
    local is_open = parts[first]:find "^%[" and not part:find "%]$"
    if not is_open or last == #parts then
      local step = table.concat(parts, ".", first, last)
      local is_key = last > first and not is_open and not step:find "="
      steps[#steps + 1] = is_key and step:gsub("^%[+", ""):gsub("%f[%]]%]+$", "") or step
      first = last + 1
    end
  end
  return steps
end

---@class field_path.Query
---@field steps string[]
---@field cause [Tree, Key] The entry that has the path.
---@field is_target? boolean Of a replacement: `[name=value]` is a regular expression, and may match many.
---@field creates? boolean

---@class field_path.Match
---@field holder Tree
---@field key Key Missing from the holder if it is to be created.
---@field is_new? boolean It is an item that the path itself has made.
---@field rest? string[] The steps that go on inside the string that is there.

---@param query field_path.Query
---@param format string
---@param ... any
function field_path.fail(query, format, ...)
  entries.fail(query.cause[1], query.cause[2], format, ...)
end

---@param query field_path.Query
---@param step string
---@param value any What it cannot be taken into.
---@param where Where
function field_path.fail_step(query, step, value, where)
  local what = trees.kind(value) and "a " .. trees.kind(value)
    or check.with_article(check.type_of(value))
  field_path.fail(
    query,
    "the step '%s' of this path meets %s, at %s",
    step,
    what,
    report.place(where)
  )
end

---@param step string
---@return boolean
local function is_for_list(step)
  return step:find "^%d+$" ~= nil or step:find "^%[.*%]$" ~= nil
end

---@param query field_path.Query
---@param list Tree
---@param field string Empty in a list of scalars.
---@param text string
local function append_item(query, list, field, text)
  local cause, cause_key = query.cause[1], query.cause[2]
  if field == "" then
    entries.put_plain(list, #list + 1, text, cause, cause_key)
  else
    entries.put(list, #list + 1, {}, cause, cause_key)
    entries.put_plain(list[#list], field, text, cause, cause_key)
  end
end

---@param query field_path.Query
---@param list Tree
---@param step string Such as [name=app], or [=text] in a list of scalars.
---@return integer[] positions
---@return boolean? is_new
local function matching_items(query, list, step)
  local field, wanted = step:match "^%[([^=]*)=(.*)%]$"
  if not field then
    field_path.fail(query, "%s must be of the form [field=value]", step)
  end
  local matches = query.is_target and selectors.regex(wanted, query.cause[1], query.cause[2])
  local positions = {}
  for position, item in ipairs(list) do
    local text = field == "" and entries.text(list, position)
      or trees.kind(item) == "map" and item[field] ~= nil and entries.text(item, field)
    if text and (matches and matches(text) or text == wanted and not positions[1]) then
      positions[#positions + 1] = position
    end
  end
  if positions[1] or not query.creates then
    return positions
  end
  append_item(query, list, field, wanted)
  return { #list }, true
end

---@param query field_path.Query
---@param list Tree
---@param step string Digits, or `-` for the last item.
---@return integer[] positions
local function numbered_item(query, list, step)
  local position = step == "-" and #list or tonumber(step) + 1
  local last = query.is_target and query.creates and #list + 1 or #list
  if position >= 1 and position <= last then
    return { position }
  elseif query.is_target then
    field_path.fail(
      query,
      "the list at %s has %d items, and this path counts from 0",
      report.place(list),
      #list
    )
  end
  return {}
end

---@param query field_path.Query
---@param list Tree
---@return integer[] positions
local function all_items(query, list)
  if not query.is_target then
    field_path.fail(query, "only the path of a replacement's target can have a *")
  end
  local positions = {}
  for position = 1, #list do
    positions[position] = position
  end
  return positions
end

---@param query field_path.Query
---@param value Tree
---@param step string
---@return Key[]
---@return boolean? is_new
local function keys_for(query, value, step)
  local needs_list = is_for_list(step) or step == "*" or step == "-" and not query.is_target
  if needs_list ~= (trees.kind(value) == "list") then
    field_path.fail_step(query, step, value, value)
  elseif not needs_list then
    return { step }
  elseif step == "*" then
    return all_items(query, value)
  elseif step:find "^%[" then
    return matching_items(query, value, step)
  end
  return numbered_item(query, value, step)
end

---@param query field_path.Query
---@param steps string[]
---@param depth integer
---@param holder Tree
---@param found field_path.Match[]
local function walk(query, steps, depth, holder, found)
  local following = steps[depth + 1]
  local keys, is_new = keys_for(query, holder, steps[depth])
  for _, key in ipairs(keys) do
    local is_blank = holder[key] == nil or holder[key] == null and query.is_target
    if following and query.creates and is_blank then
      local new = is_for_list(following) and trees.list() or {}
      entries.put(holder, key, new, query.cause[1], query.cause[2])
    end
    local value = holder[key]
    if not following then
      if value ~= nil or query.creates then
        found[#found + 1] = { holder = holder, key = key, is_new = is_new }
      end
    elseif trees.kind(value) then
      walk(query, steps, depth + 1, value, found)
    elseif type(value) == "string" and query.is_target then
      local rest = table.move(steps, depth + 1, #steps, 1, {})
      found[#found + 1] = { holder = holder, key = key, rest = rest }
    elseif
      value == null
      and not query.is_target
      and (following == "*" or is_for_list(following))
    then
      -- Nothing is there, but a step that no list would take is refused all the same.
      keys_for({ steps = steps, cause = query.cause }, trees.list(), following)
    elseif value ~= nil and value ~= null then
      field_path.fail_step(query, following, value, report.entry(holder, key))
    end
  end
end

---Only in a target do blanks and empty steps count.
---@param query field_path.Query
---@return string[]
local function steps_of(query)
  local steps = {}
  for _, step in ipairs(query.steps) do
    if query.is_target and step == "" then
      field_path.fail(query, "this path has an empty step; write a key that holds dots as [a.b]")
    end
    steps[#steps + 1] = query.is_target and step or step:find "%S" and trim(step)
  end
  return steps
end

---@param root Tree
---@param query field_path.Query
---@return field_path.Match[]
function field_path.find(root, query)
  local steps, found = steps_of(query), {}
  if steps[1] then
    walk(query, steps, 1, root, found)
  end
  return found
end

return field_path
