-- Field specs, which tell a transformer where to work, and the configurations that extend them.

local defaults = require "kustomize.defaults"
local host = require "host.fields"
local ids = require "kustomize.ids"
local lists = require "runtime.lists"
local loader = require "kustomize.loader"
local order = require "kustomize.order"
local report = require "runtime.report"
local shapes = require "kustomize.shapes"

local specs = {}

---@class kustomize.Spec: kustomize.Gvk, FieldSpec
---@field where? Where

---The kind named, and the fields that name it.
---@class kustomize.NameReference: kustomize.Gvk
---@field specs kustomize.Spec[]

---Never changed, so that layers can share one.
---@class kustomize.Configuration
---@field nameReference kustomize.NameReference[]
---@field [string] kustomize.Spec[]

---@param given Tree? A list of specs in a file.
---@return kustomize.Spec[]
function specs.read(given)
  local list = {}
  for position, spec in ipairs(given or {}) do
    list[position] = {
      group = spec.group,
      version = spec.version,
      kind = spec.kind,
      path = spec.path or "",
      create = spec.create or nil,
      where = spec,
    }
  end
  return list
end

---The specs that apply to one type.
---@class kustomize.Plan
---@field search FieldSearch
---@field [integer] kustomize.Spec

---The plans for the default specs, which most layers use, by list; false until they are asked for.
local usual_plans = {}
for _, list in pairs(defaults) do
  usual_plans[list] = false
end

---@param list kustomize.Spec[]
---@param skips? fun(spec: kustomize.Spec, type: kustomize.Type): any Always the same for one list.
---@return table<kustomize.Type, kustomize.Plan> plans Each is made when it is first looked up.
function specs.plans(list, skips)
  local function add_plan(plans, type)
    local plan = {}
    for _, spec in ipairs(list) do
      if ids.selects(spec, type) and not (skips and skips(spec, type)) then
        plan[#plan + 1] = spec
      end
    end
    plans[type], plan.search = plan, host.search(plan)
    return plan
  end
  local plans = usual_plans[list] or setmetatable({}, { __index = add_plan })
  if usual_plans[list] == false then
    usual_plans[list] = plans
  end
  return plans
end

---A list of specs that grows.
---@class specs.Union
---@field list kustomize.Spec[]
---@field by_path table<string, table<string, kustomize.Spec[]>> And by kind; "" has those of all.

---@param union specs.Union
---@param spec kustomize.Spec
local function add(union, spec)
  local by_kind, kind = union.by_path[spec.path] or { [""] = {} }, spec.kind or ""
  union.list[#union.list + 1], union.by_path[spec.path] = spec, by_kind
  table.insert(by_kind[""], spec)
  if kind ~= "" then
    by_kind[kind] = lists.append(by_kind[kind] or {}, { spec })
  end
end

---@param list kustomize.Spec[]
---@return specs.Union
local function union_of(list)
  local union = { list = {}, by_path = {} }
  for _, spec in ipairs(list) do
    add(union, spec)
  end
  return union
end

---@param union specs.Union
---@param spec kustomize.Spec
---@return kustomize.Spec? rival The first that has its path, and a kind that it covers.
local function find_rival(union, spec)
  local by_kind = union.by_path[spec.path]
  for _, earlier in ipairs(by_kind and by_kind[spec.kind or ""] or {}) do
    if ids.selects(spec, earlier) then
      return earlier
    end
  end
end

---@param union specs.Union
---@param more kustomize.Spec[]
---@return kustomize.Spec[] list That of the union.
local function extend(union, more)
  for _, spec in ipairs(more) do
    local rival = find_rival(union, spec)
    if not rival then
      add(union, spec)
    elseif rival.create ~= spec.create then
      report.fail(
        spec.where or rival.where,
        "another field spec has the path %s, and disagrees on `create`",
        spec.path
      )
    end
  end
  return union.list
end

---A spec is left out if an earlier one, for a kind that it covers, has its path.
---@param list kustomize.Spec[]
---@param more kustomize.Spec[]
---@return kustomize.Spec[]
function specs.join(list, more)
  return extend(union_of(list), more)
end

---@param gvk kustomize.Gvk
---@return string
local function key_of(gvk)
  return table.concat({ gvk.group or "", gvk.version or "", gvk.kind or "" }, "\0")
end

---@param list kustomize.NameReference[]
---@param more kustomize.NameReference[]
---@return kustomize.NameReference[]
local function join_references(list, more)
  local joined, positions, unions = lists.copy(list), {}, {}
  for position, old in ipairs(list) do
    positions[key_of(old)] = position
  end
  for _, new in ipairs(more) do
    local key, all = key_of(new), new.specs
    local position = positions[key] or #joined + 1
    local old = joined[position]
    if old and old.specs ~= all then
      unions[key] = unions[key] or union_of(old.specs)
      all = extend(unions[key], new.specs)
    end
    positions[key] = position
    joined[position] = { group = new.group, version = new.version, kind = new.kind, specs = all }
  end
  return joined
end

---Adds specs in the order of their kinds, where those for any kind come last. So a spec for one kind
---keeps out a default for all kinds that has its path, unless a base has brought that in already.
---@param configuration kustomize.Configuration
---@param more table<string, table>
---@return kustomize.Configuration
function specs.merge(configuration, more)
  local is_empty = next(configuration) == nil
  if configuration == more or more == defaults then
    return is_empty and more or configuration
  end
  local merged = {}
  for name, usual in pairs(defaults) do
    local list, added = configuration[name], more[name]
    if not added or added == list or added == usual then
      merged[name] = list or added
    else
      added = lists.copy(added)
      order.sort_types(added)
      merged[name] = (name == "nameReference" and join_references or specs.join)(list or {}, added)
      order.sort_types(merged[name])
    end
  end
  return merged
end

---Reads a file of a kustomization's `configurations`.
---@param layer kustomize.Layer
---@param list Tree
---@param position integer
---@return table<string, table>
function specs.read_configuration(layer, list, position)
  local stream, read = loader.read_data(layer, list, position), {}
  local file = stream[1]
    and shapes.conform(stream, 1, shapes.CONFIGURATION, { unquoted_text = true })
  for name, given in pairs(file or {}) do
    read[name] = specs.read(given)
  end
  for index, reference in ipairs(read.nameReference or {}) do
    reference.specs = specs.read(file.nameReference[index].fieldSpecs)
  end
  return read
end

return specs
