-- The ConfigMap and Secret generators, and the hashes that end their names.

local Resource = require "kustomize.resource"
local builders = require "k8s.builders"
local encoding = require "host.encoding"
local entries = require "kustomize.entries"
local history = require "host.history"
local ids = require "kustomize.ids"
local loader = require "kustomize.loader"
local paths = require "runtime.paths"
local report = require "runtime.report"
local syntax = require "host.syntax"
local trees = require "host.tree"

local generators = {}

local BASE64_LINE = 70

---@param bytes string
---@return string
local function wrapped_base64(bytes)
  local encoded, lines = encoding.base64(bytes), {}
  for start = 1, #encoded, BASE64_LINE do
    lines[#lines + 1] = encoded:sub(start, start + BASE64_LINE - 1) .. "\n"
  end
  return #encoded < BASE64_LINE and encoded or table.concat(lines)
end

---@param list Tree
---@param position integer
---@param is_secret boolean
---@return string key
---@return string value
local function literal(list, position, is_secret)
  local key, value = list[position]:match "^([^=]+)=(.*)$"
  if not key then
    entries.fail(
      list,
      position,
      "%s is not of the form KEY=value",
      is_secret and "this literal" or ("'%s'"):format(list[position])
    )
  end
  local _, quoted = value:match "^([\"'])(.*)%1$"
  return key, quoted or value
end

---@param layer kustomize.Layer
---@param list Tree
---@param position integer
---@return string key
---@return string value
---@return string path
local function file(layer, list, position)
  local entry = list[position]
  local key, path = entry:match "^([^=]+)=([^=]+)$"
  if not key and entry:find "=" then
    entries.fail(list, position, "a file must be given as PATH or KEY=PATH, with no other =")
  end
  return key or select(2, paths.split(entry)), loader.read(layer, list, position, path)
end

---@param layer kustomize.Layer
---@param config Tree
---@param is_secret boolean
---@return builders.Entry[]
local function gather(layer, config, is_secret)
  local all = {}
  local function add(holder, key, name, value, where)
    all[#all + 1] = {
      key = name,
      value = value,
      cause = { holder, key },
      where = where or report.entry(holder, key),
    }
  end
  local function add_env_file(holder, key)
    for _, line in ipairs(builders.read_env_file(select(2, loader.read(layer, holder, key)), true)) do
      add(holder, key, line.key, line.value, line.where)
    end
  end
  for position in ipairs(config.envs or {}) do
    add_env_file(config.envs, position)
  end
  if config.env then
    add_env_file(config, "env")
  end
  for position in ipairs(config.literals or {}) do
    add(config.literals, position, literal(config.literals, position, is_secret))
  end
  for position in ipairs(config.files or {}) do
    local key, value, path = file(layer, config.files, position)
    add(config.files, position, key, value)
    all[#all].file = path
  end
  return all
end

---@param kind string
---@param config Tree
---@return Tree
local function start(kind, config)
  local box = trees.list()
  local named = config.name and config or config.metadata or config
  local placed = config.namespace and config or config.metadata or config
  if not named.name then
    report.fail(config, "this generator has no name")
  end
  entries.put(box, 1, {}, named, "name")
  local doc = box[1]
  entries.put(doc, "apiVersion", "v1", named, "name")
  entries.put(doc, "kind", kind, named, "name")
  entries.copy(entries.ensure_map(doc, "metadata", named, "name"), "name", named, "name")
  if placed.namespace then
    entries.copy(doc.metadata, "namespace", placed, "namespace")
  end
  if kind == "Secret" then
    entries.put(doc, "type", config.type or "Opaque", config, "type")
    entries.ensure_map(doc, "data", named, "name")
  end
  return doc
end

---@param layer kustomize.Layer
---@param kind "ConfigMap"|"Secret"
---@param config Tree
---@param shared_options Tree? A kustomization's generatorOptions.
---@return kustomize.Resource
function generators.generate(layer, kind, config, shared_options)
  local doc, needs_hash = start(kind, config), true
  builders.fill(
    kind .. " " .. doc.metadata.name,
    doc,
    gather(layer, config, kind == "Secret"),
    wrapped_base64
  )
  for _, options in ipairs { shared_options or {}, config.options or {} } do
    for _, field in ipairs { "labels", "annotations" } do
      if options[field] and next(options[field]) then
        entries.stamp(entries.ensure_map(doc.metadata, field, options, field), options[field])
      end
    end
    if options.immutable then
      entries.copy(doc, "immutable", options, "immutable")
    end
    needs_hash = needs_hash and not options.disableNameSuffixHash
  end
  local resource = Resource.new(doc)
  resource.needs_hash = needs_hash
  return resource
end

---The ServiceAccount that acts as one of Google Cloud's.
---@param config Tree That of an IAMPolicyGenerator.
---@return kustomize.Resource
function generators.workload_identity(config)
  if config.cloud ~= "gke" then
    entries.fail(config, "cloud", "the cloud must be gke")
  end
  local service = entries.ensure_map(config, "kubernetesService", config, "cloud")
  local doc, account = start("ServiceAccount", service), config.serviceAccount or {}
  entries.put(
    entries.ensure_map(doc.metadata, "annotations", config, "serviceAccount"),
    "iam.gke.io/gcp-service-account",
    ("%s@%s.iam.gserviceaccount.com"):format(account.name or "", account.projectId or ""),
    config,
    "serviceAccount"
  )
  return Resource.new(doc)
end

---Puts what the old object has under a key beneath what the new one has.
---@param new Tree
---@param old Tree
---@param key string
local function inherit(new, old, key)
  local own = entries.as_strings(new, key)
  if entries.as_strings(old, key) then
    if own then
      entries.stamp(old[key], own)
    end
    entries.copy(new, key, old, key)
  end
end

---@param old kustomize.Resource Becomes the result, and so keeps its history.
---@param new kustomize.Resource
---@param merges boolean
---@param config Tree
local function supersede(old, new, merges, config)
  local doc = new.doc
  entries.copy(doc.metadata, "name", old.doc.metadata, "name")
  doc.metadata.namespace = nil
  if old.id.namespace ~= "" then
    entries.copy(doc.metadata, "namespace", old.doc.metadata, "namespace")
  end
  inherit(doc.metadata, old.doc.metadata, "labels")
  inherit(doc.metadata, old.doc.metadata, "annotations")
  if merges then
    inherit(doc, old.doc, "data")
    inherit(doc, old.doc, "binaryData")
    if old.doc.stringData or (old.doc.type or doc.type) ~= doc.type and not config.type then
      report.warn(
        config,
        "in merging, kustomize drops the stringData and type of the Secret at %s",
        report.place(old.doc)
      )
    end
  end
  history.supersede(doc, old.doc)
  old.doc, old.needs_hash = doc, old.needs_hash and new.needs_hash
  old.twins = nil
  old.origin = merges and old.origin or new.origin
end

---Adds a generated object, or merges it as its generator's `behavior` says.
---@param set kustomize.Set
---@param resource kustomize.Resource
---@param config Tree
function generators.absorb(set, resource, config)
  local found, name = set:with("key", ids.key(resource.id)), ids.describe(resource.id)
  local supersedes = config.behavior == "merge" or config.behavior == "replace"
  if #found > 1 then
    report.fail(config, "%s could mean %s", name, Resource.describe(found))
  elseif found[1] and not supersedes then
    report.fail(
      config,
      "%s is already in the build, from %s; set `behavior` to merge or replace",
      name,
      report.place(found[1].doc)
    )
  elseif found[1] then
    supersede(found[1], resource, config.behavior == "merge", config)
  elseif supersedes then
    report.fail(
      config,
      "there is no %s to %s%s",
      name,
      config.behavior,
      set:hint(resource.id.name, resource.id.type.kind)
    )
  else
    set:add(resource, config)
  end
end

---Letters that keep a hash from spelling a word or looking like a number.
local HASH_LETTERS = { ["0"] = "g", ["1"] = "h", ["3"] = "k", a = "m", e = "t" }

---@param doc Tree
---@return string
local function hash_of(doc)
  if doc.kind ~= "ConfigMap" and doc.kind ~= "Secret" then
    report.fail(doc, "only the name of a ConfigMap or a Secret can be given a hash")
  end
  local extra = doc.kind == "Secret" and "stringData" or "binaryData"
  local content = {
    kind = doc.kind,
    name = "",
    data = trees.kind(doc.data) and doc.data or entries.spelling(doc, "data"),
    type = doc.kind == "Secret" and entries.spelling(doc, "type") or nil,
    [extra] = trees.kind(doc[extra]) == "map" and doc[extra] or nil,
  }
  local digest = encoding.sha256(syntax.write_json(content, nil, true, true))
  return (digest:sub(1, 10):gsub(".", HASH_LETTERS))
end

---@param set kustomize.Set
function generators.add_hashes(set)
  set:each(function(resource)
    if resource.needs_hash then
      local holder = resource.doc.metadata
      Resource.remember(resource)
      entries.put(holder, "name", resource.id.name .. "-" .. hash_of(resource.doc), holder, "name")
      set:refresh(resource)
    end
  end)
end

return generators
