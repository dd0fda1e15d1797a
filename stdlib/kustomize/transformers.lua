-- The transformers that set one value in many places: labels, annotations and replica counts.

local Set = require "kustomize.set"
local entries = require "kustomize.entries"
local ids = require "kustomize.ids"
local metadata = require "k8s.metadata"
local report = require "runtime.report"
local specs = require "kustomize.specs"
local trees = require "host.tree"
local twins = require "kustomize.twins"

local transformers = {}

---@param resource kustomize.Resource
---@param config Tree With `field`, the entry that has the labels or annotations.
---@param field string
---@param list kustomize.Spec[] Those for its type.
---@return Tree[]
local function maps_to_stamp(resource, config, field, list)
  local maps = {}
  for _, spec in ipairs(list) do
    for holder, key in entries.along(resource.doc, spec.path, spec.create and "map", config, field) do
      local map = holder[key]
      if trees.kind(map) == "map" then
        maps[#maps + 1] = map
      elseif map ~= null then
        entries.fail(
          holder,
          key,
          "%s must be a map, to take what %s sets",
          key,
          report.place(config[field])
        )
      end
    end
  end
  return maps
end

---Sets labels or annotations.
---@param set kustomize.Set
---@param config Tree With `field`, the entry that has them.
---@param field string
---@param list kustomize.Spec[]
function transformers.stamp(set, config, field, list)
  local values, specs_for = config[field], specs.by_type(list)
  for _, resource in ipairs(values and next(values) and set:all() or {}) do
    local maps = maps_to_stamp(resource, config, field, specs_for(resource.id.type))
    local had_twins = resource.twins
    twins.note(resource, maps, values)
    for _, map in ipairs(maps) do
      metadata.stamp(map, values)
    end
    if had_twins then
      twins.follow(resource)
    end
  end
end

---The specs for an entry of a kustomization's `labels`.
---@param label Tree
---@param configuration kustomize.Configuration
---@return kustomize.Spec[]
function transformers.label_specs(label, configuration)
  local list = specs.join(specs.read(label.fields), configuration.labels)
  if label.includeSelectors then
    return specs.join(list, configuration.commonLabels)
  elseif label.includeTemplates then
    list = specs.join(list, configuration.templateLabels)
  end
  return specs.join(list, { { path = "metadata/labels", create = true } })
end

---@param set kustomize.Set
---@param replica Tree
---@param list kustomize.Spec[]
function transformers.scale(set, replica, list)
  local name, count, has_scaled = replica.name or "", replica.count or 0, false
  for _, spec in ipairs(list) do
    local function is_meant(id)
      return id.name == name and ids.selects(spec, id.type)
    end
    for _, resource in ipairs(set:with("name", name)) do
      if Set.any_id(resource, is_meant) then
        has_scaled = true
        for holder, key in
          entries.along(resource.doc, spec.path, spec.create and "holder", replica, "count")
        do
          entries.expect_scalar(holder, key, "a replica count")
          local _, is_quoted = entries.spelling(holder, key)
          entries.put(holder, key, is_quoted and tostring(count) or count, replica, "count")
        end
      end
    end
  end
  if not has_scaled then
    report.fail(replica, "no workload that has replicas is named '%s'%s", name, set:hint(name))
  end
end

return transformers
