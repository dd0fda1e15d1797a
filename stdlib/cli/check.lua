-- gitops-lua check: validates manifests as they stand.

local display = require "validate.display"
local documents = require "runtime.documents"
local grants = require "cli.grants"
local host = require "host.files"
local lists = require "runtime.lists"
local operands = require "runtime.operands"
local paths = require "runtime.paths"
local process = require "host.process"
local report = require "runtime.report"
local tree = require "tree"
local validate = require "validate"

local KUSTOMIZATIONS = { ["kustomization.yaml"] = true, ["kustomization.yml"] = true }

local PATCH_PATHS = { "patches[*]", "patches[*].path", "patchesStrategicMerge[*]" }

---@param flags cli.Flags
local function check_usage(flags)
  if #flags.operands == 0 then
    report.fail(nil, "check needs the files or folders to check; - is standard input")
  elseif flags.no_validate or flags.write or flags.output then
    report.fail(nil, "check only validates, so it takes none of --no-validate, -w and -o")
  end
end

---Reports each file that cannot be read, and goes on.
---@param found string[]
---@return documents.File[] files
local function read_each(found)
  local files = {}
  for _, path in ipairs(found) do
    local succeeded, outcome = report.try(operands.read_one, path)
    if succeeded then
      documents.append({}, outcome.stream) -- Its CRDs count for every file.
      table.insert(files, outcome)
    else
      report.write(outcome .. "\n")
    end
  end
  return files
end

---@param path string
---@return string? real Nil if it is out of reach.
local function real_path(path)
  local is_reachable, real = report.try(host.resolve, path)
  return is_reachable and real or nil
end

---A patch looks like a resource, but is only part of one.
---@param files documents.File[]
---@return table<string, true> patches The real paths of those that kustomizations name.
local function patches_named_in(files)
  local patches = {}
  for _, file in ipairs(files) do
    local folder, name = paths.split(file.path)
    local doc = KUSTOMIZATIONS[name] and file.stream[1]
    for _, field in ipairs(tree.type(doc) == "map" and PATCH_PATHS or {}) do
      for _, value in ipairs(tree.select(doc, field)) do
        local real = type(value) == "string" and real_path(paths.join(folder, value))
        if real then
          patches[real] = true
        end
      end
    end
  end
  return patches
end

---@param files documents.File[]
---@return boolean has_resources
local function check_files(files)
  local patches, has_resources = patches_named_in(files), false
  for _, file in ipairs(files) do
    local is_patch = next(patches) and patches[real_path(file.path)]
    if not is_patch and not KUSTOMIZATIONS[select(2, paths.split(file.path))] then
      local deployed = lists.filter(file.stream, validate.is_for_cluster)
      validate.add(validate.check(deployed, { manifests = true }))
      has_resources = has_resources or validate.has_resource(file.stream)
    end
  end
  return has_resources
end

---@param format string?
---@return boolean passed
local function conclude(format)
  if format ~= "json" then
    return validate.conclude()
  end
  local found = validate.take()
  local json, note = display.json(found)
  process.write(json)
  report.write(note)
  return not validate.has_errors(found)
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  check_usage(flags)
  for _, operand in ipairs(flags.operands) do
    host.grant(operands.reach_of(operand), "read")
  end
  grants.seal(flags)

  local found, names = operands.find(flags.operands), table.concat(flags.operands, ", ")
  if #found == 0 then
    report.fail(nil, "there is no YAML or JSON file in %s", names)
  end
  local files = read_each(found)
  if not check_files(files) and #files == #found then
    report.warn(
      nil,
      "there is no resource in %s; for a chart or a kustomization, use render",
      names
    )
  end
  local passed = conclude(flags.format)
  return #files < #found and 2 or passed and 0 or 1
end
