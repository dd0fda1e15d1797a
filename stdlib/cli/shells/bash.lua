-- The completion for bash. It needs nothing from the package bash-completion.

local commands = require "cli.commands"
local flags = require "cli.flags"
local help = require "cli.help"
local shells = require "cli.shells"

local SCRIPT = [=[
# bash completion for gitops-lua, written by: gitops-lua completion bash

_gitops_lua_offer() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$word")
}

_gitops_lua() {
  local word=$2 previous=${COMP_WORDS[COMP_CWORD - 1]} command='' flags words='' at
  COMPREPLY=()
  # bash breaks --flag=value and KEY=VALUE into three words each.
  if [[ ${COMP_WORDS[COMP_CWORD]} == = ]]; then
    word=''
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  case $previous in
@VALUES@
    @VALUED@) return ;;
  esac

  for ((at = 1; at < COMP_CWORD; at++)); do
    case ${COMP_WORDS[at - 1]} in @VALUED@ | = | :) continue ;; esac
    case ${COMP_WORDS[at]} in
      -e | --evaluate) command=run && break ;;
      -* | = | :) ;;
      *) command=${COMP_WORDS[at]} && break ;;
    esac
  done
  case $command in
@COMMANDS@
  esac

  if [[ $word == -* ]]; then
    _gitops_lua_offer -W "$flags"
  elif [[ $words ]]; then
    _gitops_lua_offer -W "$words"
  elif [[ $command ]]; then
    _gitops_lua_offer -f
  else
    _gitops_lua_offer -W '@NAMES@'
    _gitops_lua_offer -d
    _gitops_lua_offer -f -X '!*.lua'
  fi
}

complete -o filenames -F _gitops_lua gitops-lua
]=]

local PATH_OPTIONS = { file = "-f", folder = "-d" }

---@return string
local function value_cases()
  local cases = {}
  for _, flag in ipairs(flags.ALL) do
    local offer = flag.choices and ("-W '%s'"):format(table.concat(flag.choices, " "))
      or PATH_OPTIONS[shells.path_kind(flag)]
    local pattern = table.concat(shells.spellings(flag), " | ")
    cases[#cases + 1] = offer and ("    %s) _gitops_lua_offer %s; return ;;"):format(pattern, offer)
  end
  return table.concat(cases, "\n")
end

---@param pattern string
---@param command cli.Command
---@return string
local function command_case(pattern, command)
  local spellings = {}
  for position, flag in ipairs(help.flags_of(command)) do
    spellings[position] = "--" .. flag.name
  end
  local words = command.words and (" words='%s'"):format(table.concat(command.words, " ")) or ""
  return ("    %s) flags='%s'%s ;;"):format(pattern, table.concat(spellings, " "), words)
end

---@return string
return function()
  local names, cases = {}, {}
  for position, command in ipairs(commands.ALL) do
    names[position], cases[position] = command.name, command_case(command.name, command)
  end
  table.insert(cases, command_case("*", commands.DEFAULT))
  return shells.fill(SCRIPT, {
    VALUES = value_cases(),
    VALUED = shells.flags_with_values " | ",
    COMMANDS = table.concat(cases, "\n"),
    NAMES = table.concat(names, " "),
  })
end
