-- What can be named, and from where. A look-up takes constant time, which keeps the following of
-- references linear. A kind is indexed when it is first asked for.

local lists = require "runtime.lists"

local NOTHING = {}
local UNPLACED = "" -- Stands for the scope of the items that have none.

---A scope is the namespace that an item is in; some items have none.
---@class index.Rules
---@field each_name fun(item: any, file: fun(item: any, name: string)) Those that it answers to.
---@field scope_of fun(item: any): string?
---@field own_scope_hides? boolean A match in the scope asked for hides those that have no scope.

---@alias index.Shelf table<string, any[]> By name.

---@class index.Index
---@field private rules index.Rules
---@field private by_kind table<any, any[]>
---@field private scoped table<any, table<string, index.Shelf>> By kind, then scope.
---@field private whole table<any, index.Shelf> By kind.
local Index = {}
Index.__index = Index

---@param by_kind table<any, any[]> The items.
---@param rules index.Rules
---@return index.Index
function Index.new(by_kind, rules)
  return setmetatable({ rules = rules, by_kind = by_kind, scoped = {}, whole = {} }, Index)
end

---Adds an item to the list under a key, unless it was the last to be added.
---@param groups table<any, any[]>
---@param key any
---@param item any
function Index.group(groups, key, item)
  local group = groups[key]
  if not group then
    groups[key] = { item }
  elseif group[#group] ~= item then
    group[#group + 1] = item
  end
end

---@private
---@param kind any
---@param shelf_of fun(item: any): index.Shelf
function Index:file(kind, shelf_of)
  local items = self.by_kind[kind] or NOTHING
  local shelf ---@type index.Shelf That of the item in hand.
  local function file(item, name)
    Index.group(shelf, name, item)
  end
  for position = 1, #items do
    shelf = shelf_of(items[position])
    self.rules.each_name(items[position], file)
  end
end

---@private
---@param kind any
---@return index.Shelf
function Index:shelve_whole(kind)
  local shelf = {}
  self:file(kind, function()
    return shelf
  end)
  self.whole[kind] = shelf
  return shelf
end

---@private
---@param kind any
---@return table<string, index.Shelf>
function Index:shelve_by_scope(kind)
  local shelves = {}
  self:file(kind, function(item)
    local scope = self.rules.scope_of(item) or UNPLACED
    shelves[scope] = shelves[scope] or {}
    return shelves[scope]
  end)
  self.scoped[kind] = shelves
  return shelves
end

---@param scope string
---@param kind any
---@param name string
---@return any[]? items Not to be changed.
function Index:within(scope, kind, name)
  local shelf = (self.scoped[kind] or self:shelve_by_scope(kind))[scope]
  return shelf and shelf[name]
end

---From a scope, one sees its items and those that have no scope. From outside any, one sees all.
---@param scope string?
---@param kind any
---@param name string
---@return any[] items Not to be changed.
function Index:seen_from(scope, kind, name)
  if not scope then
    return (self.whole[kind] or self:shelve_whole(kind))[name] or NOTHING
  end
  local own, unplaced = self:within(scope, kind, name), self:within(UNPLACED, kind, name)
  if own and unplaced and not self.rules.own_scope_hides then
    return lists.append(lists.copy(own), unplaced)
  end
  return own or unplaced or NOTHING
end

return Index
