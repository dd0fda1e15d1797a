-- -o DIR/: one file for each resource. An index in the folder lists what this tool wrote, so that
-- it never overwrites or removes anything else.

local encoding = require "host.encoding"
local files = require "runtime.files"
local output = require "runtime.output"
local paths = require "runtime.paths"
local report = require "runtime.report"
local syntax = require "host.syntax"
local tree = require "tree"

local folder = {}

-- Without an extension, Argo CD and kubectl do not take it for a manifest.
local INDEX_NAME = ".gitops-lua-index"
local INDEX_VERSION = 1
local LONGEST_PART = 75 -- Three of them must fit the 255 bytes of a file name.

---Any text as a part of a file name.
---@param text string
---@return string
function folder.escape(text)
  local function escape_byte(byte)
    return ("%%%02X"):format(byte:byte())
  end
  local escaped = text:gsub("[^%w.-]", escape_byte):gsub("^[.-]", escape_byte)
  if #escaped > LONGEST_PART then
    return escaped:sub(1, LONGEST_PART - 9) .. "~" .. encoding.sha256(text):sub(1, 8)
  end
  return escaped
end

---[NAMESPACE_]KIND_NAME, of the parts that the document has.
---@param doc any
---@return string
local function stem_of(doc)
  local parts = {}
  for _, path in ipairs { "metadata.namespace", "kind", "metadata.name" } do
    local part = type(doc) == "table" and tree.get(doc, path)
    if type(part) == "string" and part ~= "" then
      parts[#parts + 1] = folder.escape(path == "kind" and part:lower() or part)
    end
  end
  return #parts > 0 and table.concat(parts, "_") or "document"
end

---@param path string
---@return table<string, string> digests By file name.
local function read_index(path)
  if not files.kind(path) then
    return {}
  end
  local index = syntax.read_json(files.read(path), path)[1]
  local where = { file = path, line = 1 }
  if tree.type(index) ~= "map" or math.type(index.version) ~= "integer" then
    report.fail(where, "this is no output index; restore it, or empty its folder")
  elseif index.version > INDEX_VERSION then
    report.fail(where, "this output index has version %d; use a newer gitops-lua", index.version)
  elseif tree.type(index.files) ~= "map" then
    report.fail(where, "this output index lists no files; restore it, or empty its folder")
  end
  for name in pairs(index.files) do
    if ("/" .. name):find "/[./]" then
      report.fail(where, "this output index names '%s', which this tool would not write", name)
    end
  end
  return index.files
end

---Git may change the line ends of a checkout, which is no edit.
---@param content string
---@return string
local function digest_of(content)
  return encoding.sha256((content:gsub("\r\n", "\n")))
end

---@param path string
---@param digest string
local function remove_stale(path, digest)
  if files.kind(path) ~= "file" then
    return
  elseif digest_of(files.read(path)) == digest then
    files.write(path, nil)
  else
    report.warn(nil, "%s is no longer emitted, but it was edited since, so it stays", path)
  end
end

---Stages the files, the index and the removal of stale files.
---@param root string
---@param docs Tree[]
---@param format "yaml"|"json"
function folder.stage(root, docs, format)
  local index_path = paths.join(root, INDEX_NAME)
  local before, after, uses = read_index(index_path), {}, {}
  for _, doc in ipairs(docs) do
    -- Names that differ in case alone are one file on macOS and Windows.
    local stem = stem_of(doc)
    local use = (uses[stem:lower()] or 0) + 1
    uses[stem:lower()] = use
    local name = ("%s%s.%s"):format(stem, use > 1 and "+" .. use or "", format)

    local path, content = paths.join(root, name), output.format({ doc }, format)
    if not before[name] and files.kind(path) and files.read(path) ~= content then
      report.fail(
        nil,
        "%s is in the way, and this tool did not write it; move it, or choose another folder",
        path
      )
    end
    files.write(path, content)
    after[name] = digest_of(content)
  end

  for name, digest in pairs(before) do
    if not after[name] then
      remove_stale(paths.join(root, name), digest)
    end
  end
  files.write(
    index_path,
    syntax.write_json({ version = INDEX_VERSION, files = after }, "  ") .. "\n"
  )
end

return folder
