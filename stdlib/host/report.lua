---@meta host.report
local report = {}

---Adds the place of the data, and the line of the recipe.
---@param where Where?
---@param message string
---@return string
function report.format(where, message) end

---@param where Where?
---@param message string
function report.warn(where, message) end

---Writes to standard error.
---@param text string
function report.write(text) end

---"file:line" of the data, or else of the running recipe; "" if unknown.
---@param where? Where
---@return string
function report.place(where) end

---"; did you mean ...?", or "".
---@param word string
---@param candidates string[]
---@return string
function report.hint(word, candidates) end

return report
