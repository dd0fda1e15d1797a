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

---The same, unless the message has been given at another place.
---@param where Where?
---@param message string
function report.warn_first(where, message) end

---Writes to standard error.
---@param text string
---@param key? string Of the texts with one key, only the first is written. Each warning has one.
function report.write(text, key) end

---From now on messages are kept instead of written. Returns those kept since the last call.
---@return { text: string, key: string? }[]
function report.hold() end

---@param drops boolean Whether warnings are dropped from now on.
---@return boolean dropped Whether they were until now.
function report.drop_warnings(drops) end

---"file:line" of the data, or else of the running recipe; "" if unknown.
---@param where? Where
---@return string
function report.place(where) end

---"; did you mean ...?", or "".
---@param word string
---@param candidates string[]
---@return string
function report.hint(word, candidates) end

---Says that a user's Lua may run from now on, so that messages and origins name its line.
function report.expect_recipe() end

return report
