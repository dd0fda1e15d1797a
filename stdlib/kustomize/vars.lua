-- Vars: `$(NAME)` in certain fields stands for a field of some object, as it is in the end.

local Resource = require "kustomize.resource"
local edits = require "k8s.edits"
local entries = require "kustomize.entries"
local field_path = require "kustomize.field_path"
local ids = require "kustomize.ids"
local lists = require "runtime.lists"
local report = require "runtime.report"
local specs = require "kustomize.specs"
local trees = require "host.tree"

local vars = {}

---@class kustomize.Var
---@field config Tree
---@field resource? kustomize.Resource

---@param declared table<string, kustomize.Var>
---@param var kustomize.Var
function vars.add(declared, var)
  local name = var.config.name or ""
  if declared[name] then
    report.fail(
      var.config,
      "the var %s is already declared at %s",
      name,
      report.place(declared[name].config)
    )
  end
  declared[name] = var
end

---Finds a var's object by the name that it has in the declaring kustomization.
---@param set kustomize.Set
---@param config Tree
---@return kustomize.Var
function vars.bind(set, config)
  local reference = config.objref or {}
  local group = reference.group and reference.group .. "/" or ""
  local api_version = reference.apiVersion or reference.version or ""
  local type =
    ids.type(api_version:find "/" and api_version or group .. api_version, reference.kind or "")
  local name, namespace = reference.name or "", reference.namespace
  local function is_meant(id)
    return id.type == type and id.name == name and (not namespace or id.scope == namespace)
  end
  local found = lists.filter(set:with("name", name), function(resource)
    return Resource.any_id(resource, is_meant)
  end)
  if found[2] then
    report.fail(config, "this var could mean %s; give it a namespace", Resource.describe(found))
  end
  return { config = config, resource = found[1] }
end

---@param var kustomize.Var
---@return field_path.Match
local function locate(var)
  local config = var.config
  if not var.resource or var.resource.is_removed then
    report.fail(
      config,
      "this var's object is not in the build; check its apiVersion, kind and name"
    )
  end
  local path = config.fieldref and config.fieldref.fieldPath or "metadata.name"
  local steps = field_path.split((path:gsub("%[(%d+)%]%f[.%z]", ".%1")))
  local match =
    field_path.find(var.resource.doc, { steps = steps, cause = { config, "fieldref" } })[1]
  if not match then
    entries.fail(
      config,
      "fieldref",
      "%s has nothing at %s",
      Resource.describe { var.resource },
      path
    )
  end
  return match
end

---@param text string
---@param values Tree
---@param used table<string, true>
---@return string
local function expanded(text, values, used)
  local parts, start, last_bracket = {}, 1, text:match "^.*()%)" or 0
  while true do
    local at = text:find("%$[$(]", start)
    if not at then
      return table.concat(parts) .. text:sub(start)
    end
    local name = at < last_bracket and text:match("^%$%(([^)]*)%)", at) or nil
    local written = name and "$(" .. name .. ")" or text:sub(at, at + 1)
    local value = name and values[name]
    if name and value ~= nil then
      used[name] = true
    else
      value = written == "$$" and "$" or written
    end
    parts[#parts + 1] = text:sub(start, at - 1) .. tostring(value)
    start = at + #written
  end
end

---@param holder Tree
---@param key Key
---@param values Tree
---@param used table<string, true>
local function expand(holder, key, values, used)
  local text = holder[key]
  if type(text) ~= "string" or not text:find("$", 1, true) then
    return
  end
  local name = text:match "^%$%(([^)]*)%)$"
  if name and values[name] ~= nil then
    used[name] = true
    entries.copy(holder, key, values, name)
  else
    entries.put(holder, key, expanded(text, values, used), holder, key)
  end
end

---@param declared table<string, kustomize.Var>
---@return Tree values Those that are scalars, by name.
local function values_of(declared)
  local values = trees.copy {}
  for name, var in pairs(declared) do
    local match = locate(var)
    local value = match.holder[match.key]
    if type(value) == "string" or value == null then
      entries.put(values, name, entries.spelling(match.holder, match.key), match.holder, match.key)
    elseif not trees.kind(value) then
      entries.copy(values, name, match.holder, match.key)
    end
  end
  return values
end

---@param set kustomize.Set
---@param declared table<string, kustomize.Var>
---@param list kustomize.Spec[]
function vars.resolve(set, declared, list)
  local values, used, plans = values_of(declared), {}, specs.plans(list)
  for _, resource in ipairs(set:all()) do
    for holder, key in edits.each(resource.doc, plans[resource.id.type].search) do
      local value = holder[key]
      for inner in pairs(trees.kind(value) and value or {}) do
        expand(value, inner, values, used)
      end
      expand(holder, key, values, used)
    end
    set:refresh(resource)
  end
  for name, var in pairs(declared) do
    if not used[name] then
      report.warn(var.config, "no field that takes vars uses $(%s)", name)
    end
  end
end

return vars
