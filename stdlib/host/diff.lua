---@meta host.diff
local diff = {}

---@class host.Difference
---@field path string Names list items by key.
---@field old_path string By position, if there is an old value.
---@field new_path string
---@field old any A part of the tree, not a copy. Nil on the side that lacks it.
---@field new any
---@field is_order boolean Items have changed places, and the two values list their names.
---@field is_unordered boolean And the schema calls their list a map or a set.

---@param old Value?
---@param new Value?
---@param schema Tree?
---@param keys merge.Keys?
---@return host.Difference[]
function diff.keyed(old, new, schema, keys) end

---The lines of a unified diff, without a file header.
---@param old string
---@param new string
---@param context integer
---@return string[]
function diff.lines(old, new, context) end

---A value without its layout, as bytes for another process of this run.
---@param value Value
---@return string
function diff.pack(value) end

---@param bytes string From `pack`.
---@return any
function diff.unpack(bytes) end

return diff
