---@meta host.fields
-- Entries of real trees, each named by its holder and key, with their spelling and origin.
local fields = {}

---@alias Key string|integer

---Follows the path of one of kustomize's field specs. Raises if a scalar is in the way.
---@param root Tree
---@param path string
---@param create? "holder"|"map" The maps on the way, or also one under the last key.
---@param cause? Tree With `cause_key`, the entry whose origin they get.
---@param cause_key? Key
---@return any[]? found Holders and keys, in turn. Nil if there are none.
function fields.find(root, path, create, cause, cause_key) end

---@param holder Tree
---@param key Key
---@return string text As written, less any quotes; "" if it is missing or no scalar.
---@return boolean is_quoted
function fields.spelling(holder, key) end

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

---Each as written, or "".
---@param doc Tree
---@return string api_version
---@return string kind
---@return string name
---@return string namespace
function fields.identity(doc) end

return fields
