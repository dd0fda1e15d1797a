-- The Git generator: one parameter map for each folder, or for each object in a file.

local check = require "runtime.check"
local documents = require "runtime.documents"
local files = require "runtime.files"
local host = require "host.argo"
local paths = require "runtime.paths"
local report = require "runtime.report"
local repository = require "argo.repository"
local sources = require "sources"
local template = require "host.template"
local tree = require "host.tree"
local values = require "argo.generators.values"

---The paths that some item matches and none excludes, each with the item that chose it.
---@param run argo.Run
---@param root string
---@param items Tree[]
---@param kind "directories"|"files"
---@return table<string, Tree>
local function choose(run, root, items, kind)
  local chosen, excluded = {}, {}
  for _, item in ipairs(items) do
    local key = table.concat({ kind, root, item.path }, "\0")
    run.cache[key] = run.cache[key] or repository[kind](root, item.path, item)
    for _, path in ipairs(run.cache[key]) do
      excluded[path] = excluded[path] or item.exclude
      chosen[path] = not excluded[path] and (chosen[path] or item) or nil
    end
  end
  return chosen
end

---@param run argo.Run
---@param spec Tree
---@param folder string
---@param file string? Its name.
---@param where Where
---@return Tree params
local function path_parameters(run, spec, folder, file, where)
  local _, name = paths.split(folder)
  local fields = {
    basename = name,
    basenameNormalized = template.call("normalize", name),
    filename = file,
    filenameNormalized = file and template.call("normalize", file),
  }
  local segments = {}
  for segment in folder:gmatch "[^/]+" do
    segments[#segments + 1] = segment
  end

  local prefix = spec.pathParamPrefix
  if run.is_go then
    fields.path, fields.segments = folder, segments
    local params =
      host.located({ [prefix or "path"] = prefix and { path = fields } or fields }, where)
    host.type_slice((prefix and params[prefix] or params).path.segments, "strings")
    return params
  end
  local stem = prefix and prefix .. ".path" or "path"
  local params = { [stem] = folder }
  for field, value in pairs(fields) do
    params[stem .. "." .. field] = value
  end
  for position, segment in ipairs(segments) do
    params[("%s[%d]"):format(stem, position - 1)] = segment
  end
  return host.located(params, where)
end

---@param run argo.Run
---@param spec Tree
---@param root string
---@return Tree[]
local function from_directories(run, spec, root)
  local chosen = choose(run, root, spec.directories, "directories")
  -- Argo CD walks the tree, so a folder's children come before a sibling with a longer name.
  local in_walk_order = {}
  for folder in pairs(chosen) do
    in_walk_order[folder:gsub("/", "\0")] = folder
  end
  local generated = {}
  for _, folder in pairs(in_walk_order) do
    generated[#generated + 1] = path_parameters(run, spec, folder, nil, chosen[folder])
  end
  return generated
end

---Argo CD reads only a file's first document, which is an object or a list of them.
---@param path string From the working folder.
---@return Tree[]
local function objects_in(path)
  local start = { file = path, line = 1 }
  local stream = documents.read_yaml(files.decode(files.read(path), path), path)
  if #stream > 1 then
    report.warn({ stream, "[2]" }, "Argo CD reads only the first document; make the file one list")
  end
  local is_list = tree.kind(stream[1]) == "list"
  local holder = is_list and stream[1] or stream
  local objects = {}
  for position = 1, is_list and #holder or 1 do
    local object = holder[position]
    if object == nil or object == null then
      object = host.located({}, start)
    elseif tree.kind(object) ~= "map" then
      local where = { holder, ("[%d]"):format(position) }
      report.fail(where, "a Git generator needs a map here, not %s", check.describe(object))
    end
    objects[position] = object
  end
  return objects
end

---@param run argo.Run
---@param spec Tree
---@param root string
---@return Tree[]
local function from_files(run, spec, root)
  local generated = {}
  for file in pairs(choose(run, root, spec.files, "files")) do
    local path = paths.join(root, file)
    local folder, name = paths.split(file)
    local located = path_parameters(run, spec, folder, name, { file = path, line = 1 })
    local key = "objects\0" .. path
    run.cache[key] = run.cache[key] or objects_in(path)
    for _, object in ipairs(run.cache[key]) do
      local params = run.is_go and tree.copy(object) or host.flatten(object)
      for field in pairs(located) do
        host.carry(params, field, located, field)
      end
      generated[#generated + 1] = params
    end
  end
  return generated
end

---@type argo.Generate
return function(spec, run)
  if not spec.directories and not spec.files then
    report.fail(spec, "a Git generator needs directories or files")
  elseif spec.directories and spec.files then
    report.warn(spec.files, "Argo CD ignores files beside directories; use two generators")
  end
  local root = sources.git(spec.repoURL, spec.revision, { spec, "repoURL" })
  return values.add(
    run,
    spec,
    (spec.directories and from_directories or from_files)(run, spec, root)
  )
end
