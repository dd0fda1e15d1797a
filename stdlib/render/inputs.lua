-- What the paths of `render` stand for: Applications to follow, and manifests that are final.

local Application = require "render.application"
local documents = require "runtime.documents"
local files = require "runtime.files"
local glob = require "runtime.glob"
local host = require "host.files"
local lists = require "runtime.lists"
local operands = require "runtime.operands"
local paths = require "runtime.paths"
local report = require "runtime.report"
local resources = require "render.resources"
local tree = require "tree"
local types = require "render.types"

local inputs = {}

---@param folder string
---@return string name
---@return string? mark The file that shows it.
local function type_of(folder)
  return types.detect(function(name)
    return files.kind(paths.join(folder, name)) == "file"
  end)
end

---@param path string
---@param flags cli.Flags
---@return Tree[]
local function run_recipe(path, flags)
  if flags.params then
    return require "render.recipe"(path, tree.copy(flags.params --[[@as Tree]]))
  end
  local params = require "params"
  require "recipe.fill_params"(flags)
  return require "render.recipe"(path, tree.copy(params))
end

---@param folder string A chart, a kustomization, or the folder of a recipe.
---@param flags cli.Flags
---@return Tree[]
local function render_package(folder, flags)
  local name = type_of(folder)
  if name == "plugin" then
    return run_recipe(paths.join(folder, "gitops.lua"), flags)
  end
  return types.named(name).render_path(folder, flags)
end

---@class render.Reading
---@field flags cli.Flags
---@field batches Tree[][]
---@field packages table<integer, string> By batch: the chart, kustomization or recipe that made it.
---@field sources string[] The charts and kustomizations that are left to the Applications around them.
---@field pass_over fun(problem: string, path: string?)?

---@param reading render.Reading
---@param read function
---@param subject string|Tree[] Its first argument: a path, or documents.
---@param ... any The others.
---@return any result Nil if it failed, and that is passed over.
local function attempt(reading, read, subject, ...)
  if not reading.pass_over then
    return read(subject, ...)
  end
  local succeeded, outcome = xpcall(read, report.handler, subject, ...)
  if succeeded then
    return outcome
  end
  report.pass_on_memory_error(outcome)
  reading.pass_over(outcome, type(subject) == "string" and subject or nil)
end

---@param reading render.Reading
---@param make fun(path: string, flags: cli.Flags): Tree[]
---@param path string
local function add_package(reading, make, path)
  table.insert(reading.batches, attempt(reading, make, path, reading.flags) or {})
  reading.packages[#reading.batches] = path
end

---By type: what the file that shows it says of a package that is only a part of those that use it.
local PARTS = {
  helm = { key = "type", value = "library" },
  kustomize = { key = "kind", value = "Component" },
}

---@param path string
---@param part { key: string, value: string }
---@return boolean
local function states(path, part)
  local text = files.decode(files.read(path), path)
  -- Few files hold the word at all, and the others need not be parsed.
  local head = text:find(part.value, 1, true) and documents.read_yaml(text, path)[1]
  return tree.type(head) == "map" and head[part.key] == part.value
end

---@param folder string
---@return boolean
local function is_part(folder)
  local name, mark = type_of(folder)
  if not PARTS[name] then
    return false
  end
  -- What is wrong with the file is said when the package is rendered.
  local is_read, is_stated =
    report.try(states, paths.join(folder, mark --[[@as string]]), PARTS[name])
  return is_read and is_stated
end

---@class render.Listing
---@field docs { doc: Tree, folder: string }[] Files of values and the like are left out.
---@field packages string[]
---@field homes table<string, true> The folders that hold Applications.

---@param root string
---@param reading render.Reading
---@return render.Listing
local function list_folder(root, reading)
  -- What -o has written must not come back as input.
  local written = reading.flags.output and host.resolve(reading.flags.output)
  local listing = { docs = {}, packages = {}, homes = {} }
  glob.walk(root, function(path, kind)
    if written and select(2, report.try(host.resolve, path)) == written then
      return false
    elseif kind == "folder" and type_of(path) ~= "directory" then
      table.insert(listing.packages, path)
      return false
    elseif kind == "file" and documents.has_extension(path) then
      local folder = host.resolve((paths.split(path)))
      local file = attempt(reading, documents.read_file, path)
      for _, doc in ipairs(file and file.stream or {}) do
        if tree.type(doc) == "map" and (doc.kind or doc.apiVersion) then
          table.insert(listing.docs, { doc = doc, folder = folder })
          listing.homes[folder] = Application.kind_of(doc) and true or listing.homes[folder]
        end
      end
    end
  end)
  return listing
end

---Where there are Applications, what lies in other folders is taken to be their sources.
---@param root string
---@param reading render.Reading
local function read_folder(root, reading)
  local listing, docs = list_folder(root, reading), {}
  local has_applications = next(listing.homes) ~= nil
  listing.homes[host.resolve(root)] = true
  for _, found in ipairs(listing.docs) do
    docs[#docs + 1] = (not has_applications or listing.homes[found.folder]) and found.doc or nil
  end
  table.insert(reading.batches, docs)
  for _, folder in ipairs(listing.packages) do
    if has_applications then
      table.insert(reading.sources, folder)
    elseif not is_part(folder) then
      add_package(reading, render_package, folder)
    end
  end
end

---@param path string
---@param reading render.Reading
local function read_path(path, reading)
  local is_folder = path ~= "-" and files.kind(path) == "folder"
  if is_folder and type_of(path) == "directory" then
    read_folder(path, reading)
  elseif is_folder then
    add_package(reading, render_package, path)
  elseif paths.extension(path) == "lua" then
    add_package(reading, run_recipe, path)
  elseif path:find "%.tgz$" or path:find "%.tar%.gz$" then
    add_package(reading, types.named("helm").render_path, path)
  else
    table.insert(reading.batches, documents.append({}, operands.read_one(path).stream))
  end
end

---@param operand string
---@return string[] paths
local function find(operand)
  if operand == "-" or files.kind(operand) then
    -- The file by which a folder shows its type stands for that folder.
    local folder, name = paths.split(operand)
    return { types.is_mark(name) and folder or operand }
  end
  local found = glob.is_pattern(operand) and glob.find(".", operand) or {}
  if #found == 0 then
    documents.fail_to_find(operand)
  end
  return found
end

---@class render.Inputs
---@field docs Tree[] All of them.
---@field applications Tree[] With ApplicationSets.
---@field batches Tree[][] The other resources. Two batches may hold the same one.
---@field packages table<integer, string> As in render.Reading.
---@field sources string[] Likewise.

---@param given string[] Files, folders, globs, or - for standard input.
---@param flags cli.Flags
---@param pass_over? fun(problem: string, path: string?) Takes the failure of a file or a package, and the run goes on.
---@return render.Inputs
function inputs.read(given, flags, pass_over)
  local found = {}
  local reading =
    { flags = flags, batches = {}, packages = {}, sources = {}, pass_over = pass_over }
  for _, operand in ipairs(given) do
    lists.append(found, attempt(reading, find, operand) or {})
  end
  for _, path in ipairs(documents.without_repeats(found)) do
    attempt(reading, read_path, path, reading)
  end

  local read = {
    docs = {},
    applications = {},
    batches = {},
    packages = reading.packages,
    sources = reading.sources,
  }
  for position, batch in ipairs(reading.batches) do
    read.batches[position] = {}
    for _, doc in ipairs(attempt(reading, resources.append, {}, batch) or {}) do
      table.insert(read.docs, doc)
      table.insert(Application.kind_of(doc) and read.applications or read.batches[position], doc)
    end
  end
  return read
end

return inputs
