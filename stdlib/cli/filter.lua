-- What `krm` and `post-render` share: a recipe that edits the resources of another tool.

local documents = require "runtime.documents"
local fields = require "host.fields"
local files = require "runtime.files"
local fill_params = require "recipe.fill_params"
local grants = require "cli.grants"
local host = require "host.files"
local lists = require "runtime.lists"
local loader = require "recipe.loader"
local new_globals = require "recipe.globals"
local output = require "runtime.output"
local paths = require "runtime.paths"
local report = require "runtime.report"
local resources = require "render.resources"
local sandbox = require "runtime.sandbox"
local tree = require "tree"

local filter = {}

---By these, kustomize and Helm follow a resource through a filter.
local TRACKING_ANNOTATIONS = {
  "^internal%.config%.kubernetes%.io/",
  "^config%.kubernetes%.io/path$",
  "^config%.kubernetes%.io/index$",
  "^config%.k8s%.io/id$",
  "^kustomize%.config%.k8s%.io/id$",
  "^postrenderer%.helm%.sh/",
}

---Opens the sandbox, for the recipe that the command line names or else for the working folder.
---@param command string
---@param flags cli.Flags
---@return string? recipe
function filter.open(command, flags)
  local recipe = flags.operands[1]
  if #flags.operands > 1 or flags.write or flags.output or flags.format or flags.dry_run then
    report.fail(nil, "%s takes one recipe, and uses only standard input and output", command)
  end
  grants.add_root(recipe or ".")
  if recipe then
    host.grant(recipe, "read")
  end
  grants.seal(flags)
  return recipe
end

---@param doc Tree
---@return string
function filter.identity(doc)
  return table.concat({ fields.identity(doc) }, "\0")
end

---@param doc Tree
---@return table<string, any>
local function tracking_of(doc)
  local tracking, annotations = {}, tree.get(doc, "metadata.annotations")
  for key, value in pairs(tree.type(annotations) == "map" and annotations or {}) do
    for _, pattern in ipairs(TRACKING_ANNOTATIONS) do
      if key:find(pattern) then
        tracking[key] = value
      end
    end
  end
  return tracking
end

---@param doc Tree
---@param tracking table<string, any>
local function restore_tracking(doc, tracking)
  for key, value in pairs(tracking) do
    local annotations = tree.ensure(doc, "metadata.annotations")
    if annotations[key] == nil then
      annotations[key] = value
    end
  end
end

---Leaving out whatever was not emitted would have the cluster delete it, so `emit` only adds.
---@param docs Tree[]
---@param emitted Tree[] Each takes the place of the resources with its identity.
---@return Tree[]
local function combine(docs, emitted)
  local replaced = {}
  for _, doc in ipairs(emitted) do
    replaced[filter.identity(doc)] = true
  end
  local kept = lists.filter(docs, function(doc)
    return not replaced[filter.identity(doc)]
  end)
  return lists.append(kept, emitted)
end

---@param docs any
---@return Tree[] resources Real trees, with each List unpacked.
local function as_resources(docs)
  if type(docs) ~= "table" or #docs == 0 and next(docs) ~= nil then
    report.fail(nil, "`docs` must stay a list of resources; to drop them all, set it to {}")
  end
  local trees = {}
  for position, doc in ipairs(docs) do
    trees[position] = output.settled(doc)
  end
  return resources.append({}, trees)
end

---@alias filter.Load fun(globals: table): function

---@param path string
---@return filter.Load
function filter.file(path)
  return function(globals)
    files.base, globals.arg = paths.split(path), { [0] = path }
    return loader.load_file(path, globals)
  end
end

---Runs a recipe with the resources as `docs`.
---@param load filter.Load
---@param docs Tree[]
---@return Tree[] docs As the recipe left them, with what it emitted.
function filter.run(load, docs)
  local tracking = {}
  for _, doc in ipairs(docs) do
    tracking[doc] = tracking_of(doc)
    tracking[filter.identity(doc)] = tracking[doc]
  end
  fill_params(sandbox.flags)
  local globals = new_globals()
  globals.docs, globals.arg = docs, {}
  local emitted, text = output.capture(load(globals))
  documents.append(emitted, documents.read_either(text, "(the text that the recipe wrote)"))

  -- A resource that was renamed and then emitted is known only by its original.
  local left = as_resources(globals.docs)
  for _, doc in ipairs(left) do
    tracking[filter.identity(doc)] = tracking[doc] or tracking[filter.identity(doc)]
  end
  local result = combine(left, as_resources(emitted))
  for _, doc in ipairs(result) do
    restore_tracking(doc, tracking[doc] or tracking[filter.identity(doc)] or {})
  end
  return result
end

return filter
