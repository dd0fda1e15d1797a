---@meta host.schema
-- Schemas share their parts, and must not be edited or given to recipes.
local schema = {}

---An entry of k8s/schemas.yaml.
---@param name string
---@return Tree?
function schema.find(name) end

---@param base Tree?
---@param properties Tree
---@return Tree
function schema.with_properties(base, properties) end

---Whether it holds an empty table that could still be a list.
---@param doc Tree
---@return boolean
function schema.has_undecided(doc) end

---@param doc Tree
---@param doc_schema Tree?
function schema.settle(doc, doc_schema) end

return schema
