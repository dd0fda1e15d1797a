-- gitops-lua man: prints the man page.

local commands = require "cli.commands"
local flags = require "cli.flags"
local help = require "cli.help"
local process = require "host.process"

local PAGE = [[
.TH GITOPS-LUA 1 "" "gitops-lua %s" "User Commands"
.SH NAME
gitops-lua \- generate, patch, validate and emit Kubernetes and Argo CD manifests
.SH SYNOPSIS
.B gitops\-lua
.RI [ COMMAND "] [" FLAG "...] [" PATH ...]
.SH DESCRIPTION
.B gitops\-lua
runs Lua recipes over YAML trees, and renders ApplicationSets, Helm charts and
kustomizations with no cluster.
What a recipe leaves alone comes back byte for byte.
A run that fails prints no manifests and changes no file.
.PP
A recipe reads only below its Git checkout, and has no network, programs or
environment unless a flag allows them.
.SH COMMANDS
%s.SH OPTIONS
Flags go before or after the paths, and
.B \-\-
ends them.
.B gitops\-lua COMMAND \-\-help
lists those that one command heeds.
%s.SH EXIT STATUS
%s
.SH FILES
These are below the prefix of the installation, such as
.IR /usr .
.TP
.I share/gitops\-lua/docs
The manual.
.TP
.I share/gitops\-lua/recipes
Examples, and the plugins for Argo CD and Helm.
.TP
.I share/gitops\-lua/definitions
The API, for lua\-language\-server.
]]

---@param text string
---@return string
local function escape(text)
  return (text:gsub("\\", "\\e"):gsub("%-", "\\-"):gsub("`(.-)`", "\\fB%1\\fR"))
end

---@param term string
---@param description string
---@return string
local function item(term, description)
  return (".TP\n\\fB%s\\fR\n\\&%s\n"):format(escape(term), escape(description))
end

---@return integer status
return function()
  local forms, options = {}, {}
  for _, command in ipairs(help.commands()) do
    for _, form in ipairs(command.forms) do
      forms[#forms + 1] = item(help.call(command, form[1]), form[2])
    end
  end
  for position, flag in ipairs(flags.ALL) do
    options[position] =
      item(help.spelling(flag), flag.help .. (flag.repeats and "; may be repeated" or ""))
  end
  process.write(
    PAGE:format(commands.VERSION, table.concat(forms), table.concat(options), help.STATUS)
  )
  return 0
end
