-- What the completions share. Each shell is a module that returns a function for its script.

local flags = require "cli.flags"

local shells = {}

local PATH_VALUES = { FILE = "file", PATH = "file", ["FILE|DIR/"] = "file", DIR = "folder" }

---@param flag cli.Flag
---@return "file"|"folder"|nil
function shells.path_kind(flag)
  return PATH_VALUES[flag.value]
end

---@param flag cli.Flag
---@return string[]
function shells.spellings(flag)
  return { "--" .. flag.name, flag.short and "-" .. flag.short }
end

---The spellings of the flags after which the next word is no operand.
---@param separator string
---@return string
function shells.flags_with_values(separator)
  local spellings = {}
  for _, flag in ipairs(flags.ALL) do
    spellings[#spellings + 1] = flag.value and table.concat(shells.spellings(flag), separator)
  end
  return table.concat(spellings, separator)
end

---@param script string With `@NAME@` where each part goes.
---@param parts table<string, string>
---@return string
function shells.fill(script, parts)
  return (script:gsub("@(%u+)@", parts))
end

return shells
