---@meta
-- The files in this folder describe the modules that lua/ provides. They are not built in.

---A map or a list that remembers its order, comments and origin. It indexes, assigns and iterates
---like a table, and a plain table is accepted wherever one is.
---@alias Tree table<any, any>

---Anything that YAML can hold. The userdata is `null`.
---@alias Value Tree|string|number|boolean|userdata

---A place in a file. Lines and columns count from 1.
---@class Position
---@field file string
---@field line integer
---@field column? integer
---@field value_from? Position In a chart's output: where the value that was printed here is written.

---The data that a message is about: a tree, a tree and a path in it, or a position.
---@alias Where Tree|[Tree, string]|Position
