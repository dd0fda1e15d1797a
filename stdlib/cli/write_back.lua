-- -w: returns `docs` to the files they came from.

local check = require "runtime.check"
local encoding = require "host.encoding"
local files = require "runtime.files"
local output = require "runtime.output"
local report = require "runtime.report"
local syntax = require "host.syntax"
local validate = require "validate"

local write_back = {}

---@class write_back.Plan
---@field files documents.File[]
---@field places { path: string, position: integer }[] Of each document, before the edit.

---Notes where the documents are, before the recipe runs.
---@param read documents.File[]
---@return write_back.Plan
function write_back.plan(read)
  local places = {}
  for _, file in ipairs(read) do
    for position, doc in ipairs(file.stream) do
      if type(doc) ~= "table" then
        report.fail(
          { file.stream, ("[%d]"):format(position) },
          "this document is %s, but -w edits only maps and lists",
          check.describe(doc)
        )
      end
      places[#places + 1] = { path = file.path, position = position }
    end
  end
  return { files = read, places = places }
end

---A document goes to its own file. A new one takes the place of the document that it replaced,
---or else follows the one before it.
---@param plan write_back.Plan
---@param docs Tree[]
---@return table<string, Tree[]> by_path
local function distribute(plan, docs)
  local by_path, kept = {}, {}
  for _, file in ipairs(plan.files) do
    by_path[file.path], kept[file.path] = {}, {}
  end
  for _, doc in ipairs(docs) do
    local path, position = syntax.home(doc)
    if path and position and kept[path] then
      kept[path][position] = true
    end
  end

  local path = plan.files[1] and plan.files[1].path
  for position, doc in ipairs(docs) do
    local home, replaced = syntax.home(doc), plan.places[position]
    if home and by_path[home] then
      path = home
    elseif replaced and not kept[replaced.path][replaced.position] then
      path = replaced.path
    elseif not path then
      report.fail(nil, "-w found no YAML or JSON file to add documents to")
    end
    table.insert(by_path[path], output.settled(doc))
  end
  return by_path
end

---@param docs any
local function check_documents(docs)
  check.argument("-w", "docs", docs, "table")
  local expected = 1
  for position, doc in pairs(docs) do
    if position ~= expected then
      report.fail(
        nil,
        "-w: docs[%d] is nil, but more follows; remove documents with table.remove",
        expected
      )
    end
    check.argument("-w", ("docs[%d]"):format(position), doc, "table")
    expected = expected + 1
  end
end

---Stages the new content of each file that has changed, and the findings that its changes bring.
---@param plan write_back.Plan
---@param docs Tree[]
function write_back.stage(plan, docs)
  check_documents(docs)
  local by_path = distribute(plan, docs)
  for _, file in ipairs(plan.files) do
    local text = syntax.rewrite(by_path[file.path], file.stream)
    local before = syntax.text_of(file.stream)
    if text ~= before then
      validate.add(require("validate.edits").introduced(by_path[file.path], before, file.path))
      for _, doc in ipairs(by_path[file.path]) do
        output.inspect(doc)
      end
      files.write(
        file.path,
        file.encoding and encoding.convert(text, "UTF-8", file.encoding) or text
      )
    end
  end
  validate.add(validate.take(docs))
end

return write_back
