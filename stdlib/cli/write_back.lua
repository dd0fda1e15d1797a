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
---@field places { doc: Tree, path: string }[] Of each document, before the edit.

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
      places[#places + 1] = { doc = doc, path = file.path }
    end
  end
  return { files = read, places = places }
end

---@param doc Tree
---@return string
local function home_of(doc)
  local path, position = syntax.home(doc)
  return ("%s:%s"):format(position, path)
end

---Gives each place to one document: itself if it is still there, or else a copy or merge of it.
---@param places { doc: Tree, path: string }[]
---@param docs Tree[]
---@return table<integer, integer> place_by_position
---@return table<integer, true> is_claimed
local function claim_places(places, docs)
  local by_home, claims, is_claimed = {}, {}, {}
  for index, place in ipairs(places) do
    by_home[home_of(place.doc)] = index
  end
  local function claim_where(has_right)
    for position, doc in ipairs(docs) do
      local index = not claims[position] and by_home[home_of(doc)]
      if index and not is_claimed[index] and has_right(doc, position, index) then
        claims[position], is_claimed[index] = index, true
      end
    end
  end
  claim_where(function(doc, _, index)
    return doc == places[index].doc
  end)
  claim_where(function(_, position, index)
    return position == index
  end)
  claim_where(function()
    return true
  end)
  return claims, is_claimed
end

---A document without a place takes the next one if that is vacant, or else follows the one before.
---@param plan write_back.Plan
---@param docs Tree[]
---@return table<string, Tree[]> by_path
local function distribute(plan, docs)
  local by_path = {}
  for _, file in ipairs(plan.files) do
    by_path[file.path] = {}
  end
  local claims, is_claimed = claim_places(plan.places, docs)
  local index = 0
  for position, doc in ipairs(docs) do
    local is_vacant = plan.places[index + 1] and not is_claimed[index + 1]
    index = claims[position] or is_vacant and index + 1 or index
    is_claimed[index] = true
    local file = plan.places[index] or plan.files[1]
    if not file then
      report.fail(nil, "-w found no YAML or JSON file to add documents to")
    end
    table.insert(by_path[file.path], output.settled(doc))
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
      files.write(file.path, file.encoding and encoding.to_utf16(text, file.encoding) or text)
    end
  end
  validate.add(validate.take(docs))
end

return write_back
