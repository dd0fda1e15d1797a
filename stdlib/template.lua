-- Go templates, with Sprig and the functions of Helm and Argo CD. Each function returns a new
-- value and leaves its data as it was.

local check = require "runtime.check"
local host = require "host.template"

local template = {}

---@alias template.Dialect
---| "default" # Integers stay integers, and a missing key is an error.
---| "helm" # As a chart: numbers are floats, and a missing key prints nothing.
---| "argo" # As an ApplicationSet with goTemplate: a missing key prints `<no value>`.

---@class template.Options
---@field dialect? template.Dialect
---@field missingkey? "error"|"zero"|"invalid"|"default" As in Go. The dialect sets the default.
---@field delims? [string, string] Instead of `{{` and `}}`.
---@field funcs? table<string, function> They get copies, and `null` for nil.

---@class template.RenderOptions: template.Options
---@field name? string What messages call the template, such as the file it was read from.

---@class template.ExpandOptions: template.Options
---@field skip? string[] Paths to what stays as it is, such as another tool's templates.
---@field typed? boolean A string that is one action becomes its value: a number, a list, a map.

---@param own check.Rules
---@return check.Rules
local function with_shared_rules(own)
  own.dialect = { "default", "helm", "argo" }
  own.missingkey = { "error", "zero", "invalid", "default" }
  own.delims = "list"
  own.funcs = "map"
  return own
end

local RENDER_RULES = with_shared_rules { name = "string" }
local EXPAND_RULES = with_shared_rules { skip = "list", typed = "boolean" }

---The options as the host reads them: in a plain table, even if they came as a tree.
---@param caller string
---@param options table?
---@param rules check.Rules
---@return table?
local function checked(caller, options, rules)
  if options == nil then
    return nil
  end
  local plain = {}
  for name, value in pairs(check.options(caller, options, rules)) do
    plain[name] = value
  end
  return plain
end

---Renders a text.
---
---    template.render("{{ .name | upper }}", { name = "web" })  --> "WEB"
---@param text string
---@param data? Value
---@param options? template.RenderOptions
---@return string
function template.render(text, data, options)
  check.argument("template.render", "the template", text, "string")
  return host.render(text, data, checked("template.render", options, RENDER_RULES))
end

---In a list of documents, a path that starts with a key is meant for each of them.
---@param paths string[]
---@return string[]
local function for_each_item(paths)
  local prefixed = {}
  for position, path in ipairs(paths) do
    check.argument("template.expand", "a path in skip", path, "string")
    local prefix = path:find "^%[[\"']" and "[*]" or path:find "^[^[]" and "[*]." or ""
    prefixed[position] = prefix .. path
  end
  return prefixed
end

---Renders every string and key of a tree. All else keeps its comments, style and origin.
---
---    emit(template.expand(yaml.load "app.yaml", { name = "web", replicas = 3 }, { typed = true }))
---@param tree Value
---@param data? Value
---@param options? template.ExpandOptions
---@return any
function template.expand(tree, data, options)
  options = checked("template.expand", options, EXPAND_RULES)
  if options and options.skip and check.is(tree, "list") then
    options.skip = for_each_item(options.skip)
  end
  return host.expand(tree, data, options)
end

return template
