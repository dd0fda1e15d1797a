---@meta host.fields
-- Entries of real trees, each named by its holder and key, with their spelling and origin.
local fields = {}

---@alias Key string|integer

---@class FieldSpec
---@field path string As core/field_spec.h describes.
---@field create? boolean

---@class FieldSearch: userdata

---@param specs FieldSpec[]
---@param is_lenient? boolean Otherwise a scalar in the way is an error.
---@return FieldSearch
function fields.search(specs, is_lenient) end

---@param root Tree
---@param search FieldSearch
---@param create? "holder"|"map" The maps on the way, or also one under the last key.
---@param cause? Tree With `cause_key`, the entry whose origin they get.
---@param cause_key? Key
---@return any[]? found For each field its holder, key and the position of its spec; nil for none.
function fields.find(root, search, create, cause, cause_key) end

---Changes each field by a scalar, as core/field_edit.h describes.
---@param root Tree
---@param search FieldSearch
---@param edit "set"|"fill"|"retype"|"prefix"|"suffix"
---@param from Tree With `from_key`, the entry that has the scalar.
---@param from_key Key
function fields.edit(root, search, edit, from, from_key) end

---Copies labels or annotations, with their origins, into the map of each field.
---@param root Tree
---@param search FieldSearch
---@param values Tree A null removes its key.
---@param twins? kustomize.Twins[] Gains one for each key that is new to several maps.
function fields.stamp(root, search, values, twins) end

---The same for one map.
---@param map Tree
---@param values Tree
function fields.stamp_map(map, values) end

---@param holder Tree
---@param key Key
---@return string text As written, less any quotes; "" if it is missing or no scalar.
---@return boolean is_quoted
function fields.spelling(holder, key) end

---@param holder Tree
---@param key Key
---@return boolean is_alias It was written as one, or a `<<` of one brought it in.
---@return boolean is_merged A `<<` brought it in.
function fields.is_alias(holder, key) end

---@param holder Tree
---@param key Key
---@param from Tree
---@param from_key Key
function fields.copy(holder, key, from, from_key) end

---@param holder Tree
---@param key Key
---@param value Value Nothing that was read from text.
---@param cause Tree With `cause_key`, the entry whose origin the value gets.
---@param cause_key Key
function fields.put(holder, key, value, cause, cause_key) end

---As `put`, with the value that kustomize reads when `text` has no quotes.
---@param holder Tree
---@param key Key
---@param text string
---@param cause Tree
---@param cause_key Key
function fields.put_plain(holder, key, text, cause, cause_key) end

---@generic T
---@param value T Read from YAML as Kubernetes reads it.
---@return T copy Typed as kustomize would have read it.
function fields.retype(value) end

---Each as written, or "".
---@param doc Tree
---@return string api_version
---@return string kind
---@return string name
---@return string namespace
function fields.identity(doc) end

return fields
