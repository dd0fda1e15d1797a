-- The paths of replacements and vars: `spec.containers.[name=app].args.0`.

local entries = require "kustomize.entries"
local report = require "runtime.report"
local selectors = require "kustomize.selector"
local trees = require "host.tree"

local field_path = {}

---@param path string
---@return string[] steps
function field_path.split(path)
  local steps, open = {}, nil
  for part in (path:gsub("^%.", ""):gsub("\\%.", "\0") .. "."):gmatch "([^.]*)%." do
    part = part:gsub("%z", ".")
    if open and part:find "%]$" then
      local whole = open .. "." .. part
      steps[#steps + 1], open = whole:find "=" and whole or whole:match "^%[*(.-)%]*$", nil
    elseif open or part:find "^%[" and not part:find "%]$" then
      open = open and open .. "." .. part or part
    elseif part ~= "" then
      steps[#steps + 1] = part
    end
  end
  steps[#steps + 1] = open
  return steps
end

---@class field_path.Query
---@field steps string[]
---@field cause [Tree, Key] The entry that has the path.
---@field is_target? boolean `[name=value]` is a regular expression, and may match many.
---@field creates? boolean

---@class field_path.Match
---@field holder Tree
---@field key Key Missing from the holder if it is to be created.
---@field rest? string[] The steps that go on inside the string that is there.

---@param step string
---@return boolean
local function is_for_list(step)
  return step:find "^%d+$" ~= nil or step:find "^%[.*%]$" ~= nil
end

---@param query field_path.Query
---@param list Tree
---@param step string Such as [name=app], or [=text] in a list of scalars.
---@return integer[] positions
local function matching_items(query, list, step)
  local holder, key = query.cause[1], query.cause[2]
  local field, wanted = step:match "^%[([^=]*)=(.*)%]$"
  if not field then
    entries.fail(holder, key, "%s must be of the form [field=value]", step)
  end
  local matches = query.is_target and selectors.regex(wanted, holder, key)
  local positions = {}
  for position, item in ipairs(list) do
    local text = field == "" and entries.text(list, position)
      or trees.kind(item) == "map" and item[field] ~= nil and entries.text(item, field)
    if text and (matches and matches(text) or text == wanted and not positions[1]) then
      positions[#positions + 1] = position
    end
  end
  if not positions[1] and query.creates then
    positions[1] = #list + 1
    if field == "" then
      entries.put_plain(list, #list + 1, wanted, holder, key)
    else
      entries.put(list, #list + 1, {}, holder, key)
      entries.put_plain(list[#list], field, wanted, holder, key)
    end
  end
  return positions
end

---@param query field_path.Query
---@param value Tree
---@param step string
---@return Key[]
local function keys_for(query, value, step)
  local holder, key = query.cause[1], query.cause[2]
  local needs_list = is_for_list(step) or step == "*" or step == "-" and not query.is_target
  if needs_list ~= (trees.kind(value) == "list") then
    entries.fail(
      holder,
      key,
      "the step '%s' of this path meets a %s, at %s",
      step,
      trees.kind(value),
      report.place(value)
    )
  elseif step == "*" and not query.is_target then
    entries.fail(holder, key, "only the path of a target can have a *")
  elseif step == "*" then
    local all = {}
    for position = 1, #value do
      all[position] = position
    end
    return all
  elseif step:find "^%d+$" then
    local position = (math.tointeger(tonumber(step)) or math.maxinteger - 1) + 1
    if query.is_target and position > #value + (query.creates and 1 or 0) then
      entries.fail(
        holder,
        key,
        "the list at %s has %d items, and this path counts from 0",
        report.place(value),
        #value
      )
    end
    return { position }
  end
  return step == "-" and needs_list and { #value }
    or needs_list and matching_items(query, value, step)
    or { step }
end

---@param query field_path.Query
---@param holder Tree
---@param depth integer
---@param found field_path.Match[]
local function walk(query, holder, depth, found)
  local steps = query.steps
  local following = steps[depth + 1]
  for _, key in ipairs(keys_for(query, holder, steps[depth])) do
    local value = holder[key]
    if following and query.creates and (value == nil or value == null) then
      entries.put(
        holder,
        key,
        is_for_list(following) and trees.list() or {},
        query.cause[1],
        query.cause[2]
      )
      value = holder[key]
    end
    if not following then
      found[#found + 1] = (value ~= nil or query.creates) and { holder = holder, key = key } or nil
    elseif trees.kind(value) then
      walk(query, value, depth + 1, found)
    elseif type(value) == "string" and query.is_target then
      found[#found + 1] =
        { holder = holder, key = key, rest = table.move(steps, depth + 1, #steps, 1, {}) }
    end
  end
end

---@param root Tree
---@param query field_path.Query
---@return field_path.Match[]
function field_path.find(root, query)
  local found = {}
  if query.steps[1] then
    walk(query, root, 1, found)
  end
  return found
end

return field_path
