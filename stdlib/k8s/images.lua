-- Image references, and the one pass that rewrites them for `k8s.images` and for kustomize.

local host = require "host.fields"
local report = require "runtime.report"

local images = {}

local NOTHING = {}

---@class k8s.Image
---@field name? string
---@field tag? string|integer A new tag drops the old digest, which would override it.
---@field digest? string A new digest drops the old tag.

---@param reference string Such as example.com:5000/web:1.4@sha256:...
---@return k8s.Image
function images.parse(reference)
  local rest, digest = reference:match "^([^@]*)@(.*)$"
  local name, tag = (rest or reference):match "^(.*):([^:/]*)$"
  return { name = name or rest or reference, tag = tag, digest = digest }
end

---@param image k8s.Image
---@param change k8s.Image
---@return string reference
function images.change(image, change)
  local version = (change.tag or change.digest) and change or image
  return (change.name or image.name)
    .. (version.tag and ":" .. version.tag or "")
    .. (version.digest and "@" .. version.digest or "")
end

---Finds containers at any depth, since custom resources hold pods in many places.
---@param lists string[] The keys that hold them.
---@return FieldSearch
function images.search(lists)
  local specs = {}
  for position, key in ipairs(lists) do
    specs[position] = { path = ("**/%s[]/image"):format(key) }
  end
  return host.search(specs, true)
end

---@class images.Result
---@field reference string
---@field cause Tree With `cause_key`, the entry that asks for it.
---@field cause_key Key

---`visits` counts the searches that came to the field.
---@alias images.Rule fun(reference: string, visits: integer): images.Result?

---@class images.Field
---@field holder Tree
---@field key string
---@field visits integer

---@param doc Tree
---@param searches FieldSearch[]
---@return images.Field[]?
local function fields_of(doc, searches)
  local fields, by_holder
  for position = 1, #searches do
    local found = host.find(doc, searches[position]) or NOTHING
    for at = 1, #found, 3 do
      fields, by_holder = fields or {}, by_holder or {}
      local holder, key = found[at], found[at + 1]
      local field = by_holder[holder]
      if not field or field.key ~= key then
        field = { holder = holder, key = key, visits = 0 }
        fields[#fields + 1], by_holder[holder] = field, by_holder[holder] or field
      end
      field.visits = field.visits + 1
    end
  end
  return fields
end

---Returns a function that rewrites the images of a document. The rule is asked once about each.
---@param rule images.Rule
---@param is_strict? boolean An image that is a map or a list is an error.
---@return fun(doc: Tree, kind: any, searches: FieldSearch[])
function images.rewriter(rule, is_strict)
  local answers = {}
  local function answer(reference, visits)
    answers[visits] = answers[visits] or {}
    local known = answers[visits]
    if known[reference] == nil then
      known[reference] = rule(reference, visits) or false
    end
    return known[reference]
  end
  return function(doc, kind, searches)
    local fields = kind ~= "CustomResourceDefinition" and fields_of(doc, searches) or NOTHING
    for position = 1, #fields do
      local field = fields[position]
      local reference = field.holder[field.key]
      local result = type(reference) == "string" and answer(reference, field.visits)
      if result then
        host.put(field.holder, field.key, result.reference, result.cause, result.cause_key)
      elseif is_strict and type(reference) == "table" then
        report.fail(reference, "kustomize's `images` needs this image to be a string")
      end
    end
  end
end

return images
