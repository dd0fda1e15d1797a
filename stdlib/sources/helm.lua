-- Downloads a chart from an HTTP or OCI repository, with the user's own helm and credentials.

local encoding = require "host.encoding"
local files = require "runtime.files"
local host = require "host.programs"
local lists = require "runtime.lists"
local paths = require "runtime.paths"
local programs = require "sources.programs"
local syntax = require "host.syntax"
local url = require "sources.url"

local helm = {}

---The name under which `helm repo add` has stored a repository, and with it its credentials.
---@param repository string
---@return string?
local function stored_name(repository)
  local listing = host.run { "helm", "repo", "list", "--output=json" }
  for _, stored in ipairs(listing and syntax.read_json(listing, "helm repo list")[1] or {}) do
    if url.identity(stored.url) == url.identity(repository) then
      return stored.name
    end
  end
end

---The arguments that tell `helm pull` which chart is meant.
---@param purpose programs.Purpose
---@param repository string
---@param name string
---@return string[]
local function locate(purpose, repository, name)
  if repository:find "^https?://" then
    local stored = stored_name(repository)
    if not stored then
      return { "--repo=" .. repository, "--", name }
    end
    programs.run(purpose, { "helm", "repo", "update", "--", stored })
    return { "--", stored .. "/" .. name }
  end
  -- Argo CD writes the address of a registry without a scheme.
  local registry = paths.without_final_slashes((repository:gsub("^oci://", "")))
  if registry:find "://" or not registry:find "^%w" then
    programs.fail(purpose, "--fetch takes https, http and oci addresses only")
  end
  local server = registry:match "^[^:/]*"
  local is_local = server == "localhost" or server == "127.0.0.1"
  return { "--plain-http=" .. tostring(is_local), "--", ("oci://%s/%s"):format(registry, name) }
end

---@param purpose programs.Purpose
---@param folder string
---@param stem string
---@return string file
---@return string version
local function find_archive(purpose, folder, stem)
  local file = files.list(folder)[1] or ""
  local version = file:sub(1, #stem + 1) == stem .. "-"
    and file:match("^(%w[%w.+_-]*)%.tgz$", #stem + 2)
  if not version then
    -- A repository may call its files what it likes.
    version = programs.run(purpose, { "helm", "show", "chart", "--", folder .. "/" .. file })
    version = tostring(syntax.read_yaml(version, file)[1].version)
  end
  -- A tag in a registry cannot hold a plus sign.
  return file, (version:gsub("_", "+"))
end

---@param repository string
---@param name string
---@param version string
---@param where Where?
---@return cache.Request
function helm.request(repository, name, version, where)
  local purpose = {
    name = ("the chart %s %s of %s"):format(name, version, url.public(repository)),
    where = where,
  }
  local stem = name:gsub("^.*/", "")
  return {
    name = purpose.name,
    keys = { "charts", url.identity(repository), name, version },
    entry_of = function(locked)
      return ("charts/%s/%s-%s.tgz"):format(locked.digest:match "%x+$", stem, locked.resolved)
    end,
    digest_of = function(path)
      return "sha256:" .. encoding.sha256(files.read(path))
    end,
    download = function(folder, resolved)
      local arguments =
        { "helm", "pull", "--destination=" .. folder, "--version=" .. (resolved or version) }
      lists.append(arguments, locate(purpose, repository, name))
      programs.run(purpose, arguments)
      return find_archive(purpose, folder, stem)
    end,
  }
end

return helm
