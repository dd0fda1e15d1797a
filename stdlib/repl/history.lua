-- What was typed. The arrow keys recall all of this session; the file keeps nothing that may be secret.

local file = require "host.history_file"
local report = require "runtime.report"
local secrets = require "runtime.secrets"
local terminal = require "host.terminal"
local tokens = require "repl.tokens"
local tree = require "host.tree"

local history = {}

---Names under which a typed string is likely to be a secret.
local TELLING_WORDS = {
  "secret",
  "passw",
  "passphrase",
  "token",
  "credential",
  "api_?key",
  "private_?key",
  "stringdata",
  "b64enc",
  "base64",
}

---A shorter value of a Secret, such as `true`, is in too many entries by chance.
local SHORTEST_VALUE = 4

function history.open()
  for _, entry in ipairs(file.load() or {}) do
    terminal.remember(entry)
  end
end

---@param text string
---@return boolean
local function is_telling(text)
  for _, word in ipairs(TELLING_WORDS) do
    if text:lower():find(word) then
      return true
    end
  end
  return false
end

---Whether a string follows such a name, as in `password = "..."`, or holds one with a value, as in
---`"token: ..."`. The strings of `secret.env "NAME"` and its kin only say where a secret is.
---@param entry string
---@return boolean
local function spells_secret(entry)
  local list, is_suspect = tokens.of(entry), false
  for position, token in ipairs(list) do
    local is_module = token.text == "secret"
      and list[position + 1]
      and list[position + 1].text == "."
    if token.kind == "string" then
      if
        is_suspect
        or is_telling(token.text:match "^.*[:=]" or "")
        or token.text:find "://[^/:]*:[^/]*@"
      then
        return true
      end
      -- As a key in brackets, or a path before its value.
      is_suspect = is_telling(token.text) and token.text:sub(2, -2) ~= "Secret"
    elseif token.kind == "name" and not is_module then
      is_suspect = is_suspect or is_telling(token.text)
    end
  end
  return false
end

---@param entry string
---@param secret Tree
---@param data any Its `data` or `stringData`.
---@return boolean
local function quotes_value(entry, secret, data)
  for key, value in pairs(tree.kind(data) and data or {}) do
    local is_read, decoded = report.try(secrets.read_key, secret, key)
    for _, text in ipairs { tostring(value), is_read and decoded or nil } do
      if #text >= SHORTEST_VALUE and entry:find(text, 1, true) then
        return true
      end
    end
  end
  return false
end

---@param entry string
---@param docs any
---@return boolean
local function quotes_secret_in(entry, docs)
  for _, doc in ipairs(type(docs) == "table" and docs or {}) do
    if tree.kind(doc) and doc.kind == "Secret" then
      if quotes_value(entry, doc, doc.data) or quotes_value(entry, doc, doc.stringData) then
        return true
      end
    end
  end
  return false
end

---Call after the entry has run, when the secrets that it made are known. The file is read again, so
---that two sessions do not drop each other's entries, and loses those whose secret is known only now.
---@param entry string
---@param globals table
function history.add(entry, globals)
  entry = entry:match "^.*%S" or ""
  terminal.remember(entry)
  local entries, kept = file.load(), {}
  if not entries then
    return
  end
  local is_private = entry:find "^ "
    or spells_secret(entry)
    or quotes_secret_in(entry, rawget(globals, "docs"))
  entries[#entries + 1] = not is_private and entry or nil
  for _, text in ipairs(entries) do
    kept[#kept + 1] = secrets.redact(text) == text and text or nil
  end
  file.save(kept)
end

return history
