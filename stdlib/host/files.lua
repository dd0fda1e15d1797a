---@meta host.files
-- Paths start at the working folder. Once sealed, each function raises for one that is not granted.
-- diff.overlay stands in for those that read, and must answer as they do; t/cli/diff-base.t holds
-- the two equal. So look a function up at each call, and keep none in a local.
local files = {}

---@param path string
---@param access "read"|"write"
function files.grant(path, access) end

function files.seal() end

---@param path string Need not exist.
---@param access? "read"|"write"
---@return string real
function files.resolve(path, access) end

---@param path string
---@return string? content
---@return string? cause
---@return string? real The path that it was read at.
function files.read(path) end

---@return string? content
---@return string? cause
function files.read_input() end

---@param path string
---@return "file"|"folder"|nil kind
---@return boolean? is_regular A file that is no device or pipe.
function files.kind(path) end

---@param folder string
---@return string[]? names
---@return string? cause
function files.list(folder) end

---@param folder string
---@param name string
---@return string? target Nil unless it is a symbolic link.
function files.link(folder, name) end

return files
