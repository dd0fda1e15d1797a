---@meta host.workers
local workers = {}

---The cores that this process may use.
---@return integer
function workers.cores() end

---Forks, so it returns twice. The worker dies with its parent.
---@return integer id Of the worker; 0 in the worker itself.
---@return integer channel To the other side.
function workers.start() end

---@param channel integer
---@param message string
function workers.send(channel, message) end

---@param channel integer
---@return string? message Nil if the other side is gone.
function workers.receive(channel) end

---@param value any Booleans, numbers, strings, and tables of those. A tree comes back plain.
---@return string bytes
function workers.pack(value) end

---@param bytes string
---@param position integer Where the bytes of a value start.
---@return any value
---@return integer next
function workers.unpack(bytes, position) end

---@param channels integer[]
---@return integer position Of one on which `receive` has something to tell.
function workers.wait(channels) end

---Ends a worker, if it still runs.
---@param id integer
---@param channel integer
---@return string cause Of its end.
function workers.stop(id, channel) end

---Ends the worker that calls it.
---@param status integer
function workers.leave(status) end

return workers
