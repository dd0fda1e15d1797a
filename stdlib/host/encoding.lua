---@meta host.encoding
local encoding = {}

---Converts UTF-8 to UTF-16LE or UTF-16BE, or back. Nil if the bytes are not valid in `from`.
---@param bytes string
---@param from string
---@param to string
---@return string?
function encoding.convert(bytes, from, to) end

---@param bytes string
---@return string
function encoding.base64(bytes) end

---@param text string
---@return string? bytes Nil if it is not base64.
function encoding.decode_base64(text) end

---@param bytes string
---@return string hexadecimal
function encoding.sha256(bytes) end

---@param text string
---@param pattern string Of `*`, `?` and `[a-z]`.
---@return boolean
function encoding.matches_glob(text, pattern) end

return encoding
