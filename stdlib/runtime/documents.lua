-- Finds and reads the YAML and JSON files that a path names.

local chart_templates = require "runtime.chart_templates"
local files = require "runtime.files"
local glob = require "runtime.glob"
local host = require "host.files"
local paths = require "runtime.paths"
local report = require "runtime.report"
local syntax = require "host.syntax"

local documents = {}

---@class documents.File
---@field path string
---@field stream Tree
---@field encoding string? Nil for UTF-8.

local EXTENSIONS = { yaml = true, yml = true, json = true }

---Whether a file is named as YAML or JSON.
---@param path string
---@return boolean
function documents.has_extension(path)
  return EXTENSIONS[paths.extension(path)] == true
end

---@param text string
---@return boolean
local function could_be_json(text)
  return text:find "^\xEF?\xBB?\xBF?%s*[{[]" ~= nil
end

---Reads text that may be either, as JSON if it is that.
---@param text string
---@param name string
---@param where? Where The string that holds it.
---@param as_kustomize? boolean Type plain scalars as kustomize does in resources.
---@return Tree stream
function documents.read_either(text, name, where, as_kustomize)
  if could_be_json(text) then
    local is_json, stream = report.try(syntax.read_json, text, name, where)
    if is_json then
      return stream
    end
  end
  return syntax.read_yaml(text, name, where, false, as_kustomize)
end

---Reads YAML. Some JSON is no YAML, and kubectl takes that too.
---@param text string
---@param name string
---@return Tree stream
function documents.read_yaml(text, name)
  if not could_be_json(text) then
    return syntax.read_yaml(text, name)
  end
  local is_yaml, stream = report.try(syntax.read_yaml, text, name)
  return is_yaml and stream or documents.read_either(text, name)
end

---If the document is a CRD, it is known from then on.
---@param doc any
function documents.notice(doc)
  if type(doc) == "table" and doc.kind == "CustomResourceDefinition" then
    require("k8s.kinds").learn(doc)
  end
end

---Appends the documents of a stream to `docs`, and takes notice of each.
---@param docs Tree[]
---@param stream Tree
---@return Tree[] docs
function documents.append(docs, stream)
  for _, doc in ipairs(stream) do
    documents.notice(doc)
    if doc ~= null then
      docs[#docs + 1] = doc
    end
  end
  return docs
end

---@param path string
---@return documents.File
function documents.read_file(path)
  local text, encoding = files.decode(files.read(path), path)
  local read = paths.extension(path) == "json" and syntax.read_json or documents.read_yaml
  local is_read, stream = report.try(read, text, path)
  if not is_read then
    chart_templates.refuse(path, text)
    error(stream, 0)
  end
  return { path = path, stream = stream, encoding = encoding }
end

---@return documents.File
function documents.read_input()
  local name = "(standard input)"
  local bytes, cause = host.read_input()
  if not bytes then
    report.fail(nil, "cannot read standard input: %s", cause)
  end
  local text = files.decode(bytes --[[@as string]], name)
  return { path = name, stream = documents.read_either(text, name) }
end

---@param folder string
---@param found string[]
local function find_in_folder(folder, found)
  glob.walk(folder, function(path, kind)
    if kind == "file" and documents.has_extension(path) then
      found[#found + 1] = path
    end
    return not chart_templates.is_folder(path)
  end)
end

---@param base string
---@param pattern string
---@return string[]
local function find_by_pattern(base, pattern)
  -- A pattern that ends in a bare star takes what a folder would; any other says what it wants.
  local takes_any_name = pattern:sub(-1) ~= "*"
  local found = {}
  for _, path in ipairs(glob.find(base, pattern)) do
    if not chart_templates.hold(path) then
      if files.kind(path) == "folder" then
        find_in_folder(path, found)
      elseif takes_any_name or documents.has_extension(path) then
        found[#found + 1] = path
      end
    end
  end
  return found
end

---@param found string[]
---@return string[]
function documents.without_repeats(found)
  local seen, unique = {}, {}
  for _, path in ipairs(found) do
    local real = path == "-" and path or host.resolve(path)
    if not seen[real] then
      seen[real] = true
      unique[#unique + 1] = path
    end
  end
  return unique
end

---The files that a file, folder or glob stands for.
---@param path string From the working folder.
---@param base string The folder that `pattern` starts at.
---@param pattern string The same path as the user wrote it.
---@return string[]? paths Nil if it names nothing.
function documents.find(path, base, pattern)
  local kind = files.kind(path)
  local found = {}
  if kind == "file" then
    return { path }
  elseif kind == "folder" then
    find_in_folder(path, found)
  elseif glob.is_pattern(pattern) then
    found = find_by_pattern(base, pattern)
  end
  return (kind or #found > 0) and documents.without_repeats(found) or nil
end

---@param path string
function documents.fail_to_find(path)
  if glob.is_pattern(path) then
    report.fail(nil, "no YAML or JSON file matches %s", path)
  end
  files.fail_to_read(path)
end

---The only document of a stream; null if it has none.
---@param stream Tree
---@param remedy string The function that takes several.
---@return any
function documents.only(stream, remedy)
  local docs = documents.append({}, stream)
  if #docs > 1 then
    report.fail({ stream, "[2]" }, "a second document starts here; use %s to read them all", remedy)
  end
  return docs[1] == nil and null or docs[1]
end

return documents
