-- The text of --help, and the views of the commands and flags that the man page shares with it.

local commands = require "cli.commands"
local flags = require "cli.flags"

local help = { STATUS = "0 success, 1 findings or differences, 2 any other failure." }

---The default command, and then the named ones.
---@return cli.Command[]
function help.commands()
  return { commands.DEFAULT, table.unpack(commands.ALL) }
end

---@param command cli.Command
---@return cli.Flag[]
function help.flags_of(command)
  local names, heeded = (" help %s "):format(table.concat(command.flags, " ")), {}
  for _, flag in ipairs(flags.ALL) do
    heeded[#heeded + 1] = names:find(" " .. flag.name .. " ", 1, true) and flag or nil
  end
  return heeded
end

---@param flag cli.Flag
---@return string spelling Such as `-e, --evaluate CODE`.
function help.spelling(flag)
  local short = flag.short and ("-%s, "):format(flag.short) or ""
  return ("%s--%s%s"):format(short, flag.name, flag.value and " " .. flag.value or "")
end

---@param command cli.Command
---@param arguments string
---@return string
function help.call(command, arguments)
  local name = command ~= commands.DEFAULT and " " .. command.name or ""
  return "gitops-lua" .. name .. (arguments ~= "" and " " .. arguments or "")
end

---@param rows { [1]: string, [2]: string }[]
---@return string
local function columns(rows)
  local width, lines = 0, {}
  for _, row in ipairs(rows) do
    width = math.max(width, #row[1])
  end
  for position, row in ipairs(rows) do
    lines[position] = ("  %s%s  %s\n"):format(row[1], (" "):rep(width - #row[1]), row[2])
  end
  return table.concat(lines)
end

---@param chosen cli.Command? Without one, the help is for them all.
---@return string
function help.text(chosen)
  local forms, spellings = {}, {}
  for _, command in ipairs(chosen and { chosen } or help.commands()) do
    for _, form in ipairs(command.forms) do
      forms[#forms + 1] = { help.call(command, form[1]), form[2] }
    end
  end
  for position, flag in ipairs(chosen and help.flags_of(chosen) or flags.ALL) do
    spellings[position] = { help.spelling(flag), flag.help }
  end
  return ("Usage:\n%s\nFlags%s:\n%s\nExit status: %s\n"):format(
    columns(forms),
    chosen and "" or " (`gitops-lua COMMAND --help` shows those of one command)",
    columns(spellings),
    help.STATUS
  )
end

return help
