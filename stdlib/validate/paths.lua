-- The paths of the maps and lists in a tree, which has no way up from a node.

local paths = {}

---@param path string
---@param key string|integer|nil
---@return string
function paths.step(path, key)
  if type(key) == "number" then
    return ("%s[%d]"):format(path, key)
  end
  ---@cast key string?
  if key and not key:find "^[%a_][%w_]*$" then
    return ('%s["%s"]'):format(path, (key:gsub('[\\"]', "\\%0"):gsub("\n", "\\n")))
  end
  return paths.join(path, key or "")
end

---@param first string
---@param second string
---@return string
function paths.join(first, second)
  local needs_dot = first ~= "" and second ~= "" and second:sub(1, 1) ~= "["
  return first .. (needs_dot and "." or "") .. second
end

---Calls `visit` for `node` and for each map and list in it.
---@param node Tree
---@param path string That of `node`.
---@param visit fun(node: Tree, path: string)
function paths.walk(node, path, visit)
  visit(node, path)
  for key, child in pairs(node) do
    if type(child) == "table" then
      paths.walk(child, paths.step(path, key), visit)
    end
  end
end

return paths
