-- Passwords that are typed into an Application, as in its Helm values, from where they go into a
-- Secret. Nothing marks them, so they are known by their names.

local lists = require "runtime.lists"
local secrets = require "runtime.secrets"
local tree = require "host.tree"

local passwords = {}

-- stylua: ignore
local ENDINGS = {
  "password", "passwd", "passphrase", "token", "apikey", "clientsecret", "privatekey",
  "secretaccesskey",
}

local NOT_PASSWORDS = lists.as_set { "", "{", "true", "false", "null" }

---@param name string A key or a path, such as `DB_PASSWORD` or `parameters[name=db.password].value`.
---@return boolean
function passwords.is_telling(name)
  local letters = name:lower():gsub("%A", ""):gsub("value$", "")
  for _, ending in ipairs(ENDINGS) do
    if letters:sub(-#ending) == ending then
      return true
    end
  end
  return false
end

---Not a switch or a map, nor a placeholder that a template or a plugin fills in.
---@param value string
---@return boolean
local function may_be_password(value)
  return not (NOT_PASSWORDS[value] or value:find "^[{$]{" or value:find "^<path:")
end

---What stands between quotes, or else the first word.
---@param line string
---@param start integer
---@return string
local function value_at(line, start)
  local _, quoted = line:match("^([\"'])(.-)%1%f[%s,}%]\0]", start)
  return quoted or line:match("^[^%s,}]*", start)
end

local KEY = "()%f[%w_.-]([%w_.-]+)[\"']?[:=] *()"

---Finds the first password in a line of YAML or JSON.
---@param line string
---@param item_name string The latest `name`, which says what a `value` is.
---@return integer? key_start
---@return integer? value_start
local function find_password(line, item_name)
  for key_start, key, value_start in line:gmatch(KEY) do
    item_name = key == "name" and value_at(line, value_start) or item_name
    local name = key == "value" and item_name or key
    if passwords.is_telling(name) and may_be_password(value_at(line, value_start)) then
      return math.tointeger(key_start), value_start
    end
  end
end

---@param text string
---@param masks table<string, string> Gains what to show in place of each line with a password.
local function add_masks(text, masks)
  -- A password goes on in the lines that are indented further than its key.
  local item_name, key_column = "", math.huge
  for line in text:gmatch "[^\n]+" do
    local column = line:find "%S" or math.huge
    if column > key_column then
      masks[line] = line:match "^ *" .. secrets.REDACTED
    else
      local key_start, value_start = find_password(line, item_name)
      masks[line] = value_start and line:sub(1, value_start - 1) .. secrets.REDACTED or masks[line]
      key_column = key_start or math.huge
      item_name = line:match "^[ -]*[\"']?name[\"']?: *(%S+)" or item_name
    end
  end
end

---A password that has changed still shows as a changed line.
---@param rows string[] Of a unified diff of the two texts. Edited in place.
---@param old string
---@param new string
function passwords.hide_in_rows(rows, old, new)
  local masks = {}
  add_masks(old, masks)
  add_masks(new, masks)
  for position, row in ipairs(rows) do
    rows[position] = row:sub(1, 1) .. (masks[row:sub(2)] or row:sub(2))
  end
end

---@param value any
---@param name string Its key or its path.
---@return any hidden A tree is made anew.
function passwords.hidden(value, name)
  if tree.kind(value) then
    local is_list = tree.kind(value) == "list"
    local copy = is_list and tree.list() or tree.copy {}
    for key, part in pairs(value) do
      local own_name = key == "value" and tostring(value.name or name) or key
      copy[key] = passwords.hidden(part, is_list and name or own_name)
    end
    return copy
  end
  local is_text = type(value) == "string"
  local is_named = (is_text or type(value) == "number") and passwords.is_telling(name)
  if is_named and may_be_password(tostring(value)) then
    return secrets.REDACTED
  elseif is_text then
    local masks = {}
    add_masks(value, masks)
    return (value:gsub("[^\n]+", masks))
  end
  return value
end

return passwords
