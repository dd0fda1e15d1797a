-- -o DIR/: one file for each resource, in CLUSTER/APP/ for those of an Application. An index in
-- each folder lists what this tool wrote, so that it never overwrites or removes anything else.

local encoding = require "host.encoding"
local files = require "runtime.files"
local host = require "host.files"
local output = require "runtime.output"
local owners = require "runtime.owners"
local paths = require "runtime.paths"
local report = require "runtime.report"
local resource = require "k8s.resource"
local stored = require "runtime.stored"
local syntax = require "host.syntax"
local tree = require "tree"

local folder = {}

-- Without an extension, Argo CD and kubectl do not take it for a manifest.
local INDEX_NAME = ".gitops-lua-index"
local INDEX_VERSION = 1

---[NAMESPACE_]KIND_NAME, of the parts that the document has.
---@param doc any
---@return string
local function stem_of(doc)
  local is_map = tree.type(doc) == "map"
  local kind, parts = is_map and doc.kind, {}
  local fields = {
    is_map and resource.namespace(doc) or "",
    type(kind) == "string" and kind:lower() or "",
    is_map and resource.name(doc) or "",
  }
  for _, field in ipairs(fields) do
    parts[#parts + 1] = field ~= "" and paths.escape(field) or nil
  end
  return #parts > 0 and table.concat(parts, "_") or "document"
end

---@class folder.Index
---@field files table<string, string> Digests by file name.
---@field application string? Its name, in the folder of an Application.

---@param path string
---@return folder.Index
local function read_index(path)
  if not files.kind(path) then
    return { files = {} }
  end
  local index = stored.read(path, "output index", INDEX_VERSION, "empty its folder")
  local where = { file = path, line = 1 }
  if tree.type(index.files) ~= "map" then
    report.fail(where, "this output index lists no files; restore it, or empty its folder")
  end
  for name in pairs(index.files) do
    if ("/" .. name):find "/[./]" then
      report.fail(where, "this output index names '%s', which this tool would not write", name)
    end
  end
  return index
end

---Git may change the line ends of a checkout, which is no edit.
---@param content string
---@return string
local function digest_of(content)
  return encoding.sha256(content:find("\r", 1, true) and content:gsub("\r\n", "\n") or content)
end

---@param path string
---@param digest string
---@return files.Change?
local function remove_stale(path, digest)
  if files.kind(path) ~= "file" then
    return nil
  elseif digest_of(files.read(path)) == digest then
    return { path = path }
  end
  report.warn(nil, "%s is no longer emitted, but it was edited since, so it stays", path)
end

---@param path string
---@param content string
---@return files.Change
local function create(path, content)
  return { path = path, content = content }
end

---@param path string
---@param content string
---@param is_ours boolean
---@return files.Change? change Nil if the file has that content already.
local function replace(path, content, is_ours)
  local kind, is_regular = host.kind(path)
  if is_regular and files.read(path) == content then
    return nil
  elseif kind and not is_ours then
    report.fail(
      nil,
      "%s is in the way, and this tool did not write it; move it, or choose another folder",
      path
    )
  end
  return create(path, content)
end

---@param docs Tree[]
---@param format "yaml"|"json"
---@return string[] names Of their files, all different.
local function file_names(docs, format)
  local names, uses = {}, {}
  for position, doc in ipairs(docs) do
    -- Names that differ in case alone are one file on macOS and Windows.
    local stem = stem_of(doc)
    local use = (uses[stem:lower()] or 0) + 1
    uses[stem:lower()] = use
    names[position] = ("%s%s.%s"):format(stem, use > 1 and "+" .. use or "", format)
  end
  return names
end

---The changes that give one folder these documents, with its index, and without stale files.
---@param root string
---@param docs Tree[]
---@param format "yaml"|"json"
---@param application string? The name of the one whose folder this is.
---@return files.Change[]
function folder.plan(root, docs, format, application)
  local prefix, is_new = paths.join(root, ""), not host.kind(root)
  local index_path, after, changes = prefix .. INDEX_NAME, {}, {}
  local before = is_new and {} or read_index(index_path).files
  local write = is_new and create or replace
  for position, name in ipairs(file_names(docs, format)) do
    local content = output.format({ docs[position] }, format)
    changes[#changes + 1] = write(prefix .. name, content, before[name] ~= nil)
    after[name] = digest_of(content)
  end

  for name, digest in pairs(before) do
    changes[#changes + 1] = not after[name] and remove_stale(prefix .. name, digest) or nil
  end
  if #docs > 0 then
    local index = { version = INDEX_VERSION, application = application, files = after }
    changes[#changes + 1] = write(index_path, syntax.write_json(index, "  ") .. "\n", true)
  elseif host.kind(index_path) then
    changes[#changes + 1] = { path = index_path }
    changes[#changes + 1] = application and { path = root .. "/" } or nil
  end
  return changes
end

---The folders in a folder. This tool writes no links, and no names that start with a dot.
---@param parent string
---@return string[] names
local function folders_in(parent)
  local names = {}
  for _, name in ipairs(host.list(parent) or {}) do
    local could_be_ours = name:sub(1, 1) ~= "." and not host.link(parent, name)
    if could_be_ours and host.kind(paths.join(parent, name)) == "folder" then
      table.insert(names, name)
    end
  end
  return names
end

---Removes what was written for the Applications that are gone.
---@param root string
---@param kept table<string, true> The folders, as CLUSTER/APP, of those that are not.
---@param spool fun(changes: files.Change[])
function folder.sweep(root, kept, spool)
  for _, cluster in ipairs(folders_in(root)) do
    local is_swept = false
    for _, name in ipairs(folders_in(paths.join(root, cluster))) do
      local path = paths.join(root, cluster .. "/" .. name)
      local application = not kept[cluster .. "/" .. name]
        and read_index(paths.join(path, INDEX_NAME)).application
      if application then
        spool(folder.plan(path, {}, "yaml", application))
        is_swept = true
      end
    end
    if is_swept then
      spool { { path = paths.join(root, cluster) .. "/" } }
    end
  end
end

---Plans the whole output of a recipe.
---@param root string
---@param docs Tree[]
---@param format "yaml"|"json"
---@param spool fun(changes: files.Change[])
function folder.stage(root, docs, format, spool)
  local unowned, groups = owners.group(docs)
  local kept = {}
  spool(folder.plan(root, unowned, format))
  for _, group in ipairs(groups) do
    local owner = group.owner
    spool(folder.plan(paths.join(root, owner.folder), group.docs, format, owner.name))
    kept[owner.folder] = true
  end
  folder.sweep(root, kept, spool)
end

return folder
