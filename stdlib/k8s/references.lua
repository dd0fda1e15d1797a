-- Follows the fields in which one resource names another. The stages (k8s.links) and kustomize
-- (kustomize.references) each give their rules, and choose among what is found.

local host = require "host.fields"
local report = require "runtime.report"
local trees = require "host.tree"

local references = {}

local NOTHING = {}

---@class references.Field: FieldSpec
---@field kind? string Of the resource named.

---The fields in which one kind can name others.
---@class references.Plan
---@field search FieldSearch
---@field [integer] references.Field

---One name in a field.
---@class references.Link
---@field referrer any
---@field field references.Field
---@field kind string
---@field holder Tree With `key`, the entry that has the name.
---@field key Key
---@field name string
---@field is_map boolean The field is `holder`, a map in which a namespace goes with the name.

---@class references.Rules
---@field doc_of fun(referrer: any): Tree
---@field plan_of fun(referrer: any): references.Plan
---@field kind_at? fun(field: references.Field, holder: Tree, key: Key): string? Nil skips the field.
---@field name_at fun(holder: Tree, key: Key): string? Nil skips the entry.
---@field viewpoint fun(link: references.Link): string? The scope from which the name is looked up.
---@field takes_maps? boolean A field may be a map with a `name`.

---It gets the same link each time, changed, and must not change what was found.
---@alias references.Visit fun(link: references.Link, found: any[])

---@param fields references.Field[] Becomes the result.
---@param is_lenient? boolean As for host.search.
---@return references.Plan
function references.plan(fields, is_lenient)
  local plan = fields --[[@as references.Plan]]
  plan.search = host.search(fields, is_lenient)
  return plan
end

---Calls `visit` for each name in the fields of the referrers, with the items that it can mean.
---@param index index.Index
---@param referrers any[]
---@param rules references.Rules
---@param visit references.Visit
function references.each(index, referrers, rules, visit)
  local link = {}

  local function look_up(holder, key, is_map)
    local name = rules.name_at(holder, key)
    if name then
      link.holder, link.key, link.name, link.is_map = holder, key, name, is_map
      visit(link, index:seen_from(rules.viewpoint(link), link.kind, name))
    end
  end

  local function look_in(holder, key)
    local value = holder[key]
    local shape = type(value) == "table" and trees.kind(value)
    if shape == "list" then
      for position = 1, #value do
        look_in(value, position)
      end
    elseif shape ~= "map" or not rules.takes_maps then
      look_up(holder, key, false)
    elseif value.name ~= nil then
      look_up(value, "name", true)
    else
      report.fail(
        report.entry(holder, key),
        "this should name a %s, but it has no `name`",
        link.kind
      )
    end
  end

  for position = 1, #referrers do
    local referrer = referrers[position]
    local plan = rules.plan_of(referrer)
    local found = plan[1] and host.find(rules.doc_of(referrer), plan.search) or NOTHING
    for at = 1, #found, 3 do
      local holder, key, field = found[at], found[at + 1], plan[found[at + 2]]
      local kind = field.kind
      if rules.kind_at then
        kind = rules.kind_at(field, holder, key)
      end
      if kind then
        link.referrer, link.field, link.kind = referrer, field, kind
        look_in(holder, key)
      end
    end
  end
end

---Makes a link state the name or the namespace that `metadata` has, with its origin.
---@param link { holder: Tree, key: Key }
---@param part "name"|"namespace"
---@param metadata Tree
function references.write(link, part, metadata)
  host.copy(link.holder, part == "name" and link.key or part, metadata, part)
end

return references
