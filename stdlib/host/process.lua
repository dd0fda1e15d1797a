---@meta host.process
local process = {}

---@param bytes integer
function process.limit_memory(bytes) end

---Sets how much memory may grow between collections while less than that is alive.
---@param bytes integer
function process.allow_garbage(bytes) end

---@param seconds number 0 stops the timer.
function process.limit_time(seconds) end

---Differs in a worker.
---@return integer
function process.id() end

---Not sandboxed: recipes go through `sandbox.environment`.
---@param name string
---@return string?
function process.environment(name) end

---Not sandboxed either.
---@return string[]
function process.environment_names() end

---@alias host.Printable string|string[]|host.HeldText

---Writes to standard output at once.
---@param text host.Printable
function process.write(text) end

---Whether standard output is a terminal.
---@return boolean
function process.output_goes_to_terminal() end

---Whether standard error is a terminal.
---@return boolean
function process.errors_go_to_terminal() end

return process
