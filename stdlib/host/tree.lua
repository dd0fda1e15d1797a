---@meta host.tree
-- Where these take a path, `root` must be a real tree, not a plain table.
local tree = {}

---@class PathStep
---@field kind "key"|"index"|"match"|"all"
---@field key string
---@field value string
---@field rest string The path from this step on.

---@param root Tree
---@param path string
---@return any
function tree.get(root, path) end

---@param root Tree
---@param path string
---@return any[]
function tree.select(root, path) end

---The exact path of each match.
---@param root Tree
---@param path string
---@param optional? boolean
---@return string[]
function tree.paths(root, path, optional) end

---@param root Tree
---@param path string
---@param value Value
---@param optional? boolean
---@return integer matches
function tree.set(root, path, value, optional) end

---@param root Tree
---@param path string
---@param optional? boolean
---@return integer matches
function tree.delete(root, path, optional) end

---@param root Tree
---@param path string
---@return Tree
function tree.ensure(root, path) end

---@param root Tree
---@param path string
---@return Position?
function tree.origin(root, path) end

---@param path string
---@return PathStep[]
function tree.steps(path) end

---@generic T
---@param value T
---@return T
function tree.copy(value) end

---Asks for a copy of a tree as it is now, which is made just before anything could edit it.
---@param value Tree
function tree.copy_late(value) end

---The copies that were asked for since the last call, in order.
---@param takes_originals? boolean Where a copy is not made yet.
---@return Tree? copies
function tree.take_late_copies(takes_originals) end

---@param ... Value
---@return Tree
function tree.list(...) end

---@param a Value?
---@param b Value?
---@return boolean
function tree.equal(a, b) end

---@param a Value?
---@param b Value?
---@return tree.Change[]
function tree.diff(a, b) end

---Reads or sets a number that a document and its copies carry. It is 0 until it is set.
---@param doc any
---@param owner? integer
---@return integer
function tree.owner(doc, owner) end

---Nil for anything but a real tree.
---@param value any
---@return "map"|"list"|nil
function tree.kind(value) end

---Applies the text of a --set flag.
---@param root Tree
---@param text string
---@param as_strings? boolean
---@param where? Where The origin that the values get. The default is the recipe's line.
function tree.set_flag(root, text, as_strings, where) end

---The paths of the maps, at any depth, whose `key` is the string `value`.
---@param root Tree
---@param key string
---@param value string
---@return string[]
function tree.find_maps(root, key, value) end

return tree
