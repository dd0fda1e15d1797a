-- A recipe's declared parameters, as a plugin announces them to Argo CD's UI.

local check = require "runtime.check"
local secrets = require "runtime.secrets"
local syntax = require "host.syntax"
local tree = require "tree"

local COLLECTIONS = { list = "array", map = "map" }
local ITEM_TYPES = { boolean = "boolean", integer = "number", float = "number", number = "number" }

---Argo CD knows only strings. `params.declare` reads this JSON back.
---@param value Value
---@return string
local function as_text(value)
  return secrets.redact(type(value) == "string" and value or syntax.write_json(value))
end

---@param default Value
---@return Value
local function default_as_text(default)
  if type(default) ~= "table" then
    return as_text(default)
  end
  local texts = tree.copy(default)
  for key, value in pairs(texts) do
    texts[key] = as_text(value)
  end
  return texts
end

---@param name string
---@param declaration params.Declaration
---@return table
local function announcement_of(name, declaration)
  local default = declaration.default --[[@as any]]
  local type_name = declaration.type or check.type_of(default)
  local collection = COLLECTIONS[type_name] or "string"
  ---@type table<string, any>
  local announcement = {
    name = name,
    tooltip = declaration.help,
    required = declaration.required,
    collectionType = collection,
    itemType = ITEM_TYPES[type_name],
  }
  local is_collection = type(default) == "table"
  local is_empty = default == nil or default == null or is_collection and next(default) == nil
  if not is_empty and is_collection == (collection ~= "string") then
    announcement[collection] = default_as_text(default)
  end
  return announcement
end

---@param declared table<string, params.Declaration>
---@return Tree announcements In the order of their names.
return function(declared)
  local announcements = tree.list()
  for name, declaration in pairs(declared) do
    announcements[#announcements + 1] = announcement_of(name, declaration)
  end
  return announcements
end
