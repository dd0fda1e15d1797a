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

---Starts a program that answers requests, and ends with its input: when this process does.
---@param arguments string[]
---@param environment? table<string, string|false>
---@return integer channel
function programs.start(arguments, environment) end

---Writes a short request, which may be empty, and waits for some of the answer.
---@param channel integer
---@param request string
---@return string? answer Nil if the program has ended.
function programs.exchange(channel, request) end

return programs
