-- Strategic merge patches and JSON patches.

local Resource = require "kustomize.resource"
local deletions = require "runtime.deletions"
local documents = require "runtime.documents"
local entries = require "kustomize.entries"
local files = require "runtime.files"
local ids = require "kustomize.ids"
local loader = require "kustomize.loader"
local merge = require "host.merge"
local report = require "runtime.report"
local selectors = require "kustomize.selector"
local syntax = require "host.syntax"
local trees = require "host.tree"

local patches = {}

---@class kustomize.PatchText
---@field text string
---@field name string
---@field where? Where The string that holds it, if no file does.

---@param holder Tree
---@param key Key
---@return kustomize.PatchText
local function inline_text(holder, key)
  return { text = holder[key], name = "(inline patch)", where = report.entry(holder, key) }
end

---@param layer kustomize.Layer
---@param holder Tree
---@param key Key
---@return kustomize.PatchText
local function file_text(layer, holder, key)
  local bytes, path = loader.read(layer, holder, key)
  return { text = files.decode(bytes, path), name = path }
end

---@param layer kustomize.Layer
---@param config Tree
---@param field string That of an inline patch.
---@return kustomize.PatchText
local function text_of(layer, config, field)
  local has_inline = (config[field] or ""):find "%S" ~= nil
  if has_inline == (config.path ~= nil) then
    report.fail(config, "a patch needs either `path` or `%s`", field)
  end
  return has_inline and inline_text(config, field) or file_text(layer, config, "path")
end

---@param source kustomize.PatchText
---@return Tree stream
local function parse(source)
  return loader.parse(source.text, source.name, source.where)
end

---@param holder Tree
---@param key string
---@param text string That of a part of an id, which is "" if it is missing.
---@param from Tree What has that part.
local function copy_or_remove(holder, key, text, from)
  if text ~= "" then
    entries.copy(holder, key, from, key)
  else
    holder[key] = nil
  end
end

---kustomize keeps its notes on an object in annotations, so a patch that clears those loses them.
---@param resource kustomize.Resource
---@param metadata Tree The patch's.
local function forget_if_cleared(resource, metadata)
  local annotations = metadata.annotations
  local directive = trees.kind(annotations) == "map" and annotations["$patch"]
  if annotations ~= null and directive ~= "delete" and directive ~= "replace" then
    return
  elseif resource.needs_hash or Resource.original_id(resource).name ~= resource.id.name then
    report.warn(
      report.entry(metadata, "annotations"),
      "clearing the annotations makes kustomize forget the hash and the earlier names of %s",
      ids.describe(resource.id)
    )
  end
  resource.previous, resource.prefix, resource.suffix = {}, nil, nil
  resource.needs_hash, resource.from_helm = nil, nil
end

---@param layer kustomize.Layer
---@param set kustomize.Set
---@param resource kustomize.Resource
---@param patch Tree Takes on the resource's id, as far as it may not change that.
---@param options table
local function merge_into(layer, set, resource, patch, options)
  local doc, id = resource.doc, resource.id
  local metadata, patch_metadata = doc.metadata, patch.metadata
  if options.allowNameChange or options.allowKindChange then
    Resource.remember(resource)
  end
  copy_or_remove(patch, "apiVersion", id.type.api_version, doc)
  if not options.allowKindChange then
    copy_or_remove(patch, "kind", id.type.kind, doc)
  end
  if not options.allowNameChange then
    copy_or_remove(patch_metadata, "name", id.name, metadata)
  end
  copy_or_remove(patch_metadata, "namespace", id.namespace, metadata)

  forget_if_cleared(resource, patch_metadata)
  local build = layer.build
  build.schemas = build.schemas or require("kustomize.schemas").built_in
  local result = merge.strategic_as_kustomize(doc, patch, build.schemas(id.type), false, true)
  if not result then
    deletions.note(doc, patch, "$patch")
    set:remove(resource)
  else
    resource.doc = result
    set:refresh(resource)
  end
end

---@param set kustomize.Set
---@param patch Tree
---@return kustomize.Resource
local function named_by(set, patch)
  local id = ids.of(patch)
  local found = set:with("key", ids.key(id))
  if #found == 0 then
    report.fail(
      patch,
      "this patch is for %s (%s), which is not in the build%s",
      ids.describe(id),
      id.type.api_version,
      set:hint(id.name, id.type.kind)
    )
  elseif #found > 1 then
    report.fail(patch, "this patch could be for %s; give it a target", Resource.describe(found))
  end
  return found[1]
end

---With a target, and in patchesStrategicMerge, kustomize reads labels and annotations as text.
---@param patch Tree
local function spell_out_metadata(patch)
  for _, field in ipairs { "labels", "annotations" } do
    local map = patch.metadata[field]
    for key, value in pairs(trees.kind(map) == "map" and map or {}) do
      if value == null then
        report.warn(
          report.entry(map, key),
          "kustomize stores this null as text; to remove '%s', use a JSON patch",
          key
        )
      end
    end
    entries.as_strings(patch.metadata, field)
  end
end

---After a JSON patch, annotations are text, and a number is spelt as JSON has it.
---@param metadata Tree
local function respell_annotations(metadata)
  local annotations = trees.kind(metadata.annotations) and metadata.annotations
  for key, value in pairs(annotations or {}) do
    if type(value) == "number" or type(value) == "boolean" then
      entries.put(annotations, key, syntax.write_json(value), annotations, key)
    end
  end
  entries.as_strings(metadata, "annotations")
end

---@param set kustomize.Set
---@param config Tree
---@param source kustomize.PatchText
---@param remembers boolean Whether references follow a resource that it renames.
local function apply_operations(set, config, source, remembers)
  -- Here, unlike in a resource, `yes` is true.
  local operations = documents.read_either(source.text, source.name, source.where)[1]
  if source.text:find "^%[" and not report.try(syntax.read_json, source.text, source.name) then
    report.fail(
      operations,
      "kustomize reads a patch that starts with [ as JSON; quote its keys and strings, or use dashes"
    )
  elseif not config.target then
    report.fail(config, "a JSON patch needs a target")
  elseif not remembers and (not operations or trees.equal(operations, trees.list())) then
    report.fail(config, "this patch has no operations")
  end
  selectors.each(set, config.target, function(resource)
    if remembers then
      Resource.remember(resource)
    end
    -- kustomize keeps its notes in annotations, so a patch finds that map if there are any.
    local metadata = resource.doc.metadata
    if resource.previous[1] or resource.needs_hash or resource.from_helm then
      entries.ensure_map(metadata, "annotations", config, "target")
    end
    resource.doc, resource.twins = merge.json_patch(resource.doc, operations, true), nil
    if trees.kind(resource.doc) ~= "map" or entries.text(resource.doc.metadata, "name") == "" then
      report.fail(operations, "this patch leaves %s without a name", ids.describe(resource.id))
    end
    respell_annotations(resource.doc.metadata)
    set:refresh(resource)
  end)
end

---An entry of `patches`, which may be of either kind.
---@param layer kustomize.Layer
---@param set kustomize.Set
---@param config Tree
function patches.apply(layer, set, config)
  local source = text_of(layer, config, "patch")
  if source.where then
    -- kustomize trims it, which takes the last line break from a block scalar at its end.
    local space, rest = source.text:match "^(%s*)(.*%S)"
    source.text = (space:match "^.*[^ ]" or "") .. rest
  end
  local stream = parse(source)
  if trees.kind(stream[1]) == "list" then
    apply_operations(set, config, source, true)
    return
  end
  local objects, options = loader.objects(stream), config.options or {}
  if config.target and objects[2] then
    report.fail(objects[2], "a patch with a target must be one document, but a second starts here")
  end
  for _, patch in ipairs(objects) do
    if config.target then
      spell_out_metadata(patch)
      selectors.each(set, config.target, function(resource)
        merge_into(layer, set, resource, patch, options)
      end)
    else
      merge_into(layer, set, named_by(set, patch), patch, options)
    end
  end
end

---An entry of `patchesJson6902`.
---@param layer kustomize.Layer
---@param set kustomize.Set
---@param config Tree
---@param field string That of an inline patch.
function patches.apply_json(layer, set, config, field)
  if not (config.target and config.target.name) then
    report.fail(config, "this patch needs a target with a name")
  end
  apply_operations(set, config, text_of(layer, config, field), false)
end

---The entries of `patchesStrategicMerge`.
---@param layer kustomize.Layer
---@param set kustomize.Set
---@param list Tree Paths, or patches.
function patches.apply_strategic(layer, set, list)
  local has_patched = false
  for position, entry in ipairs(list) do
    local source = loader.is_inline(entry) and inline_text(list, position)
      or file_text(layer, list, position)
    for _, patch in ipairs(loader.objects(parse(source))) do
      spell_out_metadata(patch)
      merge_into(layer, set, named_by(set, patch), patch, {})
      has_patched = true
    end
  end
  if not has_patched then
    report.fail(list, "these patches are all empty")
  end
end

return patches
