---@meta host.programs
local programs = {}

---Allows a program. Only before the sandbox is sealed.
---@param name string
function programs.grant(name) end

---Runs a program from PATH, with no shell, no input and no terminal.
---@param arguments string[] The first is its name.
---@param environment? table<string, string|false> Variables to set, or to leave out.
---@return string? output Nil unless it succeeded.
---@return string errors
function programs.run(arguments, environment) end

return programs
