-- What a run may read, write and start. A command adds what its operands need, and then seals.

local host = require "host.files"
local operands = require "runtime.operands"
local paths = require "runtime.paths"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"

local grants = {}

---The enclosing Git checkout, or else the folder itself.
---@param folder string
---@return string
function grants.root_of(folder)
  local current = host.resolve(folder)
  while not host.kind(paths.join(current, ".git")) do
    if current == "/" then
      return folder
    end
    current = paths.split(current)
  end
  return current
end

---Lets the run read below the root of a file or a folder.
---@param path string
function grants.add_root(path)
  local root = grants.root_of(host.kind(path) == "folder" and path or paths.split(path))
  host.grant(root, "read")
  table.insert(sandbox.roots, host.resolve(root))
  -- A linked worktree or a submodule keeps its remotes outside its own folder.
  if host.kind(paths.join(root, ".git")) == "file" then
    host.grant(require("sources.checkout").configuration_of(root), "read")
  end
end

---Lets the run read below the root of each path. The sandbox must not be sealed yet.
---@param given string[]
function grants.add_roots(given)
  for _, operand in ipairs(given) do
    local reach = operand == "-" and "." or operands.reach_of(operand)
    grants.add_root(reach)
    host.grant(reach, "read")
  end
end

---@param flags cli.Flags
local function grant_named_paths(flags)
  for _, named in ipairs { flags.values, flags.cluster_secrets, flags.allow_read } do
    for _, path in ipairs(named) do
      host.grant(path, "read")
    end
  end
  for _, path in ipairs(flags.schema) do
    host.grant(operands.reach_of(path), "read")
  end
  for _, repository in ipairs(flags.repo) do
    if host.kind(repository.folder) ~= "folder" then
      report.fail(nil, "--repo %s: there is no folder %s", repository.url, repository.folder)
    end
    host.grant(repository.folder, "read")
  end
  if flags.output then
    host.grant(flags.output, "write")
  end
  for _, folder in ipairs(flags.allow_write) do
    host.grant(folder, "write")
  end
end

---Grants what the flags name, and ends the granting of access.
---@param flags cli.Flags
function grants.seal(flags)
  sandbox.flags, sandbox.working_folder = flags, host.resolve "."
  grant_named_paths(flags)
  if flags.fetch then
    require("host.programs").grant "git"
    require("host.programs").grant "helm"
    host.grant(require("sources.lock").path(), "write")
  elseif flags.refresh then
    report.fail(nil, "--refresh goes with --fetch")
  end
  sandbox.close()
  if #flags.schema + #flags.skip_rule > 0 then
    require("validate").configure(flags)
  end
end

return grants
