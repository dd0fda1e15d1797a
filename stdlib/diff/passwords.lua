-- Passwords that are typed into an Application, as in its Helm values, from where they go into a
-- Secret. Nothing marks them, so they are known by their names.

local lists = require "runtime.lists"
local outline = require "diff.outline"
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
  return not (NOT_PASSWORDS[value] or value:find "^[\"']?[{$]{" or value:find "^[\"']?<path:")
end

---@param lines outline.Line[]
---@return table<outline.Map, boolean> Of those with a `name`: whether it says that the `value` is one.
local function telling_maps(lines)
  local maps = {}
  for _, line in ipairs(lines) do
    for _, key in ipairs(line.keys) do
      if key.name == "name" then
        maps[key.map] = maps[key.map] or passwords.is_telling(key.value)
      end
    end
  end
  return maps
end

---@param lines outline.Line[]
---@return table<outline.Line, outline.Key> The first key with a password, in each line that has one.
local function find_passwords(lines)
  local maps, found, follows_telling_name = telling_maps(lines), {}, false
  for _, line in ipairs(lines) do
    for _, key in ipairs(line.keys) do
      local map, is_telling = key.map, passwords.is_telling(key.name)
      if key.name == "name" then
        follows_telling_name = maps[map]
      elseif key.name == "value" then
        if maps[map] == nil then
          -- The outline may have parted it from its name.
          maps[map] = follows_telling_name
            or passwords.is_telling(map.parent and map.parent.name or "")
        end
        is_telling = maps[map]
      end
      found[line] = found[line] or is_telling and may_be_password(key.value) and key or nil
    end
  end
  return found
end

---@param text string
---@param masks table<string, string> Gains what to show in place of each line with a password.
local function add_masks(text, masks)
  if not text:find "[:=]" then
    return
  end
  local lines = outline.of(text)
  local found, latest = find_passwords(lines), nil
  for _, line in ipairs(lines) do
    local key = found[line]
    if latest and outline.is_below(line, latest) then
      masks[line.text] = line.text:match "^ *" .. secrets.REDACTED
    else
      if key and key.value_start then
        masks[line.text] = line.text:sub(1, key.value_start - 1) .. secrets.REDACTED
      end
      latest = line.is_aside and latest or key
    end
  end
end

---What may tell that a field is a password: its path, or the `name` beside a `value`, which a path
---lacks where items are paired by position.
---@param difference host.Difference
---@param old Tree
---@param new Tree
---@return string
function passwords.name_of(difference, old, new)
  for _, side in ipairs { { old, difference.old_path }, { new, difference.new_path } } do
    local holder = side[2] and side[2]:match "^(.*)%.value$"
    local name = holder and tree.get(side[1], holder .. ".name")
    if type(name) == "string" and passwords.is_telling(name) then
      return name
    end
  end
  return difference.path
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
