-- The conditions that kept something from being written, from the notes of runtime/omissions.lua.

local history = require "host.history"
local omissions = require "runtime.omissions"

local conditions = {}

local KIND_LINE = "\nkind:%s*[\"']?(%w+)"

---How many bytes after a kind its name is looked for.
local NAME_REACH = 1000

---The name of a resource that was never written. What its template would compute may be anything,
---and so may a name that is not the first field of its metadata.
---@param rest string Of the template, after the line with the kind.
---@return string glob
local function name_in(rest)
  local document = rest:match "^(.-)\n%-%-%-" or rest
  local line = document:match "\nmetadata:%s*{?%s*name:%s*([^\r\n]*)" or ""
  local before, computed = line:match "^(.-){{(.*)$"
  if before then
    line = before .. "*" .. (computed:match "^.*}}(.*)$" or ""):gsub("{{.*", "*")
  end
  return line:match "^[\"']?([^%s\"',}]+)" or "*"
end

---@param chart helm.Chart
---@param subject explain.Subject
---@return string? kind Of the first resource in its templates that may be meant.
local function find_kind(chart, subject)
  for _, template in ipairs(chart.templates) do
    local text = "\n" .. template.content
    for kind, stop in text:gmatch(KIND_LINE .. "()") do
      if
        subject:means_kind(kind) and subject:fits_name(name_in(text:sub(stop, stop + NAME_REACH)))
      then
        return kind
      end
    end
  end
end

---The conditions that kept charts from writing a resource that may be the one meant.
---@param taken explain.ChartNotes
---@param subject explain.Subject
---@return { kind: string, link: history.Link }[]
function conditions.of_resource(taken, subject)
  local found = {}
  for _, output in ipairs(taken.outputs) do
    for _, link in ipairs(history.skipped_lines("kind:", output)) do
      local kind = ("\n" .. link.key):match(KIND_LINE .. "[^\n]*$")
      if kind and subject:means_kind(kind) and subject:fits_name(name_in(link.rest)) then
        table.insert(found, { kind = kind, link = link })
      end
    end
  end
  for _, subchart in ipairs(taken.subcharts) do
    local kind = find_kind(subchart.chart, subject)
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
  for margin, key in ("\n" .. template):gmatch "\n([ -]*)[\"']?([%w_./][%w_./-]*)[\"']?:" do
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
