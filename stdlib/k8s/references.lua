-- Finds the places where one resource names another.

local fields = require "k8s.fields"
local resource = require "k8s.resource"
local tree = require "tree"

local references = {}

---@class references.Link
---@field holder Tree
---@field key string|integer `holder[key]` is the name.
---@field kind string
---@field is_read? boolean The pod reads its content.

---The pod template of a workload, or a Pod itself.
---@param doc Tree
---@return Tree?
function references.pod_template(doc)
  local path = fields.POD_TEMPLATES[doc.kind]
  return path and resource.maps(doc, path)[1]
end

---@param root Tree
---@param known fields.Reference[]
---@param links references.Link[]
local function add_links(root, known, links)
  for _, reference in ipairs(known) do
    local key = reference.field or "name"
    for _, holder in ipairs(resource.maps(root, reference.path)) do
      local kind = not reference.field and holder.kind or reference.kind
      if type(holder[key]) == "string" and type(kind) == "string" then
        links[#links + 1] = { holder = holder, key = key, kind = kind, is_read = reference.is_read }
      end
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
  local links = {}
  add_links(doc, fields.REFERENCES[doc.kind] or {}, links)
  local template = references.pod_template(doc)
  if template and tree.type(template.spec) == "map" then
    add_links(template.spec, fields.POD_REFERENCES, links)
  end
  if doc.kind == "Role" or doc.kind == "ClusterRole" then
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
