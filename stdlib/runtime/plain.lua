-- Paths through plain tables. They are followed in place, since a copy would lose the edit;
-- the first real tree on the way takes over the rest of the path.

local check = require "runtime.check"
local host = require "host.tree"
local lists = require "runtime.lists"
local report = require "runtime.report"

local plain = {}

---@class plain.Visitor
---@field makes? boolean Add the tables that are missing on the way.
---@field slot fun(holder: table, key: any) Called where the path ends in a plain table.
---@field tree fun(root: Tree, rest: string): integer Returns how many matches it had.

---@param holder table
---@param step PathStep
---@return any[]
local function keys_for(holder, step)
  if step.kind == "key" or step.kind == "index" then
    local position = step.kind == "index" and holder[step.key] == nil and math.tointeger(step.key)
    return { position or step.key }
  end
  local keys = {}
  for key, item in pairs(holder) do
    if step.kind == "all" or type(item) == "table" and tostring(item[step.key]) == step.value then
      keys[#keys + 1] = key
    end
  end
  return keys
end

---@param holder table
---@param key any
---@param steps PathStep[]
---@param position integer
---@return boolean
local function can_make(holder, key, steps, position)
  for later = position + 1, #steps do
    if steps[later].kind ~= "key" and (later < #steps or steps[later].key ~= "1") then
      return false
    end
  end
  if check.type_of(holder) == "list" then
    return position == #steps and math.type(key) == "integer" and key <= #holder + 1
  end
  return position == #steps or holder[steps[position].rest:gsub("^%.", "")] == nil
end

---@param holder any
---@param steps PathStep[]
---@param position integer
---@param visitor plain.Visitor
---@return integer matches
local function follow(holder, steps, position, visitor)
  if host.kind(holder) then
    return visitor.tree(holder, steps[position].rest)
  elseif type(holder) ~= "table" then
    return 0
  end
  local count = 0
  for _, key in ipairs(keys_for(holder, steps[position])) do
    local is_absent = holder[key] == nil or holder[key] == null
    local makes = is_absent and visitor.makes and can_make(holder, key, steps, position)
    if position < #steps then
      if makes then
        holder[key] = {}
      end
      count = count + follow(holder[key], steps, position + 1, visitor)
    elseif makes or holder[key] ~= nil then
      visitor.slot(holder, key)
      count = count + 1
    end
  end
  return count
end

---@param root table
---@param path string
---@param visitor plain.Visitor
---@param optional boolean
local function visit(root, path, visitor, optional)
  local steps = host.steps(path)
  if #steps == 0 then
    report.fail(nil, "the path is empty, so it names no entry")
  end
  if follow(root, steps, 1, visitor) == 0 and not optional then
    -- A copy of the table can say where the path ends, and what was probably meant.
    host.paths(host.copy(root), path)
  end
end

---@param root table
---@param path string
---@return any[]
function plain.select(root, path)
  if #host.steps(path) == 0 then
    return { root }
  end
  local found = {}
  visit(root, path, {
    slot = function(holder, key)
      found[#found + 1] = holder[key]
    end,
    tree = function(inner, rest)
      local more = host.select(inner, rest)
      lists.append(found, more)
      return #more
    end,
  }, true)
  return found
end

---@param root table
---@param path string
---@return any
function plain.get(root, path)
  -- A tree refuses a path that can match many values, and says so.
  host.get(host.list(), path)
  return plain.select(root, path)[1]
end

---@param root table
---@param path string
---@param value Value
---@param optional boolean
function plain.set(root, path, value, optional)
  visit(root, path, {
    makes = true,
    slot = function(holder, key)
      holder[key] = type(value) == "table" and host.copy(value) or value
    end,
    tree = function(inner, rest)
      return host.set(inner, rest, value, true)
    end,
  }, optional)
end

---@param root table
---@param path string
---@param optional boolean
function plain.delete(root, path, optional)
  local slots = {}
  visit(root, path, {
    slot = function(holder, key)
      slots[#slots + 1] = { holder = holder, key = key }
    end,
    tree = function(inner, rest)
      return host.delete(inner, rest, true)
    end,
  }, optional)
  for position = #slots, 1, -1 do
    local holder, key = slots[position].holder, slots[position].key
    if check.type_of(holder) == "list" then
      table.remove(holder, key)
    else
      holder[key] = nil
    end
  end
end

---@param root table
---@param path string
---@return Tree
function plain.ensure(root, path)
  local found = plain.select(root, path)[1]
  if found == nil or found == null then
    plain.set(root, path, {}, false)
    found = plain.select(root, path)[1]
  end
  check.argument("tree.ensure", "the value at " .. path, found, "table")
  return found
end

return plain
