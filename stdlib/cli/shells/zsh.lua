-- The completion for zsh.

local commands = require "cli.commands"
local help = require "cli.help"
local shells = require "cli.shells"

local SCRIPT = [=[
#compdef gitops-lua
# zsh completion for gitops-lua, written by: gitops-lua completion zsh

_gitops-lua_first() {
  local -a names=(
@NAMES@
  )
  _describe -t commands command names
  _files -g '*.lua(-.)'
}

_gitops-lua() {
  local command at
  for ((at = 2; at < CURRENT; at++)); do
    case $words[at] in
      -e | --evaluate | --evaluate=*) command=run && break ;;
      @VALUED@) ((at++)) ;;
      -*) ;;
      *) command=$words[at] && break ;;
    esac
  done
  local operands='*:path:_files'
  [[ $command ]] || operands='*: :_gitops-lua_first'
  case $command in
@COMMANDS@
  esac
}

# It is loaded from fpath, or read with source.
if [[ $funcstack[1] == _gitops-lua ]]; then
  _gitops-lua "$@"
else
  compdef _gitops-lua gitops-lua
fi
]=]

local PATH_ACTIONS = { file = "_files", folder = "_files -/" }

---@param text string
---@return string
local function quote(text)
  return "'" .. text:gsub("'", [['\'']]) .. "'"
end

---@param text string
---@return string text As a part of a specification of `_arguments`.
local function escape(text)
  return (text:gsub("[][\\:]", "\\%0"))
end

---@param flag cli.Flag
---@param spelling string
---@return string
local function specification(flag, spelling)
  local action = flag.choices and ("(%s)"):format(table.concat(flag.choices, " "))
    or PATH_ACTIONS[shells.path_kind(flag)]
  return quote(table.concat {
    flag.repeats and "*" or "",
    spelling,
    flag.value and #spelling > 2 and "=" or "",
    ("[%s]"):format(escape(flag.help)),
    flag.value and (":%s:%s"):format(escape(flag.value), action or " ") or "",
  })
end

---@param pattern string
---@param command cli.Command
---@return string
local function command_case(pattern, command)
  local words = { "_arguments -S" }
  for _, flag in ipairs(help.flags_of(command)) do
    for _, spelling in ipairs(shells.spellings(flag)) do
      words[#words + 1] = specification(flag, spelling)
    end
  end
  words[#words + 1] = command.words
      and ("': :' ':word:(%s)'"):format(table.concat(command.words, " "))
    or "$operands"
  return ("    %s)\n      %s\n      ;;"):format(pattern, table.concat(words, " \\\n        "))
end

---@return string
return function()
  local names, cases = {}, {}
  for position, command in ipairs(commands.ALL) do
    names[position] = "    " .. quote(command.name .. ":" .. command.forms[1][2])
    cases[position] = command_case(command.name, command)
  end
  table.insert(cases, command_case("*", commands.DEFAULT))
  return shells.fill(SCRIPT, {
    NAMES = table.concat(names, "\n"),
    VALUED = shells.flags_with_values " | ",
    COMMANDS = table.concat(cases, "\n"),
  })
end
