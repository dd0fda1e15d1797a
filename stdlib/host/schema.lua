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

---@class schema.Options
---@field dialect? "json"|"custom"|"built-in" JSON Schema by default; see core/schema/check.h.
---@field document? Tree Where a `$ref` with a `#` leads, if not to the schema itself.
---@field refinements? table<string, Tree[]> By `$ref`: more schemas that apply there.
---@field conceal? boolean Messages quote no value from outside `metadata`.

---@class schema.Origin: Position
---@field excerpt string? The line of source, if it is short.
---@field value_from schema.Origin? In a template's output: where the printed value was written.

---@class schema.Finding
---@field rule string
---@field path string "" for the value itself.
---@field message string Names neither the path nor the origin.
---@field origin schema.Origin?

---@class schema.Checker

---Prepares a schema for many values. The schema must not change afterwards.
---@param value_schema Tree|boolean
---@param options? schema.Options
---@return schema.Checker
function schema.checker(value_schema, options) end

---Raises only for a fault in the schema.
---@param value Value
---@param value_schema Tree|boolean|schema.Checker
---@param options? schema.Options
---@return schema.Finding[] findings
---@return any[] visits For each in turn: its label, value and path, and whether it is partial.
function schema.check(value, value_schema, options) end

---Each is nil unless it is a string that is not empty.
---@param doc any
---@return string? api_version
---@return string? kind
---@return string? name
---@return string? namespace
function schema.identity(doc) end

---Where the path leads nowhere, it is that of the last node on the way.
---@param root Tree
---@param path string
---@return schema.Origin?
function schema.origin(root, path) end

---What is wrong with a string; nil if nothing is.
---@param format string One of core/schema/formats.c.
---@param text string
---@return string?
function schema.format_problem(format, text) end

---@param quantity string|number
---@return number?
function schema.quantity(quantity) end

return schema
