-- The stages' rules for references. A resource answers to its present name, and one that states no
-- namespace could be in any. Fields of an unexpected shape are passed over.

local Index = require "k8s.index"
local fields = require "k8s.fields"
local references = require "k8s.references"
local resource = require "k8s.resource"
local tree = require "tree"

local links = {}

---@type index.Rules
local NAMING = {
  each_name = function(doc, file)
    local name = resource.name(doc)
    if name then
      file(doc, name)
    end
  end,
  scope_of = resource.namespace,
  own_scope_hides = true,
}

---@param resources Tree[] Each has a kind.
---@return index.Index
function links.index(resources)
  local by_kind = {}
  for _, doc in ipairs(resources) do
    Index.group(by_kind, doc.kind, doc)
  end
  return Index.new(by_kind, NAMING)
end

---@type table<string, references.Plan> By kind.
local plans = {}

---@param doc Tree
---@return references.Plan
local function plan_of(doc)
  local kind = doc.kind
  plans[kind] = plans[kind] or references.plan(fields.references_of(kind), true)
  return plans[kind]
end

---@param rule Tree Of a role.
---@param plural string
---@return boolean
local function is_about(rule, plural)
  for _, listed in ipairs(tree.select(rule, "resources[*]")) do
    if listed == plural then
      return true
    end
  end
  return false
end

---@param field fields.Reference
---@param holder Tree
---@param key Key
---@return string?
local function kind_at(field, holder, key)
  if field.plural then
    return is_about(holder, field.plural) and field.kind or nil
  end
  local kind = key == "name" and holder.kind or field.kind
  return type(kind) == "string" and kind or nil
end

---@type references.Rules
local RULES = {
  doc_of = function(doc)
    return doc
  end,
  plan_of = plan_of,
  kind_at = kind_at,
  name_at = function(holder, key)
    local name = holder[key]
    return type(name) == "string" and name or nil
  end,
  viewpoint = function(link)
    local stated = link.key == "name" and link.holder.namespace
    return type(stated) == "string" and stated ~= "" and stated or resource.namespace(link.referrer)
  end,
}

---Visits the references from some resources to others. No id may change meanwhile.
---@param referrers Tree[] Each has a kind.
---@param targets Tree[] Likewise.
---@param visit references.Visit
function links.each(referrers, targets, visit)
  references.each(links.index(targets), referrers, RULES, visit)
end

return links
