---@meta host.interrupt
local interrupt = {}

---From now on, Ctrl-C stops `run` or a wait for input, and not the process.
function interrupt.catch() end

---As xpcall, for one result. Calls do not nest.
---@param body function
---@param handler function
---@return boolean succeeded
---@return any outcome
---@return boolean was_interrupted
function interrupt.run(body, handler) end

return interrupt
