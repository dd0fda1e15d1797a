-- The transformers that set one value in many places: labels, annotations and replica counts.

local Resource = require "kustomize.resource"
local entries = require "kustomize.entries"
local host = require "host.fields"
local ids = require "kustomize.ids"
local report = require "runtime.report"
local specs = require "kustomize.specs"
local twins = require "kustomize.twins"

local transformers = {}

---Sets labels or annotations.
---@param set kustomize.Set
---@param config Tree With `field`, the entry that has them.
---@param field string
---@param list kustomize.Spec[]
function transformers.stamp(set, config, field, list)
  local values, plans, spare = config[field], specs.plans(list), {}
  if not values or not next(values) then
    return
  end
  set:each(function(resource)
    local had_twins = resource.twins
    host.stamp(resource.doc, plans[resource.id.type].search, values, had_twins or spare)
    if had_twins then
      twins.follow(resource)
    elseif spare[1] then
      resource.twins, spare = spare, {}
    end
  end)
end

---The specs for an entry of a kustomization's `labels`.
---@param label Tree
---@param configuration kustomize.Configuration
---@return kustomize.Spec[]
function transformers.label_specs(label, configuration)
  local list = specs.join(specs.read(label.fields), configuration.labels)
  if label.includeSelectors then
    return list[1] and specs.join(list, configuration.commonLabels) or configuration.commonLabels
  elseif label.includeTemplates then
    list = specs.join(list, configuration.templateLabels)
  end
  return specs.join(list, { { path = "metadata/labels", create = true } })
end

---@param set kustomize.Set
---@param replica Tree
---@param list kustomize.Spec[]
function transformers.scale(set, replica, list)
  local name, has_scaled = replica.name or "", false
  if not replica.count then
    entries.put(replica, "count", 0, replica, "count")
  end
  for _, spec in ipairs(list) do
    local function is_meant(id)
      return id.name == name and ids.selects(spec, id.type)
    end
    for _, resource in ipairs(set:with("name", name)) do
      if Resource.any_id(resource, is_meant) then
        has_scaled = true
        host.edit(resource.doc, host.search { spec }, "retype", replica, "count")
      end
    end
  end
  if not has_scaled then
    report.fail(replica, "no workload that has replicas is named '%s'%s", name, set:hint(name))
  end
end

return transformers
