---@meta host.syntax
-- A stream is the list of a text's documents. It also remembers what lies between them.
local syntax = {}

---@param text string
---@param name string
---@param host? Where The string that holds the text, if a tree does.
---@param quiet? boolean Do not warn of repeated keys.
---@param as_kustomize? boolean Type plain scalars as kustomize does in resources.
---@param keeps_spelling? boolean With that: write them again as they are, though Kubernetes differs.
---@return Tree stream
function syntax.read_yaml(text, name, host, quiet, as_kustomize, keeps_spelling) end

---@param text string
---@param name string
---@param host? Where
---@return Tree stream
function syntax.read_json(text, name, host) end

---@param docs Value[]
---@param json? boolean
---@return string
function syntax.write(docs, json) end

---A text that only `process.write` can read.
---@class host.HeldText

---The same YAML, without the copy that a string would be.
---@param docs Value[]
---@return host.HeldText
function syntax.write_held(docs) end

---The new content of the text that `stream` came from, in the same syntax.
---@param docs Value[]
---@param stream Tree
---@return string
function syntax.rewrite(docs, stream) end

---@param value Value
---@param indent? string
---@param sort_keys? boolean
---@param escape_as_go? boolean Escape <, >, &, U+2028 and U+2029.
---@return string
function syntax.write_json(value, indent, sort_keys, escape_as_go) end

---The text in which this was a document, and its position among the others. Copies keep both.
---@param doc Value
---@return string? name
---@return integer? position
function syntax.home(doc) end

---The text that a stream was read from.
---@param stream Tree
---@return string
function syntax.text_of(stream) end

---Changes scalars as kustomize does in writing them and reading them again.
---@param doc Tree
---@param except? any A part to leave alone.
function syntax.reread(doc, except) end

return syntax
