-- What a search has found, as text or as data, or else why it has found nothing.

local colour = require "runtime.colour"
local lists = require "runtime.lists"
local output = require "runtime.output"
local report = require "runtime.report"
local syntax = require "host.syntax"
local text = require "explain.text"
local trees = require "host.tree"

local answer = {}

local MOST_GROUPS_IN_FULL, MOST_OTHER_VALUES, MOST_NAMES, MOST_NEAR_NAMES = 3, 10, 3, 10

---The first few of the distinct names.
---@param resources explain.Resource[]
---@param name_of fun(resource: explain.Resource): string?
---@return string? list
---@return integer count
local function list_of(resources, name_of)
  local names = lists.distinct_names(resources, name_of)
  return names[1] and colour.printable(report.first_of(names, MOST_NAMES)), #names
end

---@param resource explain.Resource
---@return string
local function name_of(resource)
  local namespace = resource.namespace and " in " .. resource.namespace or ""
  return resource.kind .. "/" .. resource.name .. namespace
end

---@param resource explain.Resource
---@return string?
local function owner_of(resource)
  return resource.application and resource.application .. " on " .. resource.cluster
end

---"Deployment/web in shop (Application web on prod)"
---@param resources explain.Resource[]
---@return string
local function title_of(resources)
  local names = list_of(resources, name_of) --[[@as string]]
  local owners, count = list_of(resources, owner_of)
  if not owners or resources[1].kind == "Application" then
    return names
  end
  return ("%s (%s %s)"):format(
    names,
    count == 1 and "Application" or count .. " Applications:",
    owners
  )
end

---The groups that are not shown in full, with a line for each value.
---@param groups explain.Group[]
---@return string
local function summary_of_rest(groups)
  local headings, by_heading, count = {}, {}, 0
  for position = MOST_GROUPS_IN_FULL + 1, #groups do
    local heading, resources = text.heading(groups[position].fields[1]), groups[position].resources
    headings[#headings + 1] = not by_heading[heading] and heading or nil
    by_heading[heading] = by_heading[heading] or {}
    lists.append(by_heading[heading], resources)
    count = count + #resources
  end
  local means = groups[1].resources[1].application and "--app or --cluster" or "KIND/NAMESPACE/NAME"
  local lines =
    { ("And %d more; choose with %s, or see all with --format json"):format(count, means) }
  for position = 1, math.min(#headings, MOST_OTHER_VALUES) do
    local resources = by_heading[headings[position]]
    local names = list_of(resources, owner_of) or list_of(resources, name_of)
    table.insert(lines, ("  %s  (%s)"):format(headings[position], names))
  end
  lines[#lines + 1] = #headings > MOST_OTHER_VALUES and "  ..." or nil
  return table.concat(lines, "\n")
end

---@param groups explain.Group[]
---@return string
function answer.as_text(groups)
  local paint, parts = colour.painter "output", {}
  for position = 1, math.min(#groups, MOST_GROUPS_IN_FULL) do
    local group = groups[position]
    parts[position] = title_of(group.resources) .. "\n" .. text.of(group.fields, paint)
  end
  parts[#parts + 1] = #groups > MOST_GROUPS_IN_FULL and summary_of_rest(groups) or nil
  return table.concat(parts, "\n\n") .. "\n"
end

---Names the near resources, and the conditions that may have left out the wanted one.
---@param search explain.Search
---@return string message
function answer.not_found(search)
  local wanted, near, omitted = search.subject.text, search:near_names(), search.omitted
  local hint = report.hint(wanted, near)
  local lines = { ("nothing that is rendered is %s%s"):format(wanted, hint) }
  if omitted then
    local owner = owner_of(omitted.resource)
    table.insert(lines, text.of(omitted.fields, colour.plain))
    lines[#lines + 1] = owner and "  as in the Application " .. owner
  elseif #near > 1 or #near == 1 and hint == "" then
    table.insert(lines, "  there is " .. report.first_of(near, MOST_NEAR_NAMES))
  end
  if search.flags.stop_at_apps then
    table.insert(lines, "  --stop-at-apps renders only the Applications themselves")
  end
  return table.concat(lines, "\n")
end

-- stylua: ignore
local MEMBERS = {
  "kind", "name", "namespace", "application", "cluster", "resources", "fields",
  "path", "state", "relation", "value", "file", "line", "text", "note", "steps", "entries",
}

---A group, or any part of one, with its members in the order in which one reads them.
---@param record table
---@return Tree
local function as_tree(record)
  local map = trees.copy {}
  for _, member in ipairs(MEMBERS) do
    local value = record[member]
    if type(value) == "table" then
      map[member] = trees.list()
      for position, item in ipairs(value) do
        map[member][position] = as_tree(item)
      end
    elseif member == "value" and value then
      map.value = syntax.read_json(value, "(value)")[1]
    else
      map[member] = value
    end
  end
  return map
end

---@param groups explain.Group[]
---@param format string
---@return string
function answer.as_data(groups, format)
  local docs = {}
  for position, group in ipairs(groups) do
    docs[position] = as_tree(group)
  end
  return output.format(docs, format)
end

return answer
