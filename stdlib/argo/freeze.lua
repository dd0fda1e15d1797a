-- Turns the generators that are written in Lua into lists, which stock Argo CD can run.

local Run = require "argo.run"
local check = require "runtime.check"
local generators = require "argo.generators"
local host = require "host.argo"
local report = require "runtime.report"
local syntax = require "host.syntax"
local tree = require "host.tree"
local types = require "argo.types"

---@class freeze.State
---@field run argo.Run
---@field keeps_input boolean Whether elements keep a plugin's `generator.input`.

---@param entry Tree
---@return boolean
local function needs_lua(entry)
  for _, kind in ipairs(generators.kinds_in(entry)) do
    if generators.NEED_LUA[kind] then
      return true
    end
    for _, child in ipairs(entry[kind].generators or {}) do
      if needs_lua(child) then
        return true
      end
    end
  end
  return false
end

---@param text string
---@return string[] actions From `{{` to its `}}`, or to the end. A string in one may hold another.
local function actions_in(text)
  local actions, depth, first = {}, 0, 1
  for offset, brace in text:gmatch "()([{}])%2" do
    local position = offset --[[@as integer]]
    if brace == "{" then
      first, depth = depth == 0 and position or first, depth + 1
    elseif depth > 0 then
      depth = depth - 1
      actions[#actions + 1] = depth == 0 and text:sub(first, position + 1) or nil
    end
  end
  actions[#actions + 1] = depth > 0 and text:sub(first) or nil
  return actions
end

---Whether a template or a selector could see `generator`: by its name, or through a bare `.` or `$`.
---@param set Tree
---@return boolean
local function may_read_input(set)
  local text = syntax.write_json(set.spec)
  for _, action in ipairs(actions_in(text)) do
    if action:find "generator" or action:find "[^%w_)][.$][^%w_.]" then
      return true
    end
  end
  return text:find '"generator[."]' ~= nil
end

---Without goTemplate, `elements` takes only strings, and gives `values` a meaning.
---@param element Tree
---@return boolean
local function fits_fasttemplate(element)
  for key, value in pairs(element) do
    if key == "values" or type(value) ~= "string" then
      return false
    end
  end
  return true
end

---@param state freeze.State
---@param kind string
---@param spec Tree
---@return Tree list The block of a list generator.
local function as_list(state, kind, spec)
  local elements, fits = tree.list(), true
  for params in generators.generate(state.run, kind, spec) do
    elements[#elements + 1] = types.untyped(params)
    local element = elements[#elements]
    local has_input = check.is(element.generator, "map") and element.generator.input
    -- Argo CD would not render an element that is left empty.
    local has_other_keys = #report.keys(element) > 1
    if has_input and has_other_keys and not state.keeps_input then
      element.generator = nil
    end
    fits = fits and (state.run.is_go or fits_fasttemplate(element))
  end
  local list = host.located({}, spec)
  list.elements = fits and elements or tree.list()
  list.elementsYaml = not fits and syntax.write { elements } or nil
  return list
end

---Whether rendering, which a matrix does to its second child, could change it.
---@param child Tree
---@return boolean
local function is_affected_by_rendering(child)
  return syntax.write_json(child):find("{{", 1, true) ~= nil
    or not tree.equal(child, host.as_rendered(child))
end

local freeze_entry

---Freezes only the children that need it, so that the others stay live. Returns false if a matrix
---must be frozen whole.
---@param state freeze.State
---@param kind string
---@param block Tree As the user wrote it. Edited in place.
---@param spec Tree The same, decoded.
---@return boolean
local function freeze_children(state, kind, block, spec)
  for position, child in ipairs(spec.generators) do
    local written = block.generators[position]
    local is_rendered = kind == "matrix" and position == 2
    if needs_lua(child) then
      if is_rendered and syntax.write_json(child):find("{{", 1, true) then
        return false
      end
      freeze_entry(state, written, child)
      if is_rendered and is_affected_by_rendering(written) then
        return false
      end
    end
  end
  return true
end

---@param state freeze.State
---@param written Tree As the user wrote it. Edited in place.
---@param entry Tree The same, decoded.
function freeze_entry(state, written, entry)
  local kind = generators.only_kind_in(entry)
  if generators.NEED_LUA[kind] or not freeze_children(state, kind, written[kind], entry[kind]) then
    local list = as_list(state, kind, entry[kind])
    list.template = written[kind].template
    written[kind] = nil
    written.list = list
  end
end

---An ApplicationSet that gives the same Applications, with lists in place of Lua generators.
---
---    emit(argo.freeze(yaml.load "appset.yaml"))
---@param appset Tree
---@param options? { clusters: Tree[]? } As for `argo.expand`.
---@return Tree
return function(appset, options)
  options = check.options("argo.freeze", options, { clusters = "list" })
  local run = Run.new("argo.freeze", appset, options.clusters)
  local state = { run = run, keeps_input = may_read_input(run.set) }
  local frozen = tree.copy(appset)
  for position, entry in ipairs(run.spec.generators) do
    if needs_lua(entry) then
      freeze_entry(state, frozen.spec.generators[position], entry)
    end
  end
  return frozen
end
