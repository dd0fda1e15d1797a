---@meta host.encoding
local encoding = {}

---@param bytes string
---@param name string UTF-16LE or UTF-16BE.
---@return string? text Nil if the bytes are not valid.
function encoding.from_utf16(bytes, name) end

---@param text string
---@param name string UTF-16LE or UTF-16BE.
---@return string? bytes Nil if the text is not UTF-8.
function encoding.to_utf16(text, name) end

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
