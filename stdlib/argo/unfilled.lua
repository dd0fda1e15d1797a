-- Warns where a template asked for a parameter that was not there. Argo CD deploys such text as is.

local host = require "host.argo"
local report = require "runtime.report"
local tree = require "host.tree"

local NO_VALUE = "<no value>"

---What in a field looks like a tag of Argo CD's, and not like one for Helm or another tool.
---@param text string
---@param path string
---@param params Tree
---@return string? problem
local function unfilled_tag(text, path, params)
  for tag, dot, name in text:gmatch "({{%s*(%.?)([%w_][%w_./%[%]-]*)%s*}})" do
    if dot == "." and params[name] ~= nil then
      return ("%s, which is Go's syntax; set goTemplate: true"):format(tag)
    elseif dot == "" and params[name] == nil and name ~= "end" and name ~= "else" then
      local hint = report.hint(name, report.keys(params))
      if hint ~= "" or not path:find "helm%.values" then
        return ("%s, since there is no such parameter%s"):format(tag, hint)
      end
    end
  end
end

---@param run argo.Run
---@return string problem
local function no_value(run)
  local remedy = run.options.missingkey == "error" and "give it a `default`"
    or "set goTemplateOptions: [missingkey=error] to have a missing one named"
  return ("%s, since a parameter is missing or null; %s"):format(NO_VALUE, remedy)
end

---Each field warns once in an expansion.
---@param run argo.Run
---@param app Tree
---@param params Tree
return function(run, app, params)
  local paths = host.find_text(app, run.is_go and NO_VALUE or "{{")
  if not paths then
    return
  end
  for _, path in ipairs(paths) do
    local key = "unfilled\0" .. path
    local problem = not run.cache[key]
      and (run.is_go and no_value(run) or unfilled_tag(tree.get(app, path), path, params))
    if problem then
      run.cache[key] = true
      local element = run:describe(params)
      report.warn({ app, path }, "%s holds %s\n  for the element %s", path, problem, element)
    end
  end
end
