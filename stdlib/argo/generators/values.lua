-- The `values` that most generators can add to their parameters.

local host = require "host.argo"
local template = require "host.template"

local values = {}

---@param run argo.Run
---@param params Tree Edited in place.
---@param strings Tree
function values.store(run, params, strings)
  if run.is_go then
    params.values = strings
    template.retype(params.values, "string_map")
    return
  end
  for key in pairs(strings) do
    host.carry(params, "values." .. key, strings, key)
  end
end

---Renders the generator's `values` with each parameter map, and adds them to it.
---@param run argo.Run
---@param spec Tree
---@param list Tree[] Edited in place.
---@return Tree[] list
function values.add(run, spec, list)
  run:for_each(spec.values and list or {}, function(params)
    local data, rendered = run:import(params), host.located({}, spec.values)
    for key in pairs(spec.values) do
      run:render_entry(rendered, spec.values, key, data)
    end
    values.store(run, params, rendered)
  end)
  return list
end

return values
