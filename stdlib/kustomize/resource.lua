-- An object of a build, with every id that it has had.

local ids = require "kustomize.ids"

local Resource = {}

---@class kustomize.Affix
---@field text string
---@field inner? kustomize.Affix The one that was added before it.

---@class kustomize.Resource
---@field doc Tree
---@field id kustomize.Id
---@field previous kustomize.Id[] Oldest first.
---@field prefix? kustomize.Affix The outermost.
---@field suffix? kustomize.Affix
---@field needs_hash? boolean
---@field from_helm? boolean
---@field twins? kustomize.Twins[]
---@field is_removed? boolean
---@field origin? kustomize.Origin Only if `buildMetadata` asks.
---@field changed_by? kustomize.Origin[]

---@param doc Tree
---@return kustomize.Resource
function Resource.new(doc)
  return { doc = doc, id = ids.of(doc), previous = {} }
end

---@param resource kustomize.Resource
---@return kustomize.Id
function Resource.original_id(resource)
  return resource.previous[1] or resource.id
end

---Whether `test` holds for the present id or an earlier one.
---@param resource kustomize.Resource
---@param test fun(id: kustomize.Id): boolean?
---@return boolean
function Resource.any_id(resource, test)
  for _, id in ipairs(resource.previous) do
    if test(id) then
      return true
    end
  end
  return test(resource.id) or false
end

---Makes the present id one by which references and patches will still find the resource.
---@param resource kustomize.Resource
function Resource.remember(resource)
  resource.previous[#resource.previous + 1] = resource.id
end

---Names some resources with their places, for a message.
---@param resources kustomize.Resource[]
---@return string
function Resource.describe(resources)
  local docs = {}
  for position, resource in ipairs(resources) do
    docs[position] = resource.doc
  end
  return require("k8s.selection").describe(docs)
end

return Resource
