-- Builds a kustomization: gathers its layers, depth first, and then finishes the whole.

local Resource = require "kustomize.resource"
local Set = require "kustomize.set"
local deletions = require "runtime.deletions"
local documents = require "runtime.documents"
local edits = require "k8s.edits"
local entries = require "kustomize.entries"
local generators = require "kustomize.generators"
local host = require "host.fields"
local ids = require "kustomize.ids"
local layers = require "kustomize.layer"
local loader = require "kustomize.loader"
local order = require "kustomize.order"
local references = require "kustomize.references"
local remote = require "kustomize.remote"
local report = require "runtime.report"
local specs = require "kustomize.specs"
local steps = require "kustomize.steps"
local syntax = require "host.syntax"

local build = {}

---@class kustomize.BuildOptions: kustomize.Options
---@field edit? fun(spec: Tree) Changes the top kustomization first.
---@field where? Where What asks for the build.

---What all the layers of one build share.
---@class kustomize.Build
---@field options kustomize.BuildOptions
---@field wishes? Tree The top kustomization's buildMetadata.
---@field schemas? kustomize.Schemas Nil until a patch needs some, or an `openapi` gives them.
---@field has_openapi? boolean Only the first counts.
---@field untyped table<Tree, table<Key, true>> The entries that replacements have made.

---What a layer hands to the one above it. A component works on its user's.
---@class kustomize.Gathered
---@field set kustomize.Set
---@field configuration kustomize.Configuration
---@field vars table<string, kustomize.Var>

---@return kustomize.Gathered
local function nothing_gathered()
  return { set = Set.new(), configuration = {}, vars = {} }
end

local gather

---@param layer kustomize.Layer
---@param into kustomize.Gathered
---@param stream Tree
---@param name string The file that it is from.
---@param where Where
local function add_objects(layer, into, stream, name, where)
  for _, doc in ipairs(loader.objects(stream)) do
    local resource = Resource.new(doc)
    resource.origin = layer.build.wishes and layers.origin_of(layer, name)
    into.set:add(resource, where)
  end
end

---@param layer kustomize.Layer
---@param into kustomize.Gathered
---@param list Tree
---@param position integer Of a file, a folder or a URL.
local function add_resource(layer, into, list, position)
  local name, where = list[position], { list, ("[%d]"):format(position) }
  local bytes, path = loader.read_below(layer, name)
  local found = not bytes and not remote.parse(name) and loader.find(layer, list, position) or nil
  if found and found.kind == "file" then
    bytes, path = loader.read_found(layer, found, list, position), found.path
  end
  if bytes then
    add_objects(layer, into, loader.parse(bytes, path), name, where)
    return
  end
  local base = layers.enter(layer, list, position, found, function(inner)
    if inner.spec.kind == "Component" then
      entries.fail(inner.spec, "kind", "this is a Component; list it under `components`")
    end
    return gather(inner, nothing_gathered())
  end)
  into.set:take(base.set, where)
  into.configuration = specs.merge(into.configuration, base.configuration)
  for _, var in pairs(base.vars) do
    require("kustomize.vars").add(into.vars, var)
  end
end

---The configurations that a list of plugins names; inline ones come first.
---@param layer kustomize.Layer
---@param list Tree?
---@return kustomize.Resource[]
local function plugins_in(layer, list)
  local found = nothing_gathered()
  for position, entry in ipairs(list or {}) do
    if loader.is_inline(entry) then
      local where = report.entry(list --[[@as Tree]], position)
      add_objects(
        layer,
        found,
        loader.parse(entry, "(inline plugin)", where),
        layer.file_name,
        where
      )
    end
  end
  for position, entry in ipairs(list or {}) do
    if not loader.is_inline(entry) then
      add_resource(layer, found, list --[[@as Tree]], position)
    end
  end
  return found.set:all()
end

---@param layer kustomize.Layer
---@param set kustomize.Set
local function run_generators(layer, set)
  steps.generate(layer, set)
  for _, plugin in ipairs(plugins_in(layer, layer.spec.generators)) do
    local resources, config = require("kustomize.plugins").generate(layer, plugin)
    for _, resource in ipairs(resources) do
      resource.origin = plugin.origin and require("kustomize.provenance").of_plugin(plugin)
      generators.absorb(set, resource, config)
    end
  end
end

---@param layer kustomize.Layer
---@param into kustomize.Gathered
local function run_transformers(layer, into)
  steps.transform(layer, into.set, into.configuration)
  for _, plugin in ipairs(plugins_in(layer, layer.spec.transformers)) do
    require("kustomize.plugins").transform(layer, into.set, plugin)
    if plugin.origin then
      local provenance = require "kustomize.provenance"
      provenance.note(into.set, provenance.of_plugin(plugin))
    end
  end
  for _, plugin in ipairs(plugins_in(layer, layer.spec.validators)) do
    require("kustomize.plugins").validate(layer, into.set, plugin)
  end
end

---@param layer kustomize.Layer
---@param into kustomize.Gathered
---@return kustomize.Gathered into
function gather(layer, into)
  local spec = layer.spec
  layer.set = into.set
  if spec.openapi and spec.openapi.path and not layer.build.has_openapi then
    require("kustomize.openapi").adopt(layer)
  end
  for _, list in ipairs { spec.resources or {}, spec.bases or {} } do
    for position in ipairs(list) do
      add_resource(layer, into, list, position)
    end
  end
  into.configuration = steps.configure(layer, into.configuration)
  run_generators(layer, into.set)
  for position in ipairs(spec.components or {}) do
    layers.enter(layer, spec.components, position, nil, function(component)
      if component.spec.kind ~= "Component" then
        entries.fail(component.spec, "kind", "this is no Component; list it under `resources`")
      end
      return gather(component, into)
    end)
  end
  run_transformers(layer, into)
  for _, config in ipairs(spec.vars or {}) do
    local vars = require "kustomize.vars"
    vars.add(into.vars, vars.bind(into.set, config))
  end
  if layer.parent then
    -- An error must come while the chain of bases can still be added to it.
    into.set:catch_up()
  end
  return into
end

local ANNOTATIONS = edits.path "metadata/annotations"
local LOCAL_CONFIG = "config.kubernetes.io/local-config"

---A note of kustomize's own, which users write to have a plain ConfigMap or Secret hashed.
local NEEDS_HASH = "internal.config.kubernetes.io/needsHashSuffix"

---What kustomize and the tools around it note in annotations, and it removes.
local WORKING_ANNOTATIONS = {
  "alpha.config.kubernetes.io/transformations",
  "config.k8s.io/id",
  "config.kubernetes.io/index",
  "config.kubernetes.io/origin",
  "config.kubernetes.io/path",
  "internal.config.kubernetes.io/id",
  "internal.config.kubernetes.io/index",
  "internal.config.kubernetes.io/path",
  "internal.config.kubernetes.io/seqindent",
  NEEDS_HASH,
}

---@param doc Tree
---@return Tree? metadata Nil if it has no annotations.
local function holder_of_annotations(doc)
  local found = host.find(doc, ANNOTATIONS)
  return found and found[1]
end

---What kustomize does to an object whenever it writes it and reads it again.
---@param resource kustomize.Resource
local function reread(resource)
  local metadata = holder_of_annotations(resource.doc)
  local annotations = metadata and metadata.annotations
  syntax.reread(resource.doc, annotations)
  if annotations and entries.text(annotations, NEEDS_HASH) == "enabled" then
    resource.needs_hash = true
  end
end

---Tidies the annotations, and drops an object that only serves the build.
---@param set kustomize.Set
---@param resource kustomize.Resource
local function clean_up(set, resource)
  local metadata = holder_of_annotations(resource.doc)
  local annotations = metadata and entries.as_strings(metadata, "annotations")
  if not annotations then
    return
  end
  if (annotations[LOCAL_CONFIG] or "false") ~= "false" then
    deletions.note(resource.doc, annotations, LOCAL_CONFIG)
    set:remove(resource)
  end
  for _, key in ipairs(WORKING_ANNOTATIONS) do
    annotations[key] = nil
  end
  metadata.annotations = next(annotations) and annotations
end

---@param folder string From the working folder.
---@param options kustomize.BuildOptions
---@return Tree[]
function build.run(folder, options)
  ids.start_build()
  local top = layers.top({ options = options, untyped = {} }, folder)
  local wishes = top.spec.buildMetadata
  top.build.wishes = wishes and wishes[1] and wishes
  local gathered = gather(top, nothing_gathered())
  local set = gathered.set

  set:each(reread)
  generators.add_hashes(set)
  references.update(set, gathered.configuration.nameReference)
  if next(gathered.vars) then
    require("kustomize.vars").resolve(set, gathered.vars, gathered.configuration.varReference)
  end
  set:each(function(resource)
    clean_up(set, resource)
  end)
  set:check_distinct()
  set:each(function(resource)
    if top.build.wishes then
      require("kustomize.provenance").annotate(resource, wishes)
    end
    documents.notice(resource.doc)
  end)
  return order.documents(set, top.spec.sortOptions)
end

return build
