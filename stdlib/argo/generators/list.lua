-- The list generator.

local check = require "runtime.check"
local host = require "host.argo"
local report = require "runtime.report"
local syntax = require "host.syntax"

---@param params Tree
---@param name string
---@param holder Tree
---@param key string
local function carry_string(params, name, holder, key)
  if type(holder[key]) ~= "string" then
    report.fail(
      holder,
      "%s must be a string, not %s; quote it, or set goTemplate: true",
      name,
      check.describe(holder[key])
    )
  end
  host.carry(params, name, holder, key)
end

---@param element Tree
---@return Tree
local function as_strings(element)
  local params = host.located({}, element)
  for key, value in pairs(element) do
    if key ~= "values" then
      carry_string(params, key, element, key)
    elseif check.is(value, "map") then
      for name in pairs(value) do
        carry_string(params, "values." .. name, value, name)
      end
    else
      report.fail({ element, key }, "values must be a map, not %s", check.describe(value))
    end
  end
  return params
end

---@param elements Tree
---@param position integer
---@return Tree
local function element_at(elements, position)
  local element = elements[position]
  if not check.is(element, "map") then
    local where = { elements, ("[%d]"):format(position) }
    report.fail(where, "an element must be a map, not %s", check.describe(element))
  end
  return element
end

---@param spec Tree
---@param generated Tree[]
local function add_yaml_elements(spec, generated)
  local where = { spec, "elementsYaml" }
  local elements = syntax.read_yaml(spec.elementsYaml, "elementsYaml", where)[1]
  if elements ~= nil and check.type_of(elements) ~= "list" then
    report.fail(where, "the elements must be a list, not %s", check.describe(elements))
  end
  for position, element in ipairs(elements or {}) do
    generated[#generated + 1] = element == null and host.located({}, where)
      or element_at(elements, position)
  end
end

---@type argo.Generate
return function(spec, run)
  local generated = {}
  for position = 1, #spec.elements do
    local element = element_at(spec.elements, position)
    generated[position] = run.is_go and element or as_strings(element)
  end
  if spec.elementsYaml then
    report.with_note("in elementsYaml", add_yaml_elements, spec, generated)
  end
  return generated
end
