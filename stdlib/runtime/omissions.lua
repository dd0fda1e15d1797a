-- What a template's condition left out where no node shows the gap: a whole resource of a chart, or
-- a part of a templatePatch. So those templates' outputs are kept, and the subcharts that were off.

local omissions = {}

---@type table<string, host.TemplateOutput>? By Application. Nil while no history is kept.
local patches

---@class explain.Subchart
---@field chart helm.Chart
---@field holder Tree With `key`, the value that switched it off.
---@field key string

---@class explain.ChartNotes
---@field outputs host.TemplateOutput[]
---@field subcharts explain.Subchart[]

---@type explain.ChartNotes? Nil until someone takes them.
local notes

function omissions.enable()
  patches = patches or {}
end

---@param app Tree
---@param output host.TemplateOutput? Of its templatePatch.
function omissions.note_patch(app, output)
  if patches then
    patches[app.metadata.name or ""] = output
  end
end

---@param output host.TemplateOutput Of a chart's template.
function omissions.note_output(output)
  if notes then
    table.insert(notes.outputs, output)
  end
end

---@param subchart explain.Subchart
function omissions.note_subchart(subchart)
  if notes then
    table.insert(notes.subcharts, subchart)
  end
end

---Those since the last call.
---@return explain.ChartNotes
function omissions.take()
  local taken = notes
  notes = { outputs = {}, subcharts = {} }
  return taken or notes
end

---@param name string? Of an Application.
---@return host.TemplateOutput?
function omissions.patch_of(name)
  return patches and patches[name]
end

return omissions
