---@meta host.helm
-- Values here are maps from `host.template.import`. core/helm/ has the rules.
local helm = {}

---Reads a gzipped tar archive.
---@param bytes string
---@param where Where
---@param file_limit integer
---@param total_limit integer
---@return table<string, string> files By name, in the archive's order.
---@return integer left What remains of the total.
function helm.unpack(bytes, where, file_limit, total_limit) end

---@param values Tree
---@param defaults Tree Copied.
---@param subcharts Tree Has their names as keys.
---@param keeps_nulls? boolean
function helm.add_defaults(values, defaults, subcharts, keeps_nulls) end

---A copy that shares with `values` all that these defaults, subcharts and the globals leave alone.
---@param values Tree
---@param defaults Tree
---@param subcharts Tree Has their names as keys.
---@return Tree
function helm.copy_for_defaults(values, defaults, subcharts) end

---Adds what `values` lacks, without copying it.
---@param values Tree
---@param more Tree
function helm.fill(values, more) end

---@param values Tree
---@param parent Tree
function helm.inherit_globals(values, parent) end

---Warns of each supplied value whose type is not that of its default.
---@param supplied Tree
---@param defaults Tree
---@param prefix string
function helm.check_types(supplied, defaults, prefix) end

---A chart's .Files. Each content has its file as its origin.
---@param files helm.File[]
---@return Tree
function helm.files(files) end

---Go's nil map[string]string.
---@return Tree
function helm.nil_string_map() end

---@param output host.TemplateOutput
---@return Tree documents With null for one that has only comments.
---@return Value? trimmed_last The last, if it reads otherwise at the end of Helm's whole output.
function helm.manifests(output) end

---Whether two outputs have the same text and origins.
---@param a host.TemplateOutput
---@param b host.TemplateOutput
---@return boolean
function helm.is_alike(a, b) end

---Checks the fields that Helm reads of one of the documents that `manifests` gave.
---@param docs Tree
---@param position integer
---@return string kind
---@return string? hooks Its annotation helm.sh/hook.
function helm.head(docs, position) end

return helm
