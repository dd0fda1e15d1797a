-- Where kustomize adds one label to several maps of an object, they share a single value. Whatever
-- later changes it in one of them changes it in all, selectors included. The same goes for
-- annotations.

local entries = require "kustomize.entries"
local report = require "runtime.report"

local twins = {}

---The maps that share the value of a key.
---@class kustomize.Twins
---@field key string
---@field value any
---@field [integer] Tree

---@param group kustomize.Twins
---@param changed Tree
local function spread(group, changed)
  local key = group.key
  group.value = changed[key]
  for _, map in ipairs(group) do
    if map[key] ~= group.value then
      report.warn(
        report.entry(changed, key),
        "kustomize also changes '%s' in the selectors and templates that %s put it in",
        key,
        report.place(report.entry(map, key))
      )
      entries.copy(map, key, changed, key)
    end
  end
end

---Spreads a change of one twin to the others.
---@param resource kustomize.Resource One that has some.
function twins.follow(resource)
  for _, group in ipairs(resource.twins) do
    local changed
    for position = #group, 1, -1 do
      local value = group[position][group.key]
      if value == nil then
        table.remove(group, position)
      elseif value ~= group.value then
        changed = changed or group[position]
      end
    end
    if changed then
      spread(group, changed)
    end
  end
end

return twins
