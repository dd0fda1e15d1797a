-- Makes a plain table stand for a tree, so that whoever holds the table sees the tree's edits.

---@param target table Loses its own content.
---@param content Tree
---@return table target
return function(target, content)
  for key in pairs(target) do
    target[key] = nil
  end
  return setmetatable(target, {
    __tree = content,
    __index = content,
    __newindex = content,
    __len = function()
      return #content
    end,
    __pairs = function()
      return pairs(content)
    end,
  })
end
