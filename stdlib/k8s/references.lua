-- Finds the places where one resource names another.

local edits = require "k8s.edits"
local fields = require "k8s.fields"
local host = require "host.fields"
local lists = require "runtime.lists"
local resource = require "k8s.resource"
local tree = require "tree"

local references = {}

---@class references.Link
---@field holder Tree
---@field key string|integer `holder[key]` is the name.
---@field kind string
---@field is_read? boolean The pod reads its content.

local POD_TEMPLATES = {}
for kind, start in pairs(fields.POD_TEMPLATES) do
  POD_TEMPLATES[kind] = start:sub(1, -2):gsub("/", ".")
end

---The pod template of a workload, or a Pod itself.
---@param doc Tree
---@return Tree?
function references.pod_template(doc)
  local path = POD_TEMPLATES[doc.kind]
  return path and resource.maps(doc, path)[1]
end

---The references that a kind can hold, its pods' included, with paths from the top.
---@param kind string
---@return fields.Reference[]
function references.of_kind(kind)
  local own, template = fields.REFERENCES[kind] or {}, fields.POD_TEMPLATES[kind]
  local all = lists.copy(own)
  for _, reference in ipairs(template and fields.POD_REFERENCES or {}) do
    all[#all + 1] = {
      path = template .. "spec/" .. reference.path,
      kind = reference.kind,
      is_read = reference.is_read,
      kustomize = reference.kustomize_pods and reference.kustomize_pods[kind],
    }
  end
  return all
end

---@type table<string, { known: fields.Reference[], search: FieldSearch }> By kind.
local plans = {}

---@param doc Tree
---@param kind string
---@param links references.Link[]
local function add_links(doc, kind, links)
  if not plans[kind] then
    local known = references.of_kind(kind)
    plans[kind] = { known = known, search = host.search(known, true) }
  end
  for holder, key, position in edits.each(doc, plans[kind].search) do
    local reference = plans[kind].known[position]
    local target = key == "name" and holder.kind or reference.kind
    if type(holder[key]) == "string" and type(target) == "string" then
      links[#links + 1] = { holder = holder, key = key, kind = target, is_read = reference.is_read }
    end
  end
end

---@param role Tree
---@param links references.Link[]
local function add_rule_links(role, links)
  for _, rule in ipairs(resource.maps(role, "rules[*]")) do
    for _, plural in ipairs(tree.select(rule, "resources[*]")) do
      local kind = fields.RULE_RESOURCES[plural]
      for position in ipairs(kind and tree.select(rule, "resourceNames[*]") or {}) do
        links[#links + 1] = { holder = rule.resourceNames, key = position, kind = kind }
      end
    end
  end
end

---@param doc Tree
---@return references.Link[]
function references.links(doc)
  local links, kind = {}, doc.kind
  if type(kind) == "string" then
    add_links(doc, kind, links)
  end
  if kind == "Role" or kind == "ClusterRole" then
    add_rule_links(doc, links)
  end
  return links
end

---The resources that a link can mean.
---@param index resource.Index
---@param doc Tree The resource that holds the link.
---@param link references.Link
---@return Tree[]
function references.targets(index, doc, link)
  local stated = link.key == "name" and link.holder.namespace
  local namespace = type(stated) == "string" and stated ~= "" and stated or resource.namespace(doc)
  return index:find(link.kind, link.holder[link.key], namespace)
end

return references
