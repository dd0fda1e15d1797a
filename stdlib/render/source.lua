-- One source of an Application: its files, its type and its build environment.

local Repository = require "render.repository"
local argo_types = require "argo.types"
local documents = require "runtime.documents"
local expand_variables = require "render.variables"
local files = require "runtime.files"
local paths = require "runtime.paths"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local sources = require "sources"
local tree = require "tree"
local types = require "render.types"

---@class render.Source
---@field application render.Application
---@field spec Tree Decoded, so its fields have their types, and empty ones are absent.
---@field repository render.Repository
---@field name string Of its folder in the repository.
---@field path string That folder, or a .tgz, from the working folder.
---@field type render.Type
---@field private references table<string, Tree> The Application's sources by `$ref`.
local Source = {}
Source.__index = Source

---@param specs Tree[]
---@return table<string, Tree>
function Source.references_of(specs)
  local references = {}
  for _, spec in ipairs(specs) do
    local ref, where = spec.ref, { spec, "ref" }
    if ref and ref:find "[^%w_-]" then
      report.fail(where, "a ref holds only letters, digits, _ and -, but this is '%s'", ref)
    elseif ref and references["$" .. ref] then
      report.fail(where, "another source has the ref '%s' too; rename one", ref)
    elseif ref then
      references["$" .. ref] = spec
    end
  end
  return references
end

---@param spec Tree
---@return render.Repository
local function repository_of(spec)
  local address, revision = spec.repoURL, spec.targetRevision
  local where = { spec, revision and "targetRevision" or "repoURL" }
  if address == "" then
    report.fail(spec, "this source needs a repoURL")
  elseif spec.chart then
    return Repository.at(sources.chart(address, spec.chart, revision, where))
  elseif address:find "^oci://" then
    local registry, name = paths.split(paths.without_final_slashes(address))
    return Repository.at(sources.chart(registry, name, revision, where))
  end
  return Repository.at(sources.git(address, revision, where))
end

---@param spec Tree
---@param repository render.Repository
---@return string name
local function folder_of(spec, repository)
  if spec.chart or spec.repoURL:find "^oci://" then
    return "."
  end
  local where, name = { spec, "path" }, spec.path:sub(1, 1) ~= "/" and paths.clean(spec.path)
  if not name then
    report.fail(
      where,
      "the path '%s' must start at the repository's root, and stay in it",
      spec.path
    )
  end
  ---@cast name string
  local path = repository:path_of(name, where)
  if files.kind(path) ~= "folder" then
    local parent, last = paths.split(name)
    local hint = report.hint(last, (select(2, repository:list(parent))))
    report.fail(where, "there is no folder %s%s", path, hint)
  end
  return name
end

---Whether the source's folder has a file.
---@param name string
---@return boolean
function Source:has_file(name)
  return self.repository:has_file_in(self.name, name)
end

---Argo CD lets files in the folder change the settings, though not where the folder is.
function Source:apply_overrides()
  local own = (".argocd-source-%s.yaml"):format(self.application.name)
  for _, name in ipairs { ".argocd-source.yaml", own } do
    if self:has_file(name) then
      local content, path = self.repository:read(paths.join(self.name, name))
      local patch = documents.read_yaml(files.decode(content, path), path)[1] or {}
      if tree.type(patch) ~= "map" then
        report.fail({ file = path, line = 1 }, "this must be a map, with fields of a source")
      end
      for _, fixed in ipairs { "repoURL", "path", "chart", "targetRevision" } do
        patch[fixed] = nil
      end
      self.spec = argo_types.decode("Source", require("merge").json_merge(self.spec, patch))
    end
  end
end

---@param application render.Application
---@param spec Tree
---@param references table<string, Tree>
---@return render.Source
function Source.new(application, spec, references)
  local repository = repository_of(spec)
  local name = folder_of(spec, repository)
  local source = setmetatable({
    application = application,
    spec = spec,
    repository = repository,
    name = name,
    path = paths.join(repository.root, name),
    references = references,
  }, Source)
  source:apply_overrides()
  source.type = types.named(types.stated(source.spec) or types.detect(function(file)
    return source:has_file(file)
  end))
  return source
end

---@type table<string, integer> By folder or chart: how many sources have named it.
local uses = {}

---Finds the repository of a source, and loads what several Applications take from it. What only one
---uses is left to its worker, unless it may need downloads.
---@param application render.Application
---@param spec Tree
function Source.prepare(application, spec)
  local key = repository_of(spec).root .. "\0" .. (spec.path or "")
  uses[key] = (uses[key] or 0) + 1
  if uses[key] == (sandbox.flags.fetch and 1 or 2) then
    local source = Source.new(application, spec, {})
    if source.type.prepare then
      source.type.prepare(source)
    end
  end
end

---Argo CD's build environment.
---@return table<string, string>
function Source:variables()
  local application, spec = self.application, self.spec
  local revision = sources.resolution_of(self.repository.root) or spec.targetRevision or "HEAD"
  return {
    ARGOCD_APP_NAME = application.name,
    ARGOCD_APP_NAMESPACE = application.destination.namespace or "",
    ARGOCD_APP_PROJECT_NAME = tostring(tree.get(application.doc, "spec.project", "default")),
    ARGOCD_APP_REVISION = revision,
    ARGOCD_APP_REVISION_SHORT = revision:sub(1, 7),
    ARGOCD_APP_REVISION_SHORT_8 = revision:sub(1, 8),
    ARGOCD_APP_SOURCE_PATH = spec.path or "",
    ARGOCD_APP_SOURCE_REPO_URL = spec.repoURL,
    ARGOCD_APP_SOURCE_TARGET_REVISION = spec.targetRevision or "",
  }
end

---Replaces `$NAME` and `${NAME}` from the build environment. `$$` is a `$`.
---@param text string
---@param where Where?
---@param environment? table<string, string> In place of the usual one.
---@return string
function Source:expand(text, where, environment)
  if not text:find("$", 1, true) then
    return text
  end
  return expand_variables(text, environment or self:variables(), where)
end

---Finds the file or pattern that a source names: from its folder, from the root after `/`, or
---from the root of another source after `$ref/`.
---@param text string
---@param where Where
---@return render.Repository
---@return string name
function Source:locate(text, where)
  local repository, folder = self.repository, self.name
  local ref, rest = text:match "^(%$[^/]*)(.*)"
  if ref and self.references[ref] then
    if self.references[ref].chart then
      report.fail(
        where,
        "the source %s is a chart, but only a Git source can hold files for another",
        ref
      )
    end
    repository, text = repository_of(self.references[ref]), rest
  elseif ref and not ref:find "^%${?ARGOCD_APP_" and not ref:find "^%$%$" then
    report.fail(
      where,
      "no source has the ref '%s'%s",
      ref:sub(2),
      report.hint(ref, report.keys(self.references))
    )
  elseif text:find "^%a[%w+.-]*://" then
    report.fail(
      where,
      "a file cannot be read from an address; put it in a Git source, and name it with $ref/"
    )
  end
  text = self:expand(text, where)
  local name = paths.clean(text:sub(1, 1) == "/" and text or folder .. "/" .. text)
  if not name then
    report.fail(where, "%s leads out of the repository, which Argo CD refuses", text)
  end
  return repository, name --[[@as string]]
end

---@return Tree[]
function Source:render()
  return self.type.render(self)
end

return Source
