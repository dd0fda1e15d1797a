-- The API as definition files for lua-language-server.

local HEADING = "-- Definitions for editors. `gitops-lua init` writes them; do not edit.\n"

---The language server takes any key in a table constructor, unless the other keys have a type.
local NO_OTHER_KEYS = '"no such field"'

---@param lines string[]
---@param format string
---@param ... string
local function add(lines, format, ...)
  lines[#lines + 1] = format:format(...):gsub(" +$", "") .. "\n"
end

---@param lines string[]
---@param prose string[]
local function add_prose(lines, prose)
  for _, line in ipairs(prose) do
    add(lines, "---%s", line)
  end
end

---@param slot api.Slot
---@return string
local function remark(slot)
  return slot.text ~= "" and "# " .. slot.text or ""
end

---@param lines string[]
---@param member api.Member
local function add_member(lines, member)
  local comment, names = member.comment, {}
  add(lines, "")
  add_prose(lines, comment.prose)
  if comment.type then
    add(lines, "---@type %s\n%s = nil", comment.type, member.name)
    return
  elseif comment.generics then
    add(lines, "---@generic %s", comment.generics)
  end
  for position, param in ipairs(comment.params) do
    local type = param.type:gsub("^({.*) }$", "%1, [string]: " .. NO_OTHER_KEYS .. " }")
    add(lines, "---@param %s %s %s", param.name, type, remark(param))
    names[position] = param.name:gsub("?$", "")
  end
  for _, result in ipairs(comment.returns) do
    add(lines, "---@return %s%s %s", result.type, result.name:gsub("^.", " %0"), remark(result))
  end
  add(lines, "function %s(%s) end", member.name, table.concat(names, ", "))
end

---@param lines string[]
---@param type api.Type
local function add_type(lines, type)
  add(lines, "")
  add_prose(lines, type.prose)
  add(lines, "---@%s %s %s", type.class and "class" or "alias", type.name, type.type or "")
  for _, choice in ipairs(type.choices) do
    add(lines, "---| %s %s", choice.type, remark(choice))
  end
  local is_open = not type.class or not type.is_input
  for _, field in ipairs(type.fields) do
    add(lines, "---@field %s %s %s", field.name, field.type, remark(field))
    is_open = is_open or field.name == "[string]"
  end
  if not is_open then
    add(lines, "---@field [string] %s", NO_OTHER_KEYS)
  end
end

---@param module api.Module
---@return string
local function module_file(module)
  local lines = { ("---@meta %s\n"):format(module.is_class and "_" or module.name), HEADING, "\n" }
  add_prose(lines, module.prose)
  add(lines, "---@class %s", module.name)
  if module.index then
    add(lines, "---@field [string] %s", module.index.type)
  end
  if module.call then
    add(lines, "---@overload %s", module.call.comment.overload)
  end
  add(lines, "%s%s = {}", module.is_class and "local " or "", module.name)
  for _, member in ipairs(module.members) do
    add_member(lines, member)
  end
  add(lines, "\nreturn %s", module.name)
  return table.concat(lines)
end

---@param surface api.Surface
---@return table<string, string> files By name.
return function(surface)
  local files, lines = {}, { "---@meta _\n", HEADING }
  for _, module in ipairs(surface.modules) do
    -- Some file systems cannot tell Pipeline from pipeline.
    files[module.name:lower() .. (module.is_class and "_methods.lua" or ".lua")] =
      module_file(module)
  end
  for _, member in ipairs(surface.globals) do
    add_member(lines, member)
  end
  for _, type in ipairs(surface.types) do
    add_type(lines, type)
  end
  files["globals.lua"] = table.concat(lines)
  return files
end
