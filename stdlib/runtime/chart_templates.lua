-- The templates of a chart are named like YAML files, but are none until they are rendered.

local files = require "runtime.files"
local host = require "host.files"
local paths = require "runtime.paths"
local report = require "runtime.report"

local chart_templates = {}

local HELM_WORDS = { "%.Values", "%.Release%.", "%.Chart%.", '{{%-? *include "' }

---@param folder string
---@return boolean? is_chart Nil if the sandbox hides the folder.
local function is_chart(folder)
  local is_reachable, kind = report.try(files.kind, paths.join(folder, "Chart.yaml"))
  if is_reachable then
    return kind == "file"
  end
end

---@param path string
---@return string[] folders Those on the way that have the path in `templates`, outermost first.
local function possible_charts(path)
  local folders = {}
  for after in ("/" .. path .. "/"):gmatch "/templates()%f[/]" do
    folders[#folders + 1] = paths.split(path:sub(1, after - 2))
  end
  return folders
end

---Whether a path is the `templates` of a chart.
---@param path string
---@return boolean
function chart_templates.is_folder(path)
  local chart, name = paths.split(path)
  return name == "templates" and is_chart(chart) == true
end

---Whether a path is such a folder, or in one.
---@param path string
---@return boolean
function chart_templates.hold(path)
  for _, folder in ipairs(possible_charts(path)) do
    if is_chart(folder) then
      return true
    end
  end
  return false
end

---@param text string
---@return boolean
local function speaks_of_helm(text)
  for _, word in ipairs(HELM_WORDS) do
    if text:find(word) then
      return true
    end
  end
  return false
end

---Fails if a file that could not be read is a template, for which advice on YAML would mislead.
---A command may be allowed to read nothing but that file, and then its text decides.
---@param path string
---@param text string
function chart_templates.refuse(path, text)
  local start = text:find("{{", 1, true)
  for _, folder in ipairs(start and possible_charts(host.resolve(path)) or {}) do
    local answer = is_chart(folder)
    if answer or answer == nil and speaks_of_helm(text) then
      local _, breaks = text:sub(1, start):gsub("\n", "")
      report.fail(
        { file = path, line = breaks + 1 },
        "this is a chart's template, and no YAML until it is rendered; run: gitops-lua render %s",
        paths.relative(folder, require("runtime.sandbox").working_folder)
      )
    end
  end
end

return chart_templates
