-- Finds the files of a Git repository or of a chart: in a folder that --repo names, in the working
-- tree, or else in the cache of downloads.

local checkout = require "sources.checkout"
local host_report = require "host.report"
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

---@type table<string, boolean> By address.
local is_local = {}

---Whether a Git repository is a folder here, which stands for all of its revisions.
---@param address string
---@return boolean
function sources.is_local(address)
  if is_local[address] == nil then
    is_local[address] = (given_folder(address) or working_tree(address)) ~= nil
  end
  return is_local[address]
end

---Whether the revision looks like a commit or a release, which the working tree will not become
---by being merged.
---@param revision string
---@return boolean
function sources.is_pinned(revision)
  return versions.is_range(revision)
    or revision:find "^refs/tags/" ~= nil
    or revision:find "^v?%d+%.%d+%.%d" ~= nil
    or #revision >= 7 and not revision:find "%X"
end

---@type table<string, string> By the path of a download: its commit or its exact version.
local resolutions = {}

---@param request cache.Request
---@param address string
---@param where Where?
---@return string path
local function find_download(request, address, where)
  local path, resolved = require("sources.cache").find(request)
  if not path then
    report.fail(
      where,
      "%s is not here; name its folder with --repo %s=DIR, or download it with --fetch",
      request.name,
      url.public(address)
    )
  end
  ---@cast path string
  resolutions[path] = resolved
  return path
end

---@param address string
---@param revision string
---@param where Where?
---@return string folder
---@return string? warning
local function find_repository(address, revision, where)
  local given = given_folder(address)
  local folder = given or working_tree(address)
  if not folder then
    return find_download(require("sources.git").request(address, revision, where), address, where)
  elseif not given and sources.is_pinned(revision) then
    local warning = "this asks for revision %s, but the working tree is used instead"
    return folder, warning:format(revision)
  end
  return folder
end

---@param repository string
---@param name string
---@param version string
---@param where Where?
---@return string path
---@return string? warning
local function find_chart(repository, name, version, where)
  local folder = given_folder(repository) or given_folder(repository .. "/" .. name)
  if folder then
    return require("sources.chart_folder").find(folder, name, version, where)
  end
  local request = require("sources.helm").request(repository, name, version, where)
  return find_download(request, repository, where)
end

---@type table<string, { path: string, warning: string? }> By what was asked for.
local found = {}

---@param find fun(...): string, string?
---@param asked any[] Its arguments, but for the last.
---@param where Where?
---@return string path
local function find_once(find, asked, where)
  local key = table.concat(asked, "\0")
  if not found[key] then
    table.insert(asked, where)
    local path, warning = find(table.unpack(asked))
    found[key] = { path = path, warning = warning }
  end
  -- Each worker has its own `found`, so that cannot decide who is warned.
  if found[key].warning then
    host_report.warn_first(where, found[key].warning)
  end
  return found[key].path
end

---The folder that holds a Git repository's files.
---@param address string
---@param revision string? A branch, a tag, a commit or a range of tags; HEAD by default.
---@param where Where? What asks for it.
---@return string folder From the working folder.
function sources.git(address, revision, where)
  return find_once(find_repository, { address, revision ~= "" and revision or "HEAD" }, where)
end

---The folder or the .tgz of a chart in an HTTP or OCI repository.
---@param repository string
---@param name string
---@param version string? A version or a range; the latest by default.
---@param where Where? What asks for it.
---@return string path From the working folder.
function sources.chart(repository, name, version, where)
  if ("/" .. name):find "/[./-]" or not name:find "^[%w_./+-]+$" then
    report.fail(where, "'%s' is not the name of a chart", name)
  end
  return find_once(find_chart, { repository, name, version ~= "" and version or "*" }, where)
end

---The commit or the exact version of a download; nil for a local folder.
---@param path string As `git` or `chart` gave it.
---@return string?
function sources.resolution_of(path)
  return resolutions[path]
end

return sources
