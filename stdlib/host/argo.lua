---@meta host.argo
local argo = {}

---What is left of a value after Go has read it into a type and written it again.
---@param structs Tree As core/argo/argo.h describes them.
---@param type string
---@param value Value
---@param ignores_case? boolean Of field names.
---@param uses_up? boolean The value's maps and lists may become those of the result.
---@return any
function argo.decode(structs, type, value, ignores_case, uses_up) end

---A copy as Argo CD's rendering leaves it: maps lose their nulls, and large integers are rounded.
---@param tree Tree
---@return Tree
function argo.as_rendered(tree) end

---The leaves as Go prints them, by names such as `a.b.0`.
---@param map Tree
---@return Tree
function argo.flatten(map) end

---The same keys, with each value as Go prints it.
---@param map Tree
---@return table<string, string>
function argo.stringify(map) end

---The parameters of a matrix with Go templates: maps merge, and the first wins.
---@param first Tree
---@param second Tree
---@return Tree
function argo.combine(first, second) end

---@class host.Overlap
---@field path string
---@field base Tree
---@field patch Tree

---The lists that both have, and the maps that both have under the key `opaque`.
---@param base Tree
---@param patch Tree
---@param opaque string
---@return host.Overlap[]
function argo.overlaps(base, patch, opaque) end

---The paths of the strings that contain `part`.
---@param tree Tree
---@param part string
---@return string[]? paths Nil if there are none.
function argo.find_text(tree, part) end

---Appends the tree itself, not a copy. Lua's collector then need not visit it again and again, as it
---would in a table. The list must not reach a recipe.
---@param list Tree
---@param tree Tree
function argo.keep(list, tree) end

---Adds an Application's name to the keys of a map, unless it is there.
---@param names Tree
---@param app Tree
---@return true? is_named
---@return integer? earlier The position that the name already had.
function argo.claim_name(names, app) end

---Makes a list a Go slice of one type, which `flatten` takes for a leaf.
---@param list Tree
---@param items "strings"|"maps"
function argo.type_slice(list, items) end

---`target[key] = source[source_key]`, but a scalar keeps its origin too.
---@param target Tree
---@param key string
---@param source Tree
---@param source_key string
function argo.carry(target, key, source, source_key) end

---A tree whose every node has the origin of `where`.
---@param plain table With no tree in it.
---@param where Where
---@return Tree
function argo.located(plain, where) end

---The name of the text that a value was read from, even if that text is held in a file.
---@param where Where
---@return string?
function argo.source_name(where) end

return argo
