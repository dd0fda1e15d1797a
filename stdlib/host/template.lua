---@meta host.template
local template = {}

---Parsed files that can include each other. One set serves any number of renders.
---@class host.TemplateSet

---Rendered text that knows which template line, and which value, made each part of it.
---@class host.TemplateOutput

---Options are read raw, and are not checked for unknown names.
---@class host.TemplateOptions: template.ExpandOptions
---@field imported? boolean The data is from `import`, and keeps what `set` and `merge` do to it.

---A copy with every string and key rendered, in document order.
---@param value Value
---@param data Value?
---@param options? host.TemplateOptions
---@return any
function template.expand(value, data, options) end

---@param text string
---@param data Value?
---@param options? host.TemplateOptions
---@return string
function template.render(text, data, options) end

---Renders the string `map[key]`. Messages and origins give its lines in the file that holds it.
---@param map Tree
---@param key string
---@param data Value?
---@param options? host.TemplateOptions
---@return string text
---@return host.TemplateOutput output
function template.render_field(map, key, data, options) end

---The same as `expand` with Argo CD's fasttemplate. Only the string parameters count.
---@param value Value
---@param parameters Tree
---@return any
function template.substitute(value, parameters) end

---@param options? template.RenderOptions Without `funcs`.
---@return host.TemplateSet
function template.new_set(options) end

---Parses a file for `link`.
---@param text string
---@param file string As messages and origins know it.
---@param options? template.RenderOptions Those of the sets that it will be linked into.
---@return host.TemplateSet parsed
function template.parse(text, file, options) end

---Adds a file. What it defines replaces earlier definitions, unless it is empty.
---@param set host.TemplateSet
---@param name string As `include` and `run` know it.
---@param parsed host.TemplateSet
function template.link(set, name, parsed) end

---@param set host.TemplateSet
---@param name string A file or a definition.
---@param data Tree From `import`. It keeps what the template does to it.
---@return host.TemplateOutput
function template.run(set, name, data) end

---The documents in the text. Their origins, and the position of a syntax error, are lines of the
---template.
---@param output host.TemplateOutput
---@param name string Of the text, by which its values can be recognised later.
---@return Tree documents Shared with other calls, and so not to be changed.
function template.read_yaml(output, name) end

---A copy for templates to work on, with floats for integers as the dialect has them. Templates can
---make its maps shared or cyclic, so it must not reach a recipe.
---@param data Tree
---@param dialect template.Dialect
---@return Tree
function template.import(data, dialect) end

---Stores a tree in imported data without copying it, as a subchart's values are in its parent's.
---@param map Tree
---@param key string
---@param tree Tree
function template.share(map, key, tree) end

---@alias host.GoType
---| "plain"
---| "int64" # Every integer in the tree, which then stays one, as those of Helm's --set do.
---| "string_map" # map[string]string: `hasKey` refuses it, and `index` gives "" for a missing key.
---| "values" # The top chart's .Values.
---| "subchart_values" # A subchart's .Values, which its parent sees as a plain map.
---| "files" # .Files, from a map of paths to contents.
---| "capabilities" # From a map of KubeVersion, APIVersions and HelmVersion.
---| "kube_version" # From a map of Version, Major and Minor.
---| "version_set" # From a list of strings.
---| "build_info" # From a map of Version, GitCommit, GitTreeState and GoVersion.

---Gives a tree a Go type, and that type's methods. Copies, merges and `import` keep it.
---@param tree Tree Changed in place, unless it is a plain table.
---@param go_type host.GoType
---@return Tree
function template.retype(tree, go_type) end

---Fails unless `call` can call a function of this name.
---@param name string
function template.check_function(name) end

---Calls a function of the default dialect.
---@param name string
---@param ... Value?
---@return any
function template.call(name, ...) end

---Fixes the time, and makes random values and keys the same on every call, and so public. Only for
---results that are compared and never deployed.
---@param heeds_epoch? boolean SOURCE_DATE_EPOCH, if set, is the time in place of the start of 2000.
function template.fix(heeds_epoch) end

return template
