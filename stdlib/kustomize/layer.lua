-- One kustomization of a build: finding it, reading it, and the chain of bases that leads to it.

local documents = require "runtime.documents"
local entries = require "kustomize.entries"
local files = require "runtime.files"
local host = require "host.files"
local lists = require "runtime.lists"
local loader = require "kustomize.loader"
local paths = require "runtime.paths"
local remote = require "kustomize.remote"
local report = require "runtime.report"
local shapes = require "kustomize.shapes"

local layers = {}

---@class kustomize.Layer
---@field build kustomize.Build
---@field parent? kustomize.Layer
---@field folder string From the working folder.
---@field real string
---@field repository? string The real root of the remote repository that holds it.
---@field origin kustomize.Origin Where it lies, seen from the top.
---@field file_name string
---@field spec Tree The kustomization.
---@field set kustomize.Set What it has gathered so far.

local FILE_NAMES = { "kustomization.yaml", "kustomization.yml", "Kustomization" }

local API_VERSIONS = {
  Component = "kustomize.config.k8s.io/v1alpha1",
  Kustomization = "kustomize.config.k8s.io/v1beta1",
}

---@param folder string
---@param where Where?
---@return string
local function find_file(folder, where)
  local found = lists.filter(FILE_NAMES, function(name)
    return files.kind(paths.join(folder, name)) == "file"
  end)
  if #found == 0 then
    report.fail(where, "%s has no kustomization.yaml; add one, or name its files", folder)
  elseif #found > 1 then
    report.fail(where, "%s has both %s and %s; keep one", folder, found[1], found[2])
  end
  return found[1]
end

---@param spec Tree
local function check_type(spec)
  local kind = spec.kind or "Kustomization"
  if not API_VERSIONS[kind] then
    entries.fail(spec, "kind", "the kind must be Kustomization or Component, not %s", kind)
  elseif (spec.apiVersion or API_VERSIONS[kind]) ~= API_VERSIONS[kind] then
    entries.fail(spec, "apiVersion", "the apiVersion of a %s must be %s", kind, API_VERSIONS[kind])
  end
end

---@param spec Tree
---@return boolean
local function is_empty(spec)
  for key, value in pairs(spec) do
    local is_folded_away = (key == "bases" or key == "imageTags") and #value == 0
    if key ~= "apiVersion" and key ~= "kind" and not is_folded_away then
      return false
    end
  end
  return true
end

---@param layer kustomize.Layer Without its kustomization yet.
---@param where Where? What asks for it.
---@param edit? fun(spec: Tree)
---@return kustomize.Layer
local function load(layer, where, edit)
  layer.file_name = find_file(layer.folder, where)
  local path = paths.join(layer.folder, layer.file_name)
  local stream = documents.read_either(files.decode(files.read(path), path), path)
  if stream[2] then
    report.warn(
      report.entry(stream, 2),
      "kustomize ignores all but a kustomization's first document"
    )
  end
  layer.spec = stream[1] and shapes.conform(stream, 1, shapes.KUSTOMIZATION, {})
  if layer.spec and edit then
    edit(layer.spec)
    shapes.conform(stream, 1, shapes.KUSTOMIZATION, {})
  end
  if not layer.spec or is_empty(layer.spec) then
    report.fail({ file = path, line = 1 }, "this kustomization is empty; list its resources")
  end
  check_type(layer.spec)
  return layer
end

---@param build kustomize.Build
---@param folder string From the working folder.
---@return kustomize.Layer
function layers.top(build, folder)
  local options = build.options
  if files.kind(folder) ~= "folder" then
    report.fail(options.where, "%s is no folder; name the one that holds the kustomization", folder)
  end
  local layer =
    { build = build, folder = folder, real = host.resolve(folder), origin = { path = "." } }
  return load(layer, options.where, options.edit)
end

---@param address kustomize.Remote
---@param list Tree
---@param position integer
---@return kustomize.Layer
local function locate_remote(address, list, position)
  local where = report.entry(list, position)
  local root = require("sources").git(address.repository, address.revision, where)
  local folder = loader.clean(paths.join(root, address.folder == "" and "." or address.folder))
  if files.kind(folder) ~= "folder" then
    report.fail(where, "that repository has no folder %s", address.folder)
  end
  local origin = { path = address.folder, repo = address.repository, ref = address.revision }
  return {
    folder = folder,
    real = host.resolve(folder),
    repository = host.resolve(root),
    origin = origin,
  }
end

---@param parent kustomize.Layer
---@param list Tree
---@param position integer
---@param found kustomize.Path?
---@return kustomize.Layer
local function locate(parent, list, position, found)
  local name = list[position]
  local address = not found and remote.parse(name)
  if address then
    return locate_remote(address, list, position)
  end
  found = found or loader.find(parent, list, position)
  if found.kind ~= "folder" then
    entries.fail(list, position, "%s is a file, but a folder is needed here", found.path)
  elseif name:sub(1, 1) == "/" then
    entries.fail(list, position, "kustomize takes no absolute path for a folder")
  end
  local origin = layers.origin_of(parent, name)
  return { folder = found.path, real = found.real, repository = parent.repository, origin = origin }
end

---@param layer kustomize.Layer
---@param name string A path from its folder.
---@return kustomize.Origin
function layers.origin_of(layer, name)
  local origin = layer.origin
  local path = loader.clean(origin.path == "" and name or paths.join(origin.path, name))
  return { path = path, repo = origin.repo, ref = origin.ref }
end

---@param layer kustomize.Layer
---@param where Where
local function check_reach(layer, where)
  if layer.repository and not paths.is_within(layer.real, layer.repository) then
    report.fail(where, "a remote base cannot use %s, which is outside its repository", layer.folder)
  end
  local user = layer.parent
  while user do
    -- kustomize would have a clone of its own for a remote base, which no other folder is below.
    local is_above = user.repository == layer.repository and paths.is_within(user.real, layer.real)
    if user.real == layer.real then
      report.fail(where, "this makes a cycle: %s is already being built", layer.folder)
    elseif is_above then
      report.fail(
        where,
        "kustomize takes this for a cycle: %s holds %s, which is being built",
        layer.folder,
        user.folder
      )
    end
    user = user.parent
  end
end

---Opens the base or component that an entry names, and calls `work` on it. An error inside gains a
---line that names the entry, so that it ends up with the whole chain.
---@generic T
---@param parent kustomize.Layer
---@param list Tree
---@param position integer
---@param found kustomize.Path? The folder, if it has been looked up.
---@param work fun(layer: kustomize.Layer): T
---@return T
function layers.enter(parent, list, position, found, work)
  local where = report.entry(list, position)
  local layer = locate(parent, list, position, found)
  layer.build, layer.parent = parent.build, parent
  check_reach(layer, where)
  find_file(layer.folder, where) -- A fault of the entry itself needs no line that says who included it.
  local is_done, result = report.try(function()
    return work(load(layer, where))
  end)
  if is_done then
    return result
  end
  local message, recipe = result:match "^(.*)(\n  at [^\n]*)$"
  error(
    ("%s\n  included from %s%s"):format(message or result, report.place(where), recipe or ""),
    0
  )
end

return layers
