-- Which subcharts take part in a render, under which names, and what values they hand up.
--
-- Helm looks at a chart's subcharts only if it has a `dependencies` field. Below a chart without
-- one, all take part under their own names, whatever their conditions and aliases say.

local fields = require "host.fields"
local helm = require "host.helm"
local lists = require "runtime.lists"
local metadata = require "helm.metadata"
local omissions = require "runtime.omissions"
local report = require "runtime.report"
local templates = require "host.template"
local trees = require "host.tree"
local trim = require("text").trim
local values = require "helm.values"

local dependencies = {}

---A chart in one place of a release. An alias makes several parts of one chart.
---@class helm.Part
---@field chart helm.Chart
---@field name string
---@field defaults Tree
---@field children helm.Part[]
---@field child_names table<string, true>
---@field dependencies helm.Dependency[] Those that are enabled.

---@param chart helm.Chart
---@param name string
---@param children helm.Part[]
---@param enabled? helm.Dependency[]
---@return helm.Part
local function new_part(chart, name, children, enabled)
  local child_names = {}
  for _, child in ipairs(children) do
    child_names[child.name] = true
  end
  return {
    chart = chart,
    name = name,
    defaults = chart.defaults,
    children = children,
    child_names = child_names,
    dependencies = enabled or {},
  }
end

---A chart with all that its charts/ folder holds.
---@param chart helm.Chart
---@param name? string
---@return helm.Part
local function whole(chart, name)
  local children = {}
  for position, subchart in ipairs(chart.subcharts) do
    children[position] = whole(subchart)
  end
  return new_part(chart, name or chart.metadata.Name, children)
end

---@type table<helm.Chart, helm.Part[]>
local known_candidates = {}

---The subcharts that no dependency claims, then one for each dependency whose version is there.
---@param chart helm.Chart
---@return helm.Part[]
local function candidates_of(chart)
  if known_candidates[chart] then
    return known_candidates[chart]
  end
  local declared, claimed, candidates, by_name = {}, {}, {}, {}
  for _, subchart in ipairs(chart.subcharts) do
    local name = subchart.metadata.Name
    by_name[name] = lists.append(by_name[name] or {}, { subchart })
  end
  for _, dependency in ipairs(chart.metadata.Dependencies) do
    local match = nil
    for _, subchart in ipairs(by_name[dependency.Name] or {}) do
      if metadata.meets(subchart.metadata.Version, dependency.Version) then
        claimed[subchart] = true
        match = match or whole(subchart, metadata.name_in_parent(dependency))
      end
    end
    declared[#declared + 1] = match
  end
  for _, subchart in ipairs(chart.subcharts) do
    candidates[#candidates + 1] = not claimed[subchart] and whole(subchart) or nil
  end
  known_candidates[chart] = lists.append(candidates, declared)
  return candidates
end

---The first condition that is a boolean decides. Failing that, a true tag beats a false one.
---@param dependency helm.Dependency
---@param coalesced Tree
---@param prefix string
---@return Tree? holder Nil if it is enabled. With `key`, the value that switches it off.
---@return string? key
local function find_off_switch(dependency, coalesced, prefix)
  for path in trim(dependency.Condition):gmatch "[^,]+" do
    local value = values.at(coalesced, prefix .. path)
    if value == true then
      return nil
    elseif value == false then
      local parent, key = (prefix .. path):match "^(.*)%.([^.]*)$"
      return parent and values.at(coalesced, parent) or coalesced, key or path
    elseif value ~= nil and value ~= null then
      local where = { dependency.where, "condition" }
      report.warn(where, "the condition %s is ignored, as its value is not true or false", path)
    end
  end
  local tags, false_tag = coalesced.tags, nil
  for _, tag in ipairs(trees.kind(tags) == "map" and dependency.Tags or {}) do
    if tags[tag] == true then
      return nil
    end
    false_tag = tags[tag] == false and tag or false_tag
  end
  return false_tag and tags, false_tag
end

---@param chart helm.Chart
---@param names table<string, true> Gains every name that a chart below it may go by.
local function add_names_below(chart, names)
  for _, dependency in ipairs(chart.metadata.Dependencies or {}) do
    names[metadata.name_in_parent(dependency)] = true
  end
  for _, subchart in ipairs(chart.subcharts) do
    names[subchart.metadata.Name] = true
    add_names_below(subchart, names)
  end
end

---The entries of the values that can bear on the choices in a subchart. Each subchart copies what it
---is given, so with all of them the work would grow as the square of their number.
---@param coalesced Tree
---@param chart helm.Chart
---@param prefix string That of its conditions.
---@return Tree
local function relevant_values(coalesced, chart, prefix)
  local names, relevant = lists.as_set { "global", "tags", prefix:match "^[^.]*" }, values.new_map()
  add_names_below(chart, names)
  for name in pairs(names) do
    if trees.kind(coalesced[name]) then
      templates.share(relevant, name, coalesced[name])
    elseif coalesced[name] ~= nil then
      fields.copy(relevant, name, coalesced, name)
    end
  end
  return relevant
end

---@param part helm.Part With all its subcharts.
---@param outer_values Tree Helm puts the defaults of each chart at the top of these.
---@param prefix string
---@return helm.Part
local function choose(part, outer_values, prefix)
  local chart = part.chart
  if not chart.metadata.Dependencies then
    return part
  end
  local candidates = candidates_of(chart)
  local given = prefix == "" and outer_values or relevant_values(outer_values, chart, prefix)
  local coalesced = values.for_conditions(new_part(chart, part.name, candidates), given)

  local enabled, disabled, children = {}, {}, {}
  for _, dependency in ipairs(chart.metadata.Dependencies) do
    local holder, key = find_off_switch(dependency, coalesced, prefix)
    if holder then
      disabled[metadata.name_in_parent(dependency)] = { holder = holder, key = key }
    else
      enabled[#enabled + 1] = dependency
    end
  end
  for _, child in ipairs(candidates) do
    local switch = disabled[child.name]
    if switch then
      omissions.note_subchart { chart = child.chart, holder = switch.holder, key = switch.key }
    else
      children[#children + 1] = choose(child, coalesced, prefix .. child.name .. ".")
    end
  end
  return new_part(chart, part.name, children, enabled)
end

---The chart with the subcharts that these values enable.
---@param chart helm.Chart
---@param supplied Tree
---@return helm.Part
function dependencies.choose(chart, supplied)
  return choose(whole(chart), supplied, "")
end

---A text that is the same for two choices from one chart only if they are the same.
---@param part helm.Part
---@return string
function dependencies.describe(part)
  local words = {}
  for _, dependency in ipairs(part.dependencies) do
    words[#words + 1] = metadata.name_in_parent(dependency)
  end
  for _, child in ipairs(part.children) do
    words[#words + 1] = ("%q(%s)"):format(child.name, dependencies.describe(child))
  end
  return table.concat(words, "/")
end

---@param path string "." is the root.
---@param map Tree
---@return Tree
local function nested_at(path, map)
  if path == "." then
    return map
  end
  local outer = values.new_map()
  local holder = outer
  for key, after in (path .. "."):gmatch "([^.]*)%.()" do
    local inner = after > #path + 1 and map or values.new_map()
    templates.share(holder, key, inner)
    holder = inner
  end
  return outer
end

---The same parts, with `import-values` among their defaults. Only defaults are ever imported.
---@param part helm.Part
---@return helm.Part
function dependencies.with_imports(part)
  local children = {}
  for position, child in ipairs(part.children) do
    children[position] = dependencies.with_imports(child)
  end
  local result = new_part(part.chart, part.name, children, part.dependencies)
  if #part.dependencies == 0 then
    return result
  end

  local defaults, imported = values.coalesced(result, values.new_map(), true), values.new_map()
  for _, dependency in ipairs(part.dependencies) do
    for _, import in ipairs(dependency.ImportValues) do
      local path = metadata.name_in_parent(dependency) .. "." .. import.child
      local exported = values.at(defaults, path)
      if trees.kind(exported) == "map" then
        helm.fill(imported, nested_at(import.parent, exported))
      else
        report.warn(dependency.where, "nothing is imported from %s, as it is no map", path)
      end
    end
  end
  result.defaults = trees.copy(defaults)
  helm.fill(result.defaults, imported)
  return result
end

return dependencies
