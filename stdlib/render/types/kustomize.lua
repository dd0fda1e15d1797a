-- A source that is a kustomization. Argo CD runs `kustomize edit` for each of the source's
-- settings; the same edits are made here, in memory.

local build = require "kustomize.build"
local entries = require "kustomize.entries"
local files = require "runtime.files"
local glob = require "runtime.glob"
local lists = require "runtime.lists"
local parse_image = require("k8s.images").parse
local paths = require "runtime.paths"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local tree = require "tree"

---@class render.KustomizeType: render.Type
local kustomize = {}

---@param spec Tree
---@param field string
---@return Tree
local function list_in(spec, field)
  spec[field] = spec[field] or tree.list()
  return spec[field]
end

---Leaves one entry for each name, in order of name; the first of the file's, or a new one.
---@param spec Tree
---@param field string
---@param new table<string, Tree> By name.
local function set_by_name(spec, field, new)
  for _, entry in ipairs(spec[field] or {}) do
    new[entry.name or ""] = new[entry.name or ""] or entry
  end
  local list = tree.list()
  for _, entry in pairs(new) do
    list[#list + 1] = entry
  end
  spec[field] = list
end

---@param spec Tree
---@param name string
---@return Tree
local function old_image(spec, name)
  for _, image in ipairs(spec.images or {}) do
    if image.name == name then
      return image
    end
  end
  return {}
end

---Each is `NAME=NEW_NAME:TAG@DIGEST` or a part of that, where `*` keeps what the file has.
---@param spec Tree
---@param images Tree
---@param source render.Source
local function set_images(spec, images, source)
  for _, image in ipairs(spec.imageTags or {}) do
    table.insert(list_in(spec, "images"), image)
  end
  spec.imageTags = nil
  local new = {}
  for position, written in ipairs(images) do
    local text = source:expand(written, report.entry(images, position))
    local name, reference = text:match "^([^=]+)=(.*)$"
    local image = parse_image(reference or text)
    if image.name == text then
      entries.fail(images, position, "write this as NAME:TAG, NAME@DIGEST or NAME=NEW_NAME:TAG")
    end
    local entry, old = tree.copy {}, old_image(spec, name or image.name)
    for field, value in pairs {
      name = name or image.name,
      newName = name and image.name,
      newTag = image.tag,
      digest = image.digest,
    } do
      entries.put(entry, field, value == "*" and (old[field] or "") or value, images, position)
    end
    new[entry.name] = entry
  end
  set_by_name(spec, "images", new)
end

---@param spec Tree
---@param replicas Tree
local function set_replicas(spec, replicas)
  local new = {}
  for _, replica in ipairs(tree.copy(replicas)) do
    local count = tostring(replica.count):match "^[+-]?%d+$"
    if not count then
      entries.fail(replica, "count", "a count must be a whole number")
    end
    entries.put(replica, "count", tonumber(count) --[[@as number]], replica, "count")
    new[replica.name] = replica
  end
  set_by_name(spec, "replicas", new)
end

---The map that a label goes into: commonLabels, or the first entry of `labels` with the same reach.
---@param spec Tree
---@param settings Tree
---@return Tree
local function home_of_label(spec, settings)
  if not settings.labelWithoutSelector then
    return entries.ensure_map(spec, "commonLabels", settings, "commonLabels")
  end
  local labels, in_templates = list_in(spec, "labels"), settings.labelIncludeTemplates or false
  for _, label in ipairs(labels) do
    if not label.includeSelectors and (label.includeTemplates or false) == in_templates then
      return entries.ensure_map(label, "pairs", settings, "commonLabels")
    end
  end
  labels[#labels + 1] = { includeTemplates = in_templates }
  return entries.ensure_map(labels[#labels], "pairs", settings, "commonLabels")
end

---@param settings Tree
---@param field string
---@param force string The setting that allows overwriting.
---@param home_of fun(): Tree
---@param source render.Source? Whose variables expand.
local function add_metadata(settings, field, force, home_of, source)
  local values = settings[field] or {}
  for key, value in pairs(values) do
    local home, where = home_of(), report.entry(values, key)
    if home[key] and not settings[force] then
      report.fail(
        where,
        "%s sets '%s' already; set %s to overwrite it",
        report.place(report.entry(home, key)),
        key,
        force
      )
    end
    value = source and source:expand(value, where) or value
    entries.put(home, key, value:match '^"(.*)"$' or value, values, key)
  end
end

---The components that an entry stands for: `kustomize edit` expands a glob.
---@param name string
---@param settings Tree
---@param source render.Source
---@return string[]
local function components_named(name, settings, source)
  if settings.ignoreMissingComponents then
    local inside = paths.clean(source.name .. "/" .. name)
    return inside and files.kind(paths.join(source.repository.root, inside)) and { name } or {}
  end
  local found = glob.is_pattern(name) and glob.find(source.path, name) or {}
  local prefix = paths.join(source.path, "")
  for position, path in ipairs(found) do
    found[position] = path:sub(#prefix + 1)
  end
  return found[1] and found or { name }
end

---@param spec Tree
---@param settings Tree
---@param source render.Source
local function add_components(spec, settings, source)
  local is_listed = lists.as_set(spec.components or {})
  for position, entry in ipairs(settings.components or {}) do
    for _, name in ipairs(components_named(entry, settings, source)) do
      if not is_listed[name] then
        is_listed[name] = true
        local components = list_in(spec, "components")
        entries.put(components, #components + 1, name, settings.components, position)
      end
    end
  end
end

---@param spec Tree
---@param settings Tree
---@param source render.Source
local function edit(spec, settings, source)
  for _, field in ipairs { "namePrefix", "nameSuffix", "namespace" } do
    if settings[field] then
      entries.copy(spec, field, settings, field)
    end
  end
  if settings.images then
    set_images(spec, settings.images, source)
  end
  if settings.replicas then
    set_replicas(spec, settings.replicas)
  end
  if
    settings.commonLabels
    and settings.labelIncludeTemplates
    and not settings.labelWithoutSelector
  then
    entries.fail(settings, "labelIncludeTemplates", "this needs labelWithoutSelector too")
  end
  add_metadata(settings, "commonLabels", "forceCommonLabels", function()
    return home_of_label(spec, settings)
  end, source)
  add_metadata(settings, "commonAnnotations", "forceCommonAnnotations", function()
    return entries.ensure_map(spec, "commonAnnotations", settings, "commonAnnotations")
  end, settings.commonAnnotationsEnvsubst and source or nil)
  for _, patch in ipairs(settings.patches or {}) do
    table.insert(list_in(spec, "patches"), patch)
  end
  add_components(spec, settings, source)
end

---@param path string
---@param flags cli.Flags
---@return Tree[]
function kustomize.render_path(path, flags)
  return build.run(path, { kube_version = flags.kube_version })
end

---@param source render.Source
---@return Tree[]
function kustomize.render(source)
  local settings = source.spec.kustomize or {}
  if settings.version then
    report.warn({ settings, "version" }, "this is built as by kustomize 5.8, whatever the version")
  end
  return build.run(source.path, {
    where = source.spec,
    kube_version = settings.kubeVersion or sandbox.flags.kube_version,
    api_versions = settings.apiVersions and lists.copy(settings.apiVersions),
    edit = function(spec)
      edit(spec, settings, source)
    end,
  })
end

return kustomize
