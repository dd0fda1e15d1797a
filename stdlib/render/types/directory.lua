-- A source that is a folder of plain manifests.

local documents = require "runtime.documents"
local encoding = require "host.encoding"
local files = require "runtime.files"
local paths = require "runtime.paths"
local patterns = require "render.patterns"
local report = require "runtime.report"
local syntax = require "host.syntax"
local tree = require "tree"

---@class render.DirectoryType: render.Type
local directory = {}

local EXTENSIONS = { yaml = true, yml = true, json = true, jsonnet = true }
local SKIP_MARK = "+argocd:skip-file-rendering"

---@param settings Tree
---@param field "include"|"exclude"
---@return (fun(name: string): boolean)? matches Nil without that setting.
local function matcher(settings, field)
  local globs = settings[field] and patterns.alternatives(settings[field], { settings, field })
  return globs
    and function(name)
      for _, pattern in ipairs(globs) do
        if encoding.matches_glob(name, pattern) then
          return true
        end
      end
      return false
    end
end

---@param source render.Source
---@param folder string From the source's own.
---@param recurses boolean?
---@param found string[]
---@return string[] found In the order of Go's filepath.Walk.
local function walk(source, folder, recurses, found)
  local names, folders = source.repository:list(paths.join(source.name, folder))
  local is_folder = {}
  for _, name in ipairs(recurses and folders or {}) do
    names[#names + 1], is_folder[name] = name, true
  end
  table.sort(names)
  for _, name in ipairs(names) do
    if is_folder[name] then
      walk(source, paths.join(folder, name), recurses, found)
    else
      found[#found + 1] = paths.join(folder, name)
    end
  end
  return found
end

---@param stream Tree
---@param position integer
---@return boolean
local function is_resource(stream, position)
  local doc = stream[position]
  return tree.type(doc) == "map" and type(doc.kind) == "string" and doc.kind ~= ""
end

---@param stream Tree
---@param position integer
local function fail_not_resource(stream, position)
  report.fail(
    { stream, ("[%d]"):format(position) },
    "this has no kind, so Argo CD cannot render the folder; correct it, or leave the file out with directory.exclude"
  )
end

---@param text string
---@return boolean
local function looks_like_manifest(text)
  return (text:find "apiVersion:" and text:find "kind:" and text:find "metadata:") ~= nil
end

---Argo CD passes over a YAML file that is no manifest from its start, such as a file of values.
---@param text string
---@param path string
---@return Tree? stream
local function read_yaml(text, path)
  local is_yaml, stream = report.try(documents.read_yaml, text, path)
  if not is_yaml and looks_like_manifest(text) then
    error(stream, 0)
  elseif not is_yaml then
    report.warn({ file = path, line = 1 }, "this is not valid YAML, so Argo CD passes over it")
    return nil
  end
  local has_resource = false
  for position, doc in ipairs(stream) do
    if is_resource(stream, position) then
      has_resource = true
    elseif doc ~= null and (has_resource or looks_like_manifest(text)) then
      fail_not_resource(stream, position)
    elseif doc ~= null then
      return nil
    end
  end
  return stream
end

---@param text string
---@param path string
---@return Tree stream
local function read_json(text, path)
  local stream = syntax.read_json(text, path)
  if #stream > 1 then
    report.fail({ stream, "[2]" }, "Argo CD takes one object from a JSON file; put these in a List")
  elseif not is_resource(stream, 1) then
    fail_not_resource(stream, 1)
  end
  return stream
end

---@param source render.Source
---@param name string
---@return Tree? stream
local function read(source, name)
  local content, path = source.repository:read(paths.join(source.name, name))
  local text = files.decode(content, path)
  if text:find(SKIP_MARK, 1, true) then
    return nil
  elseif name:find "%.jsonnet$" then
    report.fail(
      { file = path, line = 1 },
      "Jsonnet cannot be rendered; commit its output, or leave it out with directory.exclude or --app"
    )
  end
  return (name:find "%.json$" and read_json or read_yaml)(text, path)
end

---@param source render.Source
---@return Tree[]
function directory.render(source)
  local settings, docs = source.spec.directory or {}, {}
  local includes, excludes = matcher(settings, "include"), matcher(settings, "exclude")
  for _, name in ipairs(walk(source, ".", settings.recurse, {})) do
    local is_wanted = (settings.disableExtensionFilter or EXTENSIONS[name:match "%.([^./]*)$"])
      and (not includes or includes(name))
      and not (excludes and excludes(name))
    if is_wanted and source.repository:has_file(paths.join(source.name, name)) then
      documents.append(docs, read(source, name) or {})
    end
  end
  return docs
end

return directory
