-- Builds ConfigMaps and Secrets, as `kubectl create` does.

local check = require "runtime.check"
local encoding = require "host.encoding"
local fields = require "host.fields"
local files = require "runtime.files"
local history = require "host.history"
local lists = require "runtime.lists"
local paths = require "runtime.paths"
local report = require "runtime.report"
local tree = require "tree"

local builders = {}

---@class k8s.ConfigSpec
---@field name string
---@field namespace? string
---@field labels? table<string, string>
---@field annotations? table<string, string>
---@field literals? table<string, string|integer|boolean>
---@field files? table<string|integer, string> Paths, listed or by key. A listed file gives its name.
---@field env_files? string[] Paths of files with one KEY=value to a line.
---@field immutable? boolean

---@class k8s.SecretSpec: k8s.ConfigSpec
---@field type? string "Opaque" by default.

---@class builders.Entry
---@field key string
---@field value string
---@field where Where?
---@field file string? Of which the value is the whole content.
---@field cause? [Tree, Key] The entry that gives the value its origin, if not the recipe's line.

---@param ... string Further fields, which are strings.
---@return check.Rules
local function rules(...)
  local all = {
    labels = "map",
    annotations = "map",
    literals = "map",
    files = "table",
    env_files = "list",
    immutable = "boolean",
  }
  for _, field in ipairs { "name", "namespace", ... } do
    all[field] = "string"
  end
  return all
end

---@param line string Neither blank nor a comment.
---@param where Where
---@param as_kustomize? boolean
---@return builders.Entry?
local function env_entry(line, where, as_kustomize)
  local key, value = line:match "^([^=]*)=(.*)$"
  if as_kustomize and key == "" then
    return nil
  elseif not key and not as_kustomize then
    report.fail(where, "this line is not of the form KEY=value")
  elseif not utf8.len(line) then
    report.fail(where, "this line is not valid UTF-8; save the file as UTF-8")
  end
  return { key = key or line, value = value or "", where = where }
end

---Values are taken as they stand, quotes included.
---@param path string From the working folder.
---@param as_kustomize? boolean A line without = has an empty value, and one without a key is skipped.
---@return builders.Entry[]
function builders.read_env_file(path, as_kustomize)
  local text = files.decode(files.read(path), path):gsub("^\u{FEFF}", "")
  local entries, number = {}, 0
  for line in (text .. "\n"):gmatch "([^\n]*)\n" do
    number = number + 1
    line = line:gsub("\r$", ""):gsub("^%s+", "")
    if line:find "^[^#]" then
      entries[#entries + 1] = env_entry(line, { file = path, line = number }, as_kustomize)
    end
  end
  return entries
end

---@param caller string
---@param spec k8s.ConfigSpec
---@return builders.Entry[]
local function gather(caller, spec)
  local entries = {}
  for _, path in ipairs(spec.env_files or {}) do
    check.argument(caller, "each of env_files", path, "string")
    lists.append(entries, builders.read_env_file(files.locate(path)))
  end
  for key, value in pairs(spec.literals or {}) do
    if math.type(value) ~= "integer" and type(value) ~= "boolean" then
      check.argument(caller, ("the literal '%s'"):format(key), value, "string")
    end
    entries[#entries + 1] = { key = tostring(key), value = tostring(value) }
  end
  for key, path in pairs(spec.files or {}) do
    check.argument(caller, "each of files", path, "string")
    key = type(key) == "string" and key or select(2, paths.split(path))
    local file = files.locate(path)
    entries[#entries + 1] = { key = key, value = files.read(file), file = file }
  end
  return entries
end

---@param caller string
---@param entries builders.Entry[]
local function check_keys(caller, entries)
  for _, entry in ipairs(entries) do
    if not entry.key:find "^[%w._-]+$" then
      report.fail(
        entry.where,
        "%s: the key '%s' may hold only letters, digits, '-', '_' and '.'",
        caller,
        entry.key
      )
    end
  end
end

---Stores the entries in a ConfigMap or a Secret, in base64 where Kubernetes wants that.
---@param caller string
---@param doc Tree
---@param entries builders.Entry[]
---@param encode? fun(bytes: string): string For base64 in another layout.
function builders.fill(caller, doc, entries, encode)
  local seen, is_secret = {}, doc.kind == "Secret"
  for _, entry in ipairs(entries) do
    if seen[entry.key] then
      report.fail(entry.where, "%s: the key '%s' is given twice", caller, entry.key)
    end
    seen[entry.key] = true
    local is_text = not is_secret and utf8.len(entry.value)
    local map = tree.ensure(doc, (is_text or is_secret) and "data" or "binaryData")
    local value = is_text and entry.value or (encode or encoding.base64)(entry.value)
    if entry.cause then
      fields.put(map, entry.key, value, entry.cause[1], entry.cause[2])
    else
      map[entry.key] = value
    end
    if entry.file and is_text then
      history.locate_in_file(map, entry.key, entry.file)
    else
      history.locate(map, entry.key, entry.where)
    end
  end
end

---@param caller string
---@param kind string
---@param spec k8s.ConfigSpec
---@return Tree doc
---@return builders.Entry[] entries
local function start(caller, kind, spec)
  check.argument(caller, "name", spec.name, "string")
  local entries = gather(caller, spec)
  check_keys(caller, entries)
  local doc = tree.copy { apiVersion = "v1", kind = kind, metadata = { name = spec.name } }
  for _, field in ipairs { "namespace", "labels", "annotations" } do
    doc.metadata[field] = spec[field]
  end
  doc.immutable = spec.immutable
  return doc, entries
end

---A new ConfigMap. Files that are not UTF-8 go to `binaryData`.
---
---    k8s.config_map { name = "web", literals = { LOG = "info" }, files = { "nginx.conf" } }
---@param spec k8s.ConfigSpec
---@return Tree
function builders.config_map(spec)
  local doc, entries =
    start("k8s.config_map", "ConfigMap", check.options("k8s.config_map", spec, rules(), "field"))
  builders.fill("k8s.config_map", doc, entries)
  return doc
end

---A new Secret, with its values in base64.
---@param spec k8s.SecretSpec
---@return Tree
function builders.secret(spec)
  local doc, entries =
    start("k8s.secret", "Secret", check.options("k8s.secret", spec, rules "type", "field"))
  doc.type = spec.type or "Opaque"
  builders.fill("k8s.secret", doc, entries)
  return doc
end

return builders
