---@meta host.cache
-- An entry is a path within the cache, such as "git/COMMIT".
local cache = {}

---Lets the run read an entry, which need not exist.
---@param entry string
---@return string path
function cache.admit(entry) end

---Call once before `begin`. Removes what interrupted runs have left.
function cache.open() end

---Makes an empty folder to download into.
---@return string entry
function cache.begin() end

---Does nothing if another process has got there first.
---@param from string
---@param to string
function cache.move(from, to) end

---@param entry string
function cache.discard(entry) end

return cache
