-- values.schema.json

local files = require "runtime.files"
local report = require "runtime.report"
local schemas = require "host.schema"
local syntax = require "host.syntax"

local schema = {}

---@type table<helm.File, schema.Checker>
local checkers = {}

---@param file helm.File
---@return schema.Checker
local function checker_of(file)
  if not checkers[file] then
    local document = syntax.read_json(files.decode(file.content, file.path), file.path)[1]
    if type(document) ~= "table" and type(document) ~= "boolean" then
      report.fail({ file = file.path, line = 1 }, "this is no JSON Schema; write {} or remove it")
    end
    checkers[file] = schemas.checker(document)
  end
  return checkers[file]
end

---@class helm.SchemaProblem
---@field where Where
---@field message string

---@param part helm.Part
---@param values Tree
---@param prefix string
---@param problems helm.SchemaProblem[]
local function gather(part, values, prefix, problems)
  local file = part.chart.schema
  for _, finding in ipairs(file and schemas.check(values, checker_of(file)) or {}) do
    ---@cast file -nil
    local path = (prefix .. finding.path):gsub("%.$", "")
    problems[#problems + 1] = {
      where = finding.origin or { file = file.path, line = 0 },
      message = ("%s: %s (%s)"):format(path ~= "" and path or "values", finding.message, file.path),
    }
  end
  for _, child in ipairs(part.children) do
    gather(child, values[child.name], prefix .. child.name .. ".", problems)
  end
end

---Fails with every value that the schema of a chart or of a subchart refuses.
---@param root helm.Part
---@param values Tree
function schema.enforce(root, values)
  local problems = {}
  gather(root, values, "", problems)
  local lines = {}
  for position, problem in ipairs(problems) do
    lines[position] = (position > 1 and report.place(problem.where) .. ": " or "")
      .. problem.message
  end
  if problems[1] then
    report.fail(problems[1].where, "%s", table.concat(lines, "\n"))
  end
end

return schema
