-- The completion for fish.

local commands = require "cli.commands"
local flags = require "cli.flags"
local help = require "cli.help"
local shells = require "cli.shells"

local SCRIPT = [[
# fish completion for gitops-lua, written by: gitops-lua completion fish

# Prints the command: `run` after a recipe or -e, and `none` before the first operand.
function __gitops_lua_command
    set -l words (commandline -opc)[2..]
    while set -q words[1]
        if contains -- $words[1] @NAMES@
            echo $words[1]
            return
        else if string match -qr -- '^([^-]|-e$|--evaluate)' $words[1]
            echo run
            return
        else if contains -- $words[1] @VALUED@
            set -e words[1]
        end
        set words $words[2..]
    end
    echo none
end

function __gitops_lua_in
    contains -- (__gitops_lua_command) $argv
end

@COMPLETIONS@
]]

local PATH_OPTIONS = { file = "-r -F", folder = "-x -a '(__fish_complete_directories)'" }

---@param text string
---@return string
local function quote(text)
  return "'" .. text:gsub("['\\]", "\\%0") .. "'"
end

---@param names string The commands after which it holds.
---@param options string
---@return string
local function completion(names, options)
  return ("complete -c gitops-lua -n '__gitops_lua_in %s' %s"):format(names, options)
end

---@param flag cli.Flag
---@return string
local function options_of(flag)
  local options = { "-l " .. flag.name, flag.short and "-s " .. flag.short }
  options[#options + 1] = flag.choices and "-x -a " .. quote(table.concat(flag.choices, " "))
    or PATH_OPTIONS[shells.path_kind(flag)]
    or flag.value and "-x"
  return table.concat(options, " ") .. " -d " .. quote(flag.help)
end

---@return table<cli.Flag, string> names Of the commands that heed each flag.
local function commands_by_flag()
  local names = {}
  for _, command in ipairs(help.commands()) do
    local name = command == commands.DEFAULT and "none run" or command.name
    for _, flag in ipairs(help.flags_of(command)) do
      names[flag] = names[flag] and names[flag] .. " " .. name or name
    end
  end
  return names
end

---@return string
return function()
  local names, lines, heeding = {}, {}, commands_by_flag()
  for position, command in ipairs(commands.ALL) do
    names[position] = command.name
    lines[#lines + 1] =
      completion("none", ("-a %s -d %s"):format(command.name, quote(command.forms[1][2])))
    lines[#lines + 1] = command.words
      and completion(command.name, "-f -a " .. quote(table.concat(command.words, " ")))
  end
  for _, flag in ipairs(flags.ALL) do
    lines[#lines + 1] = heeding[flag] and completion(heeding[flag], options_of(flag))
  end
  return shells.fill(SCRIPT, {
    NAMES = table.concat(names, " "),
    VALUED = shells.flags_with_values " ",
    COMPLETIONS = table.concat(lines, "\n"),
  })
end
