---@meta host.secret
local secret = {}

---Redacts this text from all that is written to standard error from now on.
---@param text string
function secret.add(text) end

---All that were added, for another process to add.
---@return string[]
function secret.list() end

---For messages that leave the process by another way.
---@param text string
---@return string
function secret.redact(text) end

---The paths of the strings that hold a secret.
---@param root Tree
---@return string[]
function secret.find_strings(root) end

---Whether this is the `data` or `stringData` that was taken from a Secret, and not a copy of it.
---@param value any
---@return boolean
function secret.is_data(value) end

---@param watcher fun(value: string) Gets each string that the user's own Lua reads from such a map.
function secret.watch(watcher) end

return secret
