-- gitops-lua argo-plugin: the commands of a config management plugin. Argo CD runs each in the
-- source's folder, and says everything else in the environment.

local commit = require "runtime.commit"
local files = require "runtime.files"
local grants = require "cli.grants"
local host = require "host.files"
local output = require "runtime.output"
local paths = require "runtime.paths"
local plugin = require "render.types.plugin"
local process = require "host.process"
local report = require "runtime.report"
local resources = require "render.resources"
local run_recipe = require "render.recipe"
local sandbox = require "runtime.sandbox"
local syntax = require "host.syntax"
local tree = require "tree"
local validate = require "validate"

local PARAMETERS = "ARGOCD_APP_PARAMETERS"

---Argo CD sets only some of these when it asks for the parameters. The others are then empty.
local BUILD_ENVIRONMENT = [[
  ARGOCD_APP_NAME ARGOCD_APP_NAMESPACE ARGOCD_APP_PROJECT_NAME
  ARGOCD_APP_REVISION ARGOCD_APP_REVISION_SHORT ARGOCD_APP_REVISION_SHORT_8
  ARGOCD_APP_SOURCE_PATH ARGOCD_APP_SOURCE_REPO_URL ARGOCD_APP_SOURCE_TARGET_REVISION
  KUBE_VERSION KUBE_API_VERSIONS
]]

---@param name string
---@return string? value Nil if it is empty.
local function variable(name)
  local value = process.environment(name)
  return value ~= "" and value or nil
end

---The top of the sidecar's copy of the repository. It may have no .git, and with the annotation
---manifest-generate-paths it may start below the repository's root.
---@param source_path string
---@return string real
local function find_copy(source_path)
  local folder = host.resolve "."
  local unpacked = folder:match "^.-/_cmp_server/[^/]+"
  if unpacked then
    return unpacked
  end
  local rest = paths.clean(source_path) or "."
  while rest ~= "." and select(2, paths.split(folder)) == select(2, paths.split(rest)) do
    folder, rest = paths.split(folder), (paths.split(rest))
  end
  return folder
end

---@param flags cli.Flags
local function open_sandbox(flags)
  local source_path, url = variable "ARGOCD_APP_SOURCE_PATH", variable "ARGOCD_APP_SOURCE_REPO_URL"
  local root = source_path and find_copy(source_path) or host.resolve(grants.root_of ".")
  host.grant(root, "read")
  table.insert(sandbox.roots, root)
  if url and source_path and host.resolve(paths.join(root, source_path)) == host.resolve "." then
    table.insert(flags.repo, 1, { url = url, folder = paths.relative(root, host.resolve ".") })
  end
  flags.kube_version = flags.kube_version or variable "KUBE_VERSION"
  flags.api_versions[#flags.api_versions + 1] = variable "KUBE_API_VERSIONS"
  grants.seal(flags)
end

---Argo CD sets the variable, if only to `null`, exactly when the source has a plugin block.
---@return string? name
local function find_recipe()
  return plugin.discover(function(name)
    return files.kind(name) == "file"
  end, variable(PARAMETERS) ~= nil)
end

---@return Tree[]
local function read_parameters()
  local parameters = syntax.read_json(variable(PARAMETERS) or "null", PARAMETERS)[1]
  return parameters ~= null and require("argo.types").decode("list PluginParameter", parameters)
    or {}
end

---@param options render.RecipeOptions
---@return Tree[] docs
local function run(options)
  local recipe = find_recipe()
  if not recipe then
    report.fail(nil, "the source's folder has no gitops.lua; add one, or name another plugin")
  end
  local variables, env = {}, {}
  for name in BUILD_ENVIRONMENT:gmatch "%S+" do
    variables[name] = variable(name) or ""
  end
  for _, name in ipairs(process.environment_names()) do
    local own_name = name:match "^ARGOCD_ENV_(.+)"
    if own_name then
      variables[name] = process.environment(name)
      env[#env + 1] = tree.copy { name = own_name, value = variables[name] }
    end
  end
  options.are_text = true
  local values = plugin.values(env, read_parameters())
  return run_recipe(recipe --[[@as string]], values, variables, options)
end

local steps = {}

---Any output claims the source, and a failure would be an error, not a refusal.
---@return integer status
function steps.discover()
  local recipe = find_recipe()
  return commit.finish(recipe and recipe .. "\n" or "")
end

---A recipe that fails still announces what it has declared, since the UI is where the user can
---give the parameter that it lacks.
---@return integer status
function steps.parameters()
  local options = {}
  local succeeded, problem = xpcall(run, report.handler, options)
  if not succeeded then
    report.pass_on_memory_error(problem)
    report.write(problem .. "\n")
  end
  local announcements = require "argo.announce"(options.declared or {})
  return commit.finish(syntax.write_json(announcements) .. "\n")
end

---@return integer status
function steps.generate()
  local docs = resources.append({}, run { is_source = true })
  local application = variable "ARGOCD_APP_NAME"
  validate.add(
    validate.check(docs, { application = application, manifests = true, places = output.places })
  )
  return validate.conclude(docs) and commit.finish(output.format(docs, "yaml")) or 1
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  local step = #flags.operands == 1 and steps[flags.operands[1]] or nil
  if not step then
    report.fail(nil, "argo-plugin takes one step: discover, parameters or generate")
  elseif #flags.values + #flags.set + #flags.set_string > 0 or flags.output or flags.write then
    report.fail(nil, "argo-plugin takes its parameters from Argo CD, and prints its result")
  end
  ---@cast step function
  open_sandbox(flags)
  return step()
end
