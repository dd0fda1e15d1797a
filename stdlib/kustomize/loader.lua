-- Reads what a kustomization names, within the limits that kustomize sets.

local documents = require "runtime.documents"
local entries = require "kustomize.entries"
local files = require "runtime.files"
local host = require "host.files"
local identity = require("host.fields").identity
local paths = require "runtime.paths"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local trees = require "host.tree"

local loader = {}

---Resolves `.` and `..` as text, as kustomize does before it follows links.
---@param path string
---@return string
function loader.clean(path)
  local root, kept = path:match "^/?", {}
  for name in path:gmatch "[^/]+" do
    if name == ".." and #kept > 0 and kept[#kept] ~= ".." then
      kept[#kept] = nil
    elseif name ~= "." and (name ~= ".." or root == "") then
      kept[#kept + 1] = name
    end
  end
  return (root == "" and #kept == 0) and "." or root .. table.concat(kept, "/")
end

---Calls a function whose errors name no data, and makes them point at an entry.
---@generic T
---@param holder Tree
---@param key Key
---@param action fun(path: string): T
---@param path string
---@return T
local function blaming(holder, key, action, path)
  local is_done, result = report.try(action, path)
  if not is_done then
    local message = result:gsub("^[^\n]-:%d+: ", "", 1):gsub("^gitops%-lua: ", "")
    entries.fail(holder, key, "%s", message)
  end
  return result
end

---Outside a Git checkout the sandbox ends at an overlay's own folder, which surprises whoever has
---its base next to it. This names the folder that holds both.
---@param layer kustomize.Layer
---@param holder Tree With `key`, the entry that names the path.
---@param key Key
---@param path string From the root of the file system.
---@param problem string
local function explain_sandbox(layer, holder, key, path, problem)
  if
    layer.repository
    or paths.is_within(path, layer.real)
    or not problem:find "outside the sandbox"
  then
    return
  end
  local shared = layer.real
  while not paths.is_within(path, shared) do
    shared = paths.split(shared)
  end
  local here = sandbox.working_folder
  entries.fail(
    holder,
    key,
    "cannot read %s: it is outside the sandbox, and no Git checkout holds both it and %s; add --allow-read %s",
    paths.relative(path, here),
    paths.relative(layer.real, here),
    paths.relative(shared == "/" and path or shared, here)
  )
end

---@class kustomize.Path
---@field path string From the working folder.
---@field real string
---@field kind "file"|"folder"

---Finds a file or folder, which must exist.
---@param layer kustomize.Layer
---@param holder Tree With `key`, the entry that names it.
---@param key Key
---@param name? string The name, if it is not the whole of that entry.
---@return kustomize.Path
function loader.find(layer, holder, key, name)
  name = name or holder[key]
  if name:find "^https?://" then
    entries.fail(
      holder,
      key,
      "single files are not downloaded; save this one in the repository, and name it by its path"
    )
  end
  local direct, path = paths.join(layer.real, name), paths.join(layer.folder, name)
  if name:find "^%." or name:find("/", 1, true) then
    direct, path = loader.clean(direct), loader.clean(path)
  end
  local is_reachable, real = report.try(host.resolve, direct)
  if not is_reachable then
    explain_sandbox(layer, holder, key, direct, real)
    blaming(holder, key, host.resolve, direct)
  end
  -- After a link, `..` leads elsewhere than the text suggests.
  if name:find("..", 1, true) and select(2, report.try(host.resolve, path)) ~= real then
    path = direct
  end
  local kind = blaming(holder, key, files.kind, real)
  if not kind then
    blaming(holder, key, files.fail_to_read, path)
  end
  return { path = path, real = real, kind = kind }
end

---@param layer kustomize.Layer
---@param found kustomize.Path
---@param holder Tree With `key`, the entry that names it.
---@param key Key
---@return string bytes
function loader.read_found(layer, found, holder, key)
  local restrictor = layer.build.options.load_restrictor or sandbox.flags.load_restrictor
  local is_restricted = layer.repository or restrictor ~= "none"
  if found.kind == "folder" then
    entries.fail(holder, key, "%s is a folder, but a file is needed here", found.path)
  elseif is_restricted and not paths.is_within(found.real, layer.real) then
    entries.fail(
      holder,
      key,
      "kustomize reads no file outside %s, the kustomization's folder; move %s there, use it as a base, "
        .. "or pass --load-restrictor none if Argo CD does",
      layer.folder,
      found.path
    )
  end
  return blaming(holder, key, files.read, found.path)
end

---@param layer kustomize.Layer
---@param holder Tree With `key`, the entry that names the file.
---@param key Key
---@param name? string
---@return string bytes
---@return string path
function loader.read(layer, holder, key, name)
  local found = loader.find(layer, holder, key, name)
  return loader.read_found(layer, found, holder, key), found.path
end

---Reads an entry that names a file below the layer's folder, as most do, with the fewest system calls.
---@param layer kustomize.Layer
---@param name string
---@return string? bytes Nil for any other entry.
---@return string path
function loader.read_below(layer, name)
  local path = paths.join(layer.folder, name)
  if name:find "^[^./]" and not name:find "/[./]" and not name:find(":", 1, true) then
    local bytes, real = files.try_read(path)
    return bytes and paths.is_within(real --[[@as string]], layer.real) and bytes or nil, path
  end
  return nil, path
end

---Reads a file that holds no resources, so that `yes` is true.
---@param layer kustomize.Layer
---@param holder Tree
---@param key Key
---@return Tree stream
function loader.read_data(layer, holder, key)
  local bytes, path = loader.read(layer, holder, key)
  return documents.read_either(files.decode(bytes, path), path)
end

---The objects of a stream. The items of lists come last, as in kustomize.
---@param stream Tree
---@return Tree[]
function loader.objects(stream)
  local queue, objects = {}, {}
  for position, doc in ipairs(stream) do
    queue[position] = doc
  end
  for _, doc in ipairs(queue) do
    local _, kind, name = nil, "", ""
    if trees.kind(doc) == "map" then
      _, kind, name = identity(doc)
    end
    local is_empty = kind == "" and (doc == null or type(doc) == "table" and next(doc) == nil)
    local is_list = kind:sub(-4) == "List"
    if kind == "" and not is_empty then
      report.fail(
        type(doc) == "table" and doc or stream,
        "this is no Kubernetes object: it has no kind"
      )
    elseif is_list and doc.items ~= nil then
      if doc.items ~= null and trees.kind(doc.items) ~= "list" then
        entries.fail(doc, "items", "the items of a %s must be a list", kind)
      end
      for _, item in ipairs(doc.items ~= null and doc.items or {}) do
        queue[#queue + 1] = item
      end
    elseif not is_empty then
      if name == "" then
        report.fail(doc, "this %s has no metadata.name, which kustomize needs", kind)
      end
      objects[#objects + 1] = doc
    end
  end
  return objects
end

---@param bytes string
---@param path string
---@param where? Where The string that holds the text, if no file does.
---@return Tree stream Typed as kustomize types resources.
function loader.parse(bytes, path, where)
  return documents.read_either(files.decode(bytes, path), path, where, true)
end

---Whether an entry that may be a path holds YAML instead.
---@param text string
---@return boolean
function loader.is_inline(text)
  return text:find "\n" ~= nil or text:find "^%s*{" ~= nil
end

return loader
