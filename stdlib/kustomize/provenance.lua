-- The annotations and the label that a kustomization's `buildMetadata` asks for.

local entries = require "kustomize.entries"
local layers = require "kustomize.layer"
local text = require "text"

local provenance = {}

local MANAGED_BY = "kustomize-v5.8.1"

---A file, or else the configuration of a generator or a transformer.
---@class kustomize.Origin
---@field path? string
---@field repo? string
---@field ref? string
---@field configured_in? string
---@field configured_by? { kind: string, name?: string, namespace?: string }

---@param layer kustomize.Layer
---@param kind string The built-in plugin that a field of the kustomization stands for.
---@return kustomize.Origin
function provenance.of_field(layer, kind)
  local file = layers.origin_of(layer, layer.file_name)
  return {
    repo = file.repo,
    ref = file.ref,
    configured_in = file.path,
    configured_by = { kind = kind },
  }
end

---@param plugin kustomize.Resource
---@return kustomize.Origin?
function provenance.of_plugin(plugin)
  local file, id = plugin.origin, plugin.id
  local by =
    { kind = id.type.kind, name = id.name, namespace = id.namespace ~= "" and id.namespace or nil }
  return file
    and { repo = file.repo, ref = file.ref, configured_in = file.path, configured_by = by }
end

---Notes that a transformer has run, whether or not it changed anything.
---@param set kustomize.Set
---@param origin kustomize.Origin?
function provenance.note(set, origin)
  for _, resource in ipairs(set:all()) do
    resource.changed_by = resource.changed_by or {}
    table.insert(resource.changed_by, origin)
  end
end

---@param origin kustomize.Origin
---@return string[] lines In kustomize's order of fields.
local function lines_of(origin)
  local lines, by = {}, origin.configured_by
  local function add(key, value)
    lines[#lines + 1] = value and ("%s: %s"):format(key, text.toYaml(value))
  end
  add("path", origin.path)
  add("repo", origin.repo)
  add("ref", origin.ref)
  add("configuredIn", origin.configured_in)
  if by then
    lines[#lines + 1] = "configuredBy:"
    add("  apiVersion", "builtin")
    add("  kind", by.kind)
    add("  name", by.name)
    add("  namespace", by.namespace)
  end
  return lines
end

---@param resource kustomize.Resource
---@param wishes Tree A kustomization's buildMetadata.
function provenance.annotate(resource, wishes)
  for position, wish in ipairs(wishes) do
    local function put(field, key, value)
      local map = entries.ensure_map(resource.doc.metadata, field, wishes, position)
      entries.put(map, key, value, wishes, position)
    end
    if wish == "managedByLabel" then
      put("labels", "app.kubernetes.io/managed-by", MANAGED_BY)
    elseif wish == "originAnnotations" and resource.origin then
      put(
        "annotations",
        "config.kubernetes.io/origin",
        table.concat(lines_of(resource.origin), "\n") .. "\n"
      )
    elseif wish == "transformerAnnotations" and resource.changed_by then
      local items = {}
      for index, origin in ipairs(resource.changed_by) do
        items[index] = "- " .. table.concat(lines_of(origin), "\n  ") .. "\n"
      end
      put("annotations", "alpha.config.kubernetes.io/transformations", table.concat(items))
    end
  end
end

return provenance
