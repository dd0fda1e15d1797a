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

---A spec is left out if an earlier one, for a kind that it covers, has its path.
---@param list kustomize.Spec[]
---@param more kustomize.Spec[]
---@return kustomize.Spec[]
function specs.join(list, more)
  local joined, by_path = {}, {}
  local function add(spec)
    joined[#joined + 1], by_path[spec.path] = spec, by_path[spec.path] or {}
    table.insert(by_path[spec.path], spec)
  end
  for _, spec in ipairs(list) do
    add(spec)
  end
  for _, spec in ipairs(more) do
    local rival
    for _, earlier in ipairs(by_path[spec.path] or {}) do
      rival = rival or ids.selects(spec, earlier) and earlier
    end
    if not rival then
      add(spec)
    elseif rival.create ~= spec.create then
      report.fail(
        spec.where or rival.where,
        "another field spec has the path %s, and disagrees on `create`",
        spec.path
      )
    end
  end
  return joined
end

---@param list kustomize.NameReference[]
---@param more kustomize.NameReference[]
---@return kustomize.NameReference[]
local function join_references(list, more)
  local joined = lists.copy(list)
  for _, new in ipairs(more) do
    local position, all = #joined + 1, new.specs
    for earlier, old in ipairs(joined) do
      if ids.selects(old, new) and ids.selects(new, old) then
        position = earlier
        all = old.specs == all and all or specs.join(old.specs, new.specs)
      end
    end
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
