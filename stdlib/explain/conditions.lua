-- The conditions that kept something from being written, from the notes of runtime/omissions.lua.

local history = require "host.history"
local omissions = require "runtime.omissions"

local conditions = {}

local KIND_LINE = "\nkind:%s*[\"']?(%w+)"

---@param chart helm.Chart
---@param is_wanted fun(kind: string): boolean
---@return string? kind The first such that its templates state.
local function find_kind(chart, is_wanted)
  for _, template in ipairs(chart.templates) do
    for kind in ("\n" .. template.content):gmatch(KIND_LINE) do
      if is_wanted(kind) then
        return kind
      end
    end
  end
end

---The conditions that kept charts from writing a resource of some kind.
---@param taken explain.ChartNotes
---@param is_wanted fun(kind: string): boolean
---@return { kind: string, link: history.Link }[]
function conditions.of_kind(taken, is_wanted)
  local found = {}
  for _, output in ipairs(taken.outputs) do
    for _, link in ipairs(history.skipped_lines("kind:", output)) do
      local kind = ("\n" .. link.key):match(KIND_LINE .. "[^\n]*$")
      found[#found + 1] = kind and is_wanted(kind) and { kind = kind, link = link } or nil
    end
  end
  for _, subchart in ipairs(taken.subcharts) do
    local kind = find_kind(subchart.chart, is_wanted)
    found[#found + 1] = kind
      and { kind = kind, link = history.trace(subchart.holder, subchart.key) }
  end
  return found
end

---The keys that lead to the last line of a template, going by indentation.
---@param template string
---@return string path With dots.
local function keys_to_end(template)
  local keys, columns = {}, {}
  for margin, key in ("\n" .. template):gmatch "\n([ -]*)[\"']?([%w_./-]+)[\"']?:" do
    while columns[1] and columns[#columns] >= #margin do
      keys[#keys], columns[#columns] = nil, nil
    end
    keys[#keys + 1], columns[#columns + 1] = key, #margin
  end
  return table.concat(keys, ".")
end

---The conditions that kept a templatePatch from writing a key.
---@param doc Tree
---@param path PathStep[]
---@param last integer The step of that key.
---@return history.Link[]
function conditions.of_patch(doc, path, last)
  local name = doc.kind == "Application" and require("k8s.resource").name(doc)
  local output, keys, found = omissions.patch_of(name or nil), {}, {}
  if not output or path[last].kind ~= "key" then
    return found
  end
  for position = 1, last do
    keys[#keys + 1] = path[position].kind == "key" and path[position].key or nil
  end
  for _, link in ipairs(history.skipped_lines(path[last].key .. ":", output)) do
    found[#found + 1] = keys_to_end(link.key) == table.concat(keys, ".") and link or nil
  end
  return found
end

return conditions
