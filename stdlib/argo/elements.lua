-- A generator's parameter maps, one at a time, so that a large matrix is never held whole.

---@alias argo.Elements fun(): Tree?

local elements = {}

---@param source Tree[]|argo.Elements
---@return argo.Elements
function elements.of(source)
  if type(source) == "function" then
    return source
  end
  local position = 0
  return function()
    position = position + 1
    return source[position]
  end
end

---@param source argo.Elements
---@param is_kept fun(params: Tree): boolean
---@return argo.Elements
function elements.filtered(source, is_kept)
  return function()
    for params in source do
      if is_kept(params) then
        return params
      end
    end
  end
end

---@param source argo.Elements
---@return Tree[]
function elements.all(source)
  local list = {}
  for params in source do
    list[#list + 1] = params
  end
  return list
end

return elements
