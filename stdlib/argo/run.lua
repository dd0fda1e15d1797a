-- One expansion of an ApplicationSet: its template mode, and where its parameters came from.

local check = require "runtime.check"
local elements = require "argo.elements"
local host = require "host.argo"
local lists = require "runtime.lists"
local report = require "runtime.report"
local syntax = require "host.syntax"
local template = require "host.template"
local tree = require "host.tree"
local types = require "argo.types"

---@class argo.Run
---@field set Tree The ApplicationSet, decoded.
---@field metadata Tree Its own.
---@field spec Tree Its own.
---@field is_go boolean Its templates are Go's, not fasttemplate's.
---@field options host.TemplateOptions
---@field cluster_secrets Tree[]? In place of those of --cluster-secrets.
---@field parents table<Tree, Tree[]> The parameter maps that one was combined from.
---@field cache table<string, any> For generators, which a matrix calls many times.
---@field scratch Tree Holds a scalar for a moment, with its origin.
local Run = {}
Run.__index = Run

local MISSING_KEY_OPTIONS = {
  ["missingkey=default"] = "invalid",
  ["missingkey=error"] = "error",
  ["missingkey=invalid"] = "invalid",
  ["missingkey=zero"] = "zero",
}
local LONGEST_ELEMENT_SHOWN = 160

---@param options Tree
---@return string?
local function missing_key_of(options)
  local choice
  for position, option in ipairs(options) do
    choice = MISSING_KEY_OPTIONS[option]
    if not choice then
      local hint = report.choices(option, report.keys(MISSING_KEY_OPTIONS))
      report.fail(
        { options, ("[%d]"):format(position) },
        "goTemplateOptions cannot hold '%s'%s",
        option,
        hint
      )
    end
  end
  return choice
end

---@param caller string
---@param appset Tree
---@param cluster_secrets Tree[]?
---@return argo.Run
function Run.new(caller, appset, cluster_secrets)
  check.argument(caller, "the ApplicationSet", appset, "map")
  if appset.kind ~= nil and appset.kind ~= "ApplicationSet" then
    report.fail(appset, "%s takes an ApplicationSet, but this is of kind %s", caller, appset.kind)
  elseif not check.is(appset.spec, "map") or not check.is(appset.spec.generators, "table") then
    report.fail({ appset, "spec" }, "an ApplicationSet needs a list in spec.generators")
  end
  local set = types.decode("ApplicationSet", appset)
  local namespace = set.metadata.namespace
  set.metadata.namespace = type(namespace) == "string" and namespace ~= "" and namespace or nil
  local is_go = set.spec.goTemplate == true
  local missing_key = is_go and missing_key_of(set.spec.goTemplateOptions) or nil
  return setmetatable({
    set = set,
    metadata = set.metadata,
    spec = set.spec,
    is_go = is_go,
    options = { dialect = "argo", missingkey = missing_key, imported = true },
    cluster_secrets = cluster_secrets,
    parents = setmetatable({}, { __mode = "k" }),
    cache = {},
    scratch = tree.copy {},
  }, Run)
end

---The data for `render`. What one template `set`s in it, the next one sees.
---@param params Tree
---@return Tree
function Run:import(params)
  return self.is_go and template.import(params, "argo") or params
end

---A copy with every string and key rendered.
---@param value Tree
---@param data Tree From `import`.
---@param options? host.TemplateOptions In place of the set's.
---@return Tree
function Run:render(value, data, options)
  if self.is_go then
    return template.expand(value, data, options or self.options)
  end
  return template.substitute(value, data)
end

---Renders `source[key]`, but not the key, into `target[key]`.
---@param target Tree
---@param source Tree
---@param key string
---@param data Tree
---@param options? host.TemplateOptions
function Run:render_entry(target, source, key, data, options)
  local holder = tree.copy {}
  host.carry(holder, "value", source, key)
  host.carry(target, key, self:render(holder, data, options), "value")
end

---The places of the generator elements that a parameter map was made of.
---@param params Tree
---@return string
function Run:place_of(params)
  local places = {}
  for _, parent in ipairs(self.parents[params] or {}) do
    local place = self:place_of(parent)
    -- A merge often meets one cluster in each of its generators.
    places[#places + 1] = place ~= places[#places] and place or nil
  end
  return #places > 0 and table.concat(places, " with ") or report.place(params)
end

---Nested maps are opened, so that a long one such as a Git generator's `path` shows in part.
---@param map Tree
---@param prefix string
---@param entries string[]
---@return string[] entries
local function list_entries(map, prefix, entries)
  for key, value in pairs(map) do
    if tree.kind(value) == "map" then
      list_entries(value, prefix .. key .. ".", entries)
    else
      entries[#entries + 1] = ("%s%s: %s"):format(prefix, key, syntax.write_json(value))
    end
  end
  return entries
end

---Shows the shortest entries, which are the likeliest to name the element. Each is shown whole,
---since part of a secret could not be redacted.
---@param params Tree
---@return string
function Run:describe(params)
  local entries = list_entries(params, "", {})
  local by_length = lists.copy(entries)
  table.sort(by_length, function(a, b)
    return #a < #b
  end)
  local fits, length = {}, 0
  for _, entry in ipairs(by_length) do
    length = length + #entry
    fits[entry] = length <= LONGEST_ELEMENT_SHOWN
  end
  local shown = {}
  for _, entry in ipairs(entries) do
    shown[#shown + 1] = fits[entry] and entry or nil
  end
  shown[#shown + 1] = #shown < #entries and "..." or nil
  return ("{%s} from %s"):format(table.concat(shown, ", "), self:place_of(params))
end

---Calls `body` for each parameter map. An error says which one it was.
---@param source Tree[]|argo.Elements
---@param body fun(params: Tree): any
---@param take? fun(result: any) Gets each result. Its errors may be about others, and stay as they are.
function Run:for_each(source, body, take)
  local current
  local function note()
    return "for the element " .. self:describe(current)
  end
  for params in elements.of(source) do
    current = params
    local result = report.with_note(note, body, params)
    if take then
      take(result)
    end
  end
end

return Run
