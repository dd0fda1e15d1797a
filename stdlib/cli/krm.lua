-- gitops-lua krm: a KRM function, which takes and gives a ResourceList.

local check = require "runtime.check"
local commit = require "runtime.commit"
local documents = require "runtime.documents"
local filter = require "cli.filter"
local lists = require "runtime.lists"
local output = require "runtime.output"
local params = require "params"
local process = require "host.process"
local report = require "runtime.report"
local resource = require "k8s.resource"
local resources = require "render.resources"
local secrets = require "runtime.secrets"
local tree = require "tree"
local validate = require "validate"

local SPEC_RULES = { file = "string", code = "string", params = "map" }

---@param doc Tree
---@param name string
---@return any
local function annotation(doc, name)
  return tree.get(doc, ('metadata.annotations["%s"]'):format(name))
end

---@param map Tree
---@param key string It may be missing, or null.
---@param wanted "map"|"list"
local function expect(map, key, wanted)
  local value = tree.get(map, key)
  if value ~= nil and tree.type(value) ~= wanted then
    report.fail({ map, key }, "%s must be a %s, not %s", key, wanted, check.describe(value))
  end
end

---@return Tree
local function read_list()
  local stream = documents.read_input().stream
  local list = stream[1]
  if #stream ~= 1 or not check.is(list, "map") or list.kind ~= "ResourceList" then
    report.fail(nil, "krm reads one ResourceList; for plain manifests, use post-render or -e")
  end
  expect(list, "items", "list")
  expect(list, "functionConfig", "map")
  for position, item in ipairs(tree.get(list, "items", {})) do
    if tree.type(item) ~= "map" then
      local where = { list, ("items[%d]"):format(position) }
      report.fail(where, "an item must be a resource, not %s", check.describe(item))
    end
  end
  return list
end

---Fills `params` from the function's configuration, and finds the recipe.
---@param config Tree
---@param recipe string? From the command line.
---@return filter.Load?
local function configure(config, recipe)
  local is_config_map = config.kind == "ConfigMap"
  local key = is_config_map and "data" or "spec"
  expect(config, key, "map")
  local settings = tree.get(config, key)
  local spec = config.kind == "Recipe" and settings or { params = settings }
  check.options("functionConfig.spec", spec, SPEC_RULES, "field")
  getmetatable(params).__exchange(tree.copy(spec.params or {}), nil, is_config_map)
  if spec.file and spec.code or recipe and (spec.file or spec.code) then
    report.fail(spec, "give one recipe: as spec.file, as spec.code or on the command line")
  elseif spec.code then
    return function(globals)
      local chunk, problem = load(spec.code, "=spec.code", "t", globals)
      return chunk or error(problem, 0)
    end
  end
  recipe = recipe or spec.file
  return recipe and filter.file(recipe)
end

---@param path string
---@return string path With positions that count from 0.
local function json_path(path)
  local steps, parts = require("host.tree").steps(path), {}
  for position, step in ipairs(steps) do
    local following = steps[position + 1] and steps[position + 1].rest or ""
    local written = step.rest:sub(1, #step.rest - #following)
    parts[position] = written:gsub("^%[(%d+)%]", function(index)
      return ("[%d]"):format(tonumber(index) - 1)
    end)
  end
  return table.concat(parts)
end

---@param finding validate.Finding
---@param doc Tree?
---@return table
local function result_of(finding, doc)
  local result = {
    message = secrets.redact(finding.message),
    severity = finding.severity,
    tags = { rule = finding.rule },
  }
  if doc then
    result.resourceRef = {
      apiVersion = doc.apiVersion,
      kind = doc.kind,
      name = resource.name(doc) or "",
      namespace = resource.namespace(doc),
    }
    result.field = (finding.path or "") ~= "" and { path = json_path(finding.path) } or nil
    local path = annotation(doc, "internal.config.kubernetes.io/path")
    local index = tonumber(annotation(doc, "internal.config.kubernetes.io/index") or "")
    result.file = path and { path = path, index = index }
  end
  return result
end

---@param list Tree Gets the findings after the results that it has.
---@param found validate.Finding[]
---@param docs Tree[]
local function add_results(list, found, docs)
  local by_description = {}
  for _, doc in ipairs(docs) do
    by_description[resource.describe(doc)] = doc
  end
  for _, finding in ipairs(found) do
    if finding.severity ~= "note" then
      list.results = tree.type(list.results) == "list" and list.results or tree.list()
      table.insert(list.results, result_of(finding, by_description[finding.resource]))
    end
  end
end

---@param docs Tree[]
---@return validate.Finding[]
local function findings_in(docs)
  local deployed = lists.filter(docs, validate.is_for_cluster)
  validate.add(validate.check(deployed, { manifests = true, places = output.places }))
  return validate.take(docs)
end

---Divides the items. kustomize gives a generator its own configuration as one.
---@param list Tree
---@param config Tree
---@return Tree[] docs
---@return Tree[] configs
local function read_items(list, config)
  local docs, configs, own = {}, {}, config.kind and filter.identity(config)
  for _, doc in ipairs(resources.append({}, tree.get(list, "items", {}))) do
    table.insert(filter.identity(doc) == own and configs or docs, doc)
  end
  return docs, configs
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  local recipe = filter.open("krm", flags)
  local list = read_list()
  local config = tree.get(list, "functionConfig") or tree.copy {}
  local load = configure(config, recipe)
  local docs, configs = read_items(list, config)
  if load then
    docs = filter.run(load, docs)
  end

  local found = findings_in(docs)
  add_results(list, found, docs)
  list.items = check.as_list(lists.append(configs, docs))
  local text = output.format({ list }, "yaml")
  -- kustomize shows only standard error.
  if validate.report(found) then
    return commit.finish(text)
  end
  process.write(text)
  return 1
end
