---@meta host.commit
-- A change without content removes a file, or a folder if that is empty.
local commit = {}

---Keeps changes on disk for `apply`, in a file that has no name.
---@param changes files.Change[]
function commit.spool(changes) end

---Makes these changes and then the spooled ones. Each file is replaced atomically.
---@param changes files.Change[]
function commit.apply(changes) end

return commit
