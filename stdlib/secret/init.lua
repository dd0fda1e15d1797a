-- Strings that messages, `print`, diffs and the REPL never show.

local check = require "runtime.check"
local files = require "runtime.files"
local host = require "host.secret"
local lists = require "runtime.lists"
local output = require "runtime.output"
local redaction = require "secret.redaction"
local report = require "runtime.report"
local resource = require "k8s.resource"
local sandbox = require "runtime.sandbox"
local secrets = require "runtime.secrets"
local tree = require "host.tree"

local secret = {}

---@param doc any
local function warn_if_exposed(doc)
  if type(doc) ~= "table" then
    return
  end
  local exposed = tree.copy(secrets.hidden(doc))
  for _, path in ipairs(host.find_strings(exposed)) do
    report.warn(
      { exposed, path },
      "%s holds a secret in %s, for all who can read it; put that in a Secret, and refer to it",
      exposed.kind and resource.describe(exposed) or "the output",
      path
    )
  end
end

---@param text string
---@return string text
local function register(text)
  -- Errors leave through the parent process, so it must know the secret.
  require("runtime.workers").hand_back()
  output.inspect = warn_if_exposed
  redaction.add(text)
  return text
end

---An environment variable, which --allow-env must name.
---@param name string
---@return string
function secret.env(name)
  check.argument("secret.env", "the name", name, "string")
  local value = sandbox.environment(name)
  -- CI systems set a secret that they lack to "".
  if not value or value == "" then
    report.fail(nil, "the environment variable %s is %s", name, value and "empty" or "not set")
  end
  return register(value --[[@as string]])
end

---A file's content. A file of one line of text loses what an editor adds: a BOM and the line break.
---@param path string
---@return string
function secret.file(path)
  check.argument("secret.file", "the path", path, "string")
  local content = files.read(files.locate(path))
  local line = utf8.len(content) and content:gsub("^\u{FEFF}", ""):match "^([^\r\n]*)\r?\n?$"
  return register(line or content)
end

---A value of a Secret, decoded.
---
---    local password = secret.key(yaml.load "database.yaml", "password")
---@param doc Tree
---@param key string
---@return string
function secret.key(doc, key)
  check.argument("secret.key", "the Secret", doc, "map")
  check.argument("secret.key", "the key", key, "string")
  if doc.kind ~= "Secret" then
    report.fail(doc, "secret.key reads a Secret, not %s", resource.describe(doc))
  end
  local value = secrets.read_key(doc, key)
  if not value then
    local keys = {}
    for _, field in ipairs { "data", "stringData" } do
      local more = check.is(doc[field], "map") and report.keys(doc[field]) or {}
      lists.append(keys, more)
    end
    local hint = #keys > 0 and report.choices(key, keys) or ""
    report.fail(doc, "%s has no key '%s'%s", resource.describe(doc), key, hint)
  end
  return register(value --[[@as string]])
end

return secret
