---@meta host.history
-- Where values came from, and what they replaced. Edits record that themselves; the functions here
-- that record are for what only Lua knows, and do nothing until `enable` is called.
local history = {}

---A value at one place on its way, or without `value`, a template line that passed it on.
---@class history.Link
---@field value any
---@field file string?
---@field line integer 0 if there is none.
---@field text string What is written there; empty for a recipe's line.
---@field inputs history.Link[] What it was made from.
---@field replaced history.Link[] The most recent first.
---@field is_cut boolean There is more than a trace may hold.
---@field key string? Of a removal from a map.
---@field rest string? From `skipped_lines`: what follows the line in its block.

function history.enable() end

---Gives a scalar that has passed through Lua the origin and history of the one that it stands for.
---@param holder Tree
---@param key Key
---@param where Where?
function history.locate(holder, key, where) end

---The same for a string that is the whole content of a file.
---@param holder Tree
---@param key Key
---@param path string
function history.locate_in_file(holder, key, path) end

---Notes that a scalar was copied here by what is written at `where`.
---@param holder Tree
---@param key Key
---@param where Where
function history.copied(holder, key, where) end

---Notes that an entry stays, and another does not take its place.
---@param holder Tree
---@param key Key
---@param loser Tree
---@param loser_key Key
function history.outrank(holder, key, loser, loser_key) end

---Notes that one map takes the place of another.
---@param new Tree
---@param old Tree
function history.supersede(new, old) end

---@param holder Tree
---@param key Key? Without it, the holder itself is meant.
---@return history.Link
function history.trace(holder, key) end

---For each entry that was removed, the latest first: a null that replaced it.
---@param holder Tree
---@return history.Link[]
function history.removals(holder) end

---The conditions that kept a template from writing a line into a value.
---@param opening string How the line starts, such as "replicas:".
---@param holder Tree
---@param key Key? Without it, the holder itself is meant.
---@return history.Link[]
function history.skips(opening, holder, key) end

---The conditions that kept a template from writing such a line anywhere, one for each line.
---@param opening string
---@param output host.TemplateOutput
---@return history.Link[] links The `key` of each is the template up to the end of that line.
function history.skipped_lines(opening, output) end

return history
