-- The resources that were deleted whole. Nothing is left of one that could carry a history.

local trees = require "host.tree"

local deletions = {}

---@class explain.Deletion
---@field doc Tree
---@field holder Tree With `key`, the entry that deleted it.
---@field key string?

---@type explain.Deletion[]? Nil while no history is kept.
local noted

function deletions.enable()
  noted = noted or {}
end

---@param doc Tree
---@param holder Tree? With `key`, the entry that deletes it. The default is the recipe's line.
---@param key string?
function deletions.note(doc, holder, key)
  if noted then
    table.insert(noted, { doc = doc, holder = holder or trees.list(), key = key })
  end
end

---Those since the last call.
---@return explain.Deletion[]
function deletions.take()
  local taken = noted or {}
  noted = noted and {}
  return taken
end

return deletions
