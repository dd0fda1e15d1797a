---@meta host.merge
-- Each function edits `base` if that is a tree, and returns the result.
local merge = {}

---@param base Value
---@param overlay Value
---@param keep_nulls? boolean
---@param lists? "replace"|"append"|"union"
---@param keys? merge.Keys
---@return any
function merge.deep(base, overlay, keep_nulls, lists, keys) end

---@param base Tree
---@param patch Tree
---@param schema? Tree
---@param keys? merge.Keys
---@param is_apart? boolean The patch is no part of the base.
---@return Tree
function merge.strategic(base, patch, schema, keys, is_apart) end

---@param base Tree
---@param patch Tree
---@param schema? Tree
---@param keeps_types? boolean A number that replaces a quoted value stays a number.
---@param is_apart? boolean The patch is no part of the base.
---@return Tree? result Nil if the patch deletes it.
function merge.strategic_as_kustomize(base, patch, schema, keeps_types, is_apart) end

---@param base Value
---@param operations Tree
---@param as_kustomize? boolean
---@return any
function merge.json_patch(base, operations, as_kustomize) end

return merge
