-- The resources of a build, in order, and found by any id that they have had.

local Resource = require "kustomize.resource"
local ids = require "kustomize.ids"
local report = require "runtime.report"
local twins = require "kustomize.twins"

---By type, scope and name.
---@alias kustomize.Directory table<kustomize.Type, table<string, table<string, kustomize.Resource>>>

---@class kustomize.Set
---@field private items kustomize.Resource[]
---@field private has_removed boolean
---@field private waiting fun(resource: kustomize.Resource)[] See `each`.
---@field private is_distinct boolean No id has changed, so `add` has seen every clash.
---@field private current kustomize.Directory? Nil once an id has changed.
---@field private indexes table<string, table<string, kustomize.Resource[]>> Built when needed.
local Set = {}
Set.__index = Set

---@return kustomize.Set
function Set.new()
  return setmetatable({
    items = {},
    has_removed = false,
    waiting = {},
    is_distinct = true,
    current = {},
    indexes = {},
  }, Set)
end

---@param index table<string, table>
---@param value string
---@param resource kustomize.Resource
local function file_under(index, value, resource)
  local list = index[value] or {}
  if not list[resource] then
    index[value], list[#list + 1], list[resource] = list, resource, true
  end
end

---What resources can be looked up by.
---@type table<string, fun(id: kustomize.Id): string>
local FIELDS = {
  key = ids.key,
  name = function(id)
    return id.name
  end,
}

---@param index table<string, table>
---@param field string
---@param resource kustomize.Resource
local function file(index, field, resource)
  file_under(index, FIELDS[field](resource.id), resource)
  for _, id in ipairs(resource.previous) do
    file_under(index, FIELDS[field](id), resource)
  end
end

---@private
---@param resource kustomize.Resource
function Set:register(resource)
  local indexes = self.indexes
  if indexes.key then
    file(indexes.key, "key", resource)
  end
  if indexes.name then
    file(indexes.name, "name", resource)
  end
end

---Enters a resource under its present id.
---@param directory kustomize.Directory
---@param resource kustomize.Resource
---@return kustomize.Resource? rival The one that was there.
local function claim(directory, resource)
  local id = resource.id
  local by_scope = directory[id.type] or {}
  local by_name = by_scope[id.scope] or {}
  local rival = by_name[id.name]
  directory[id.type], by_scope[id.scope], by_name[id.name] = by_scope, by_name, resource
  return rival
end

---@param resource kustomize.Resource
---@param rival kustomize.Resource
---@param where Where?
local function fail_on_clash(resource, rival, where)
  local first, second = report.place(rival.doc), report.place(resource.doc)
  report.fail(
    where or resource.doc,
    "%s would be in the build twice, from %s and from %s; rename or remove one",
    ids.describe(resource.id),
    first,
    second
  )
end

---@param resource kustomize.Resource
---@param where Where What brings it in.
function Set:add(resource, where)
  self:catch_up()
  if not self.current then
    self.current = {}
    for _, other in ipairs(self:all()) do
      claim(self.current, other)
    end
  end
  local rival = claim(self.current, resource)
  if rival and not rival.is_removed then
    fail_on_clash(resource, rival, where)
  end
  self.items[#self.items + 1] = resource
  self:register(resource)
end

---Adds the resources of a base.
---@param other kustomize.Set Of no use afterwards.
---@param where Where
function Set:take(other, where)
  local resources = other:all()
  if not self:all()[1] and other.is_distinct then
    self.items, self.current, self.indexes = resources, other.current, other.indexes
    return
  end
  for _, resource in ipairs(resources) do
    self:add(resource, where)
  end
end

---@param resource kustomize.Resource
function Set:remove(resource)
  resource.is_removed, self.has_removed = true, true
end

---Takes note of an edit that may have changed the id, or one of some twins.
---@param resource kustomize.Resource
function Set:refresh(resource)
  if resource.twins then
    twins.follow(resource)
  end
  local id = ids.of(resource.doc, resource.id)
  if id == resource.id then
    return
  end
  -- kustomize remembers earlier kinds, but not earlier versions.
  if id.type.api_version ~= resource.id.type.api_version then
    for position, old in ipairs(resource.previous) do
      local type = ids.type(id.type.api_version, old.type.kind)
      resource.previous[position] = ids.new(type, old.name, old.namespace)
    end
  end
  resource.id, self.is_distinct, self.current = id, false, nil
  self:register(resource)
end

---Takes note that some kinds have turned out to have no namespace.
function Set:rescope()
  for _, resource in ipairs(self:all()) do
    for _, id in ipairs { resource.id, table.unpack(resource.previous) } do
      id.scope = id.type.is_cluster_scoped and ids.CLUSTER or id.scope
    end
  end
  self.is_distinct, self.current, self.indexes = false, nil, {}
end

---Has `action` called on each resource, before anyone next looks at the set. It must not depend on
---what a later action does to the other resources. Actions that wait together take one resource
---through all of them, while it is in the processor's cache.
---@param action fun(resource: kustomize.Resource)
function Set:each(action)
  table.insert(self.waiting, action)
end

---Runs the actions that wait.
function Set:catch_up()
  local actions = self.waiting
  if not actions[1] then
    return
  end
  self.waiting = {}
  for _, resource in ipairs(self.items) do
    for position = 1, #actions do
      if not resource.is_removed then
        actions[position](resource)
      end
    end
  end
end

---@return kustomize.Resource[] resources Not to be changed.
function Set:all()
  self:catch_up()
  if self.has_removed then
    local kept = {}
    for _, resource in ipairs(self.items) do
      kept[#kept + 1] = not resource.is_removed and resource or nil
    end
    self.items, self.has_removed = kept, false
  end
  return self.items
end

---The resources that have or have had a name, or a key.
---@param field "name"|"key"
---@param value string
---@return kustomize.Resource[]
function Set:with(field, value)
  self:catch_up()
  if not self.indexes[field] then
    self.indexes[field] = {}
    for _, resource in ipairs(self:all()) do
      file(self.indexes[field], field, resource)
    end
  end
  local function has_value(id)
    return FIELDS[field](id) == value
  end
  local found = {}
  for _, resource in ipairs(self.indexes[field][value] or {}) do
    if not resource.is_removed and Resource.any_id(resource, has_value) then
      found[#found + 1] = resource
    end
  end
  return found
end

---@param name string?
---@return kustomize.Resource[] resources Those that have or have had the name; all, without one.
function Set:named(name)
  return name and self:with("name", name) or self:all()
end

---Fails if renaming has given two resources one id.
---@param where Where?
function Set:check_distinct(where)
  local seen = {}
  self:each(function(resource)
    local rival = claim(seen, resource)
    if rival then
      fail_on_clash(resource, rival, where)
    end
  end)
end

---A suggestion for a name that nothing of that kind has.
---@param name string
---@param kind string?
---@return string
function Set:hint(name, kind)
  local names = {}
  for _, resource in ipairs(self:all()) do
    local id = resource.id
    if not kind or id.type.kind == kind then
      if kind and id.name == name then
        return ("; there is %s with apiVersion %s"):format(ids.describe(id), id.type.api_version)
      end
      names[#names + 1] = id.name ~= name and id.name or nil
    end
  end
  return report.hint(name, names)
end

return Set
