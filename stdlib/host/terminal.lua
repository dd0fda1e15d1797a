---@meta host.terminal
local terminal = {}

---Takes the text before the cursor. Returns how many characters to erase there, what to insert, and
---perhaps lines to show.
---@alias terminal.Completer fun(typed: string): integer, string, string?

---Starts the line editor, which `edit` and `remember` need.
function terminal.open() end

---@param prompt string
---@param complete terminal.Completer
---@return string? line With its line break; nil at the end of the input, and after Ctrl-C.
---@return boolean is_cancelled By Ctrl-C.
function terminal.edit(prompt, complete) end

---A line of standard input, without the editor.
---@return string? line With its line break, if it has one.
function terminal.read() end

---Adds to what the arrow keys recall.
---@param entry string
function terminal.remember(entry) end

---Whether standard input is a terminal.
---@return boolean
function terminal.is_input() end

---Makes the process's terminal its standard input.
---@return boolean has_one
function terminal.become_input() end

---@return integer rows
---@return integer columns
function terminal.size() end

return terminal
