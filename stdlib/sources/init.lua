-- Finds the files of a Git repository or of a chart: in a folder that --repo names, or in the
-- working tree.

local checkout = require "sources.checkout"
local paths = require "runtime.paths"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local url = require "sources.url"
local versions = require "sources.versions"

local sources = {}

---@param address string
---@return string? folder
local function given_folder(address)
  local identity, folder = url.identity(address), nil
  for _, repository in ipairs(sandbox.flags.repo) do
    folder = url.identity(repository.url) == identity and repository.folder or folder
  end
  return folder
end

---@param address string
---@return string? folder
local function working_tree(address)
  for _, root in ipairs(sandbox.roots) do
    if checkout.remotes_of(root)[url.identity(address)] then
      return paths.relative(root, sandbox.working_folder)
    end
  end
end

---Whether the revision looks like a commit or a release, which the working tree will not become
---by being merged.
---@param revision string
---@return boolean
local function is_pinned(revision)
  return versions.is_range(revision)
    or revision:find "^refs/tags/" ~= nil
    or revision:find "^v?%d+%.%d+%.%d" ~= nil
    or #revision >= 7 and not revision:find "%X"
end

---@param address string
---@param revision string
---@param where Where?
---@return string folder
local function find_repository(address, revision, where)
  local folder = given_folder(address)
  if folder then
    return folder
  end
  folder = working_tree(address)
  if not folder then
    address = url.public(address)
    report.fail(
      where,
      "the repository %s is not here; name its folder with --repo %s=DIR, or download it with --fetch",
      address,
      address
    )
  elseif is_pinned(revision) then
    report.warn(where, "this asks for revision %s, but the working tree is used instead", revision)
  end
  return folder --[[@as string]]
end

---@param repository string
---@param name string
---@param version string
---@param where Where?
---@return string path
local function find_chart(repository, name, version, where)
  local folder = given_folder(repository)
  if not folder then
    repository = url.public(repository)
    report.fail(
      where,
      "the chart %s %s of %s is not here; name its folder with --repo %s=DIR, or download it with --fetch",
      name,
      version,
      repository,
      repository
    )
  end
  return require("sources.chart_folder").find(folder --[[@as string]], name, version, where)
end

---@type table<string, string> Paths, by what was asked for.
local found = {}

---The folder that holds a Git repository's files.
---@param address string
---@param revision string? A branch, a tag, a commit or a range of tags; HEAD by default.
---@param where Where? What asks for it.
---@return string folder From the working folder.
function sources.git(address, revision, where)
  revision = revision ~= "" and revision or "HEAD"
  local key = table.concat({ address, revision }, "\0")
  found[key] = found[key] or find_repository(address, revision, where)
  return found[key]
end

---The folder or the .tgz of a chart in an HTTP or OCI repository.
---@param repository string
---@param name string
---@param version string? A version or a range; the latest by default.
---@param where Where? What asks for it.
---@return string path From the working folder.
function sources.chart(repository, name, version, where)
  version = version ~= "" and version or "*"
  if ("/" .. name):find "/[./-]" or not name:find "^[%w_./+-]+$" then
    report.fail(where, "'%s' is not the name of a chart", name)
  end
  local key = table.concat({ repository, name, version }, "\0")
  found[key] = found[key] or find_chart(repository, name, version, where)
  return found[key]
end

return sources
