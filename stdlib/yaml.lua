-- Reads YAML as Kubernetes does, and writes it back without loss.

local check = require "runtime.check"
local documents = require "runtime.documents"
local files = require "runtime.files"
local output = require "runtime.output"
local paths = require "runtime.paths"
local report = require "runtime.report"
local syntax = require "host.syntax"

local yaml = {}

---@type table<Tree[], Tree> The stream behind each array that holds one text of comments alone.
local commentaries = setmetatable({}, { __mode = "k" })

---@param stream Tree
---@return Tree[]
local function documents_of(stream)
  local docs = documents.append({}, stream)
  commentaries[docs] = #stream == 0 and stream or nil
  return check.as_list(docs)
end

---@param caller string
---@param text string
---@return Tree stream
local function read_text(caller, text)
  check.argument(caller, "the text", text, "string")
  return documents.read_yaml(text, "(YAML text)")
end

---The one document in a text; `null` if it has none.
---@param text string
---@return any
function yaml.parse(text)
  return documents.only(read_text("yaml.parse", text), "yaml.parse_all")
end

---The documents of a text that are not empty.
---@param text string
---@return Tree[]
function yaml.parse_all(text)
  return documents_of(read_text("yaml.parse_all", text))
end

---The one document in a YAML or JSON file; `null` if it has none.
---
---    local app = yaml.load "app.yaml"
---@param file string
---@return any
function yaml.load(file)
  check.argument("yaml.load", "the file", file, "string")
  return documents.only(documents.read_file(files.locate(file)).stream, "yaml.load_all")
end

---The documents of a file, a folder or a glob that are not empty. A folder gives its `.yaml`,
---`.yml` and `.json` files at any depth, in order of name, without the templates of charts.
---
---    local docs = yaml.load_all "manifests/"
---@param path string
---@param options? EditOptions With `optional`, a path that names nothing gives no documents.
---@return Tree[]
function yaml.load_all(path, options)
  check.argument("yaml.load_all", "the path", path, "string")
  local optional = check.optional("yaml.load_all", options)
  local located = files.locate(path)
  local found = documents.find(located, files.base, path) or optional and {}
  if not found then
    documents.fail_to_find(located)
  end
  ---@cast found string[]
  if #found == 1 then
    return documents_of(documents.read_file(found[1]).stream)
  end
  local docs = {}
  for _, file in ipairs(found) do
    documents.append(docs, documents.read_file(file).stream)
  end
  return check.as_list(docs)
end

---@param docs Value[]
---@return Value[]
local function settled(docs)
  local result = {}
  for position, doc in ipairs(docs) do
    result[position] = output.settled(doc)
  end
  return result
end

---A value as YAML. Text that was read and not edited comes back byte for byte.
---@param value Value
---@return string
function yaml.dump(value)
  if value == nil then
    report.fail(nil, "yaml.dump: the value is missing (nil); YAML's null is written null")
  end
  return syntax.write(settled { value })
end

---Documents as one YAML text.
---@param docs Value[]
---@return string
function yaml.dump_all(docs)
  check.argument("yaml.dump_all", "the documents", docs, "list")
  if commentaries[docs] then
    return syntax.rewrite(settled(docs), commentaries[docs])
  end
  return syntax.write(settled(docs))
end

---Writes documents to a file when the run succeeds; as JSON if it is named so.
---Needs `--allow-write`.
---@param file string
---@param docs Tree|Tree[] One document, or a list of them. A list that was read as one stays one.
function yaml.save(file, docs)
  check.argument("yaml.save", "the file", file, "string")
  check.argument("yaml.save", "the documents", docs, "table")
  docs = check.is(docs, "list") and not syntax.home(docs) and docs or { docs }
  for _, doc in ipairs(docs) do
    output.inspect(doc)
  end
  local is_json = paths.extension(file) == "json"
  files.write(
    files.locate(file),
    is_json and syntax.write(settled(docs), true) or yaml.dump_all(docs)
  )
end

return yaml
