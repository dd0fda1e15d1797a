-- Arrays. A tree's list may stand for any that is only read.

local lists = {}

---@generic T
---@param list T[] Edited in place.
---@param more T[]
---@return T[] list
function lists.append(list, more)
  return table.move(more, 1, #more, #list + 1, list)
end

---@generic T
---@param list T[]
---@return T[] copy It holds the same items.
function lists.copy(list)
  return table.move(list, 1, #list, 1, {})
end

---@generic T
---@param list T[]
---@param is_wanted fun(item: T): any
---@return T[]
function lists.filter(list, is_wanted)
  local wanted = {}
  for _, item in ipairs(list) do
    wanted[#wanted + 1] = is_wanted(item) and item or nil
  end
  return wanted
end

---@generic T
---@param list T[]
---@param wanted T
---@return boolean
function lists.has(list, wanted)
  for _, item in ipairs(list) do
    if item == wanted then
      return true
    end
  end
  return false
end

---@generic T
---@param list T[]
---@param name_of fun(item: T): string? An item without a name is passed over.
---@return string[] names Each once, in their order.
---@return table<string, integer> counts
function lists.distinct_names(list, name_of)
  local names, counts = {}, {}
  for _, item in ipairs(list) do
    local name = name_of(item)
    if name then
      names[#names + 1] = not counts[name] and name or nil
      counts[name] = (counts[name] or 0) + 1
    end
  end
  return names, counts
end

---@generic T
---@param list T[]
---@return table<T, true>
function lists.as_set(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

return lists
