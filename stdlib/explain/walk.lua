-- Follows a path as far as it leads. It is more lenient than an edit may be: a key with dots needs
-- no brackets, and a path goes on into YAML or JSON that a string holds.

local documents = require "runtime.documents"
local host_secret = require "host.secret"
local report = require "runtime.report"
local secrets = require "runtime.secrets"
local syntax = require "host.syntax"
local trees = require "host.tree"

local walk = {}

---A value in a tree, named so that its origin can be asked for.
---@class explain.Place
---@field holder Tree
---@field key Key? Without it, the holder itself is meant.
---@field value any
---@field path string
---@field is_secret boolean?
---@field missed integer? The step that leads nowhere from here.

---@param root Tree
---@return explain.Place
function walk.start(root)
  return { holder = root, value = root, path = "", is_secret = host_secret.is_data(root) }
end

---@param path string
---@param key Key
---@param item any
---@return string
function walk.extend(path, key, item)
  if type(key) == "number" then
    local name = trees.kind(item) == "map" and item.name
    local is_named = type(name) == "string" and name:find "^[%w_.-]+$"
    return ("%s[%s]"):format(path, is_named and "name=" .. name or key)
  end
  ---@cast key string
  if key:find "^[%a_][%w_-]*$" then
    return path == "" and key or path .. "." .. key
  end
  return ("%s[%s]"):format(path, syntax.write_json(key))
end

---Our spelling of a JSON pointer or a JSONPath, which count from 0.
---@param text string
---@return string? path Nil for any other text.
local function from_other_notation(text)
  local path
  if text:find "^/" then
    path = ""
    for key in text:gmatch "/([^/]*)" do
      key = key:gsub("~1", "/"):gsub("~0", "~")
      path = walk.extend(path, key:find "^%d%d?$" and tonumber(key) + 1 or key)
    end
  elseif text:find "^{[.$].*}$" or text:find "^%$%." or text:find "%[%?%(" then
    path = text:gsub("^{(.*)}$", "%1"):gsub("^%$?%.", ""):gsub("%[(%d%d?)%]", function(index)
      return ("[%d]"):format(index + 1)
    end)
    path = path:gsub("%[%?%(@%.(%w+) *== *[\"']?(.-)[\"']?%)%]", "[%1=%2]")
  end
  return path
end

---Fails if it is no path. As in yq, it may start with a dot.
---@param text string
---@return PathStep[]
function walk.parse(text)
  local ours = from_other_notation(text)
  if ours then
    report.fail(nil, "a path reads like Lua and counts from 1; for '%s', write %s", text, ours)
  end
  return trees.steps((text:gsub("^%.", "")))
end

---@param place explain.Place Of a collection.
---@param key Key
---@return explain.Place
function walk.enter(place, key)
  local holder = place.value
  return {
    holder = holder,
    key = key,
    value = holder[key],
    path = walk.extend(place.path, key, holder[key]),
    is_secret = place.is_secret or secrets.is_hidden_key(holder, key),
  }
end

---Whether the steps from `first` on start with an entry.
---@param steps PathStep[]
---@param first integer
---@param key Key
---@param value any
---@return integer? next The step after those that name it.
function walk.takes(steps, first, key, value)
  local step = steps[first]
  if step.kind == "match" then
    local is_match = trees.kind(value) == "map" and tostring(value[step.key]) == step.value
    return is_match and first + 1 or nil
  elseif step.kind == "key" and type(key) == "number" then
    return nil
  elseif step.kind == "all" or step.key == tostring(key) then
    return first + 1
  end
  local joined = step.key
  for last = first + 1, #steps do
    joined = joined .. "." .. steps[last].key
    if joined == key and steps[last].kind == "key" then
      return last + 1
    elseif #joined >= #tostring(key) then
      return nil
    end
  end
end

---@param place explain.Place
---@return explain.Place
local function opened(place)
  if type(place.value) ~= "string" then
    return place
  end
  local where = report.entry(place.holder, place.key)
  local is_read, stream = report.try(documents.read_either, place.value, "(embedded text)", where)
  local root = is_read and stream[1]
  return trees.kind(root)
      and { holder = root, value = root, path = place.path, is_secret = place.is_secret }
    or place
end

---@param place explain.Place
---@param steps PathStep[]
---@param first integer
---@param ends explain.Place[]
local function follow(place, steps, first, ends)
  if first > #steps then
    table.insert(ends, place)
    return
  end
  place = opened(place)
  local count = #ends
  for key, value in pairs(trees.kind(place.value) and place.value or {}) do
    local following = walk.takes(steps, first, key, value)
    if following then
      follow(walk.enter(place, key), steps, following, ends)
    end
  end
  if #ends == count then
    place.missed = first
    table.insert(ends, place)
  end
end

---A key of a list, such as kustomize's `.0`, is a slip in the path, and says nothing of the field.
---@param ends explain.Place[] From `follow`.
---@param steps PathStep[]
function walk.check_ends(ends, steps)
  for _, place in ipairs(ends) do
    local is_list = trees.kind(place.value) == "list" and place.value[1] ~= nil
    if not is_list or not place.missed or steps[place.missed].kind ~= "key" then
      return
    end
  end
  local where = ends[1].path == "" and "this" or ends[1].path
  report.fail(nil, "%s is a list; choose items with [1] for the first, [name=...] or [*]", where)
end

---@param place explain.Place
---@param steps PathStep[]
---@param first integer
---@return explain.Place[] ends The matches, or if there are none, where the path breaks off.
function walk.follow(place, steps, first)
  local ends, matches = {}, {}
  follow(place, steps, first, ends)
  for _, found in ipairs(ends) do
    matches[#matches + 1] = not found.missed and found or nil
  end
  return #matches > 0 and matches or ends
end

---Whether a value has entries.
---@param value any
---@return boolean
function walk.is_branch(value)
  return trees.kind(value) ~= nil and next(value) ~= nil
end

return walk
