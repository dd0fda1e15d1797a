---@meta host.history_file
local history = {}

---@return string[]? entries Oldest first. Nil if there is to be no file, or it holds something else.
function history.load() end

---Replaces the file with the latest 1,000 of these, or warns.
---@param entries string[]
function history.save(entries) end

return history
