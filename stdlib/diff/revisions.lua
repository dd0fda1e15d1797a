-- A repository that is a local folder is read as it stands, whatever revision a source asks for.
-- These notes say where that makes the report differ from what Argo CD will do.

local lists = require "runtime.lists"
local sources = require "sources"
local tree = require "host.tree"

local revisions = {}

local SOURCE_PATHS = { "spec.source", "spec.sources[*]", "spec.sourceHydrator.drySource" }

---@param app Tree
---@return string[] revisions That its sources in local folders ask for.
local function local_revisions(app)
  local found = {}
  for _, path in ipairs(SOURCE_PATHS) do
    for _, spec in ipairs(tree.select(app, path)) do
      local address = tree.kind(spec) == "map" and not spec.chart and spec.repoURL
      if type(address) == "string" and sources.is_local(address) then
        local revision = spec.targetRevision
        local is_stated = revision and revision ~= null and revision ~= ""
        found[#found + 1] = is_stated and tostring(revision) or "HEAD"
      end
    end
  end
  return found
end

---For an Application that has changed.
---@param old Tree
---@param new Tree
---@return string? note
function revisions.of_application(old, new)
  local was_asked = lists.as_set(local_revisions(old))
  for _, revision in ipairs(next(was_asked) and local_revisions(new) or {}) do
    if not was_asked[revision] then
      return ("the files at %s are not compared, since the local ones stand in"):format(revision)
    end
  end
end

---For what has changed among an Application's resources.
---@param app Tree
---@return string? note
function revisions.of_resource(app)
  for _, revision in ipairs(local_revisions(app)) do
    if sources.is_pinned(revision) then
      return ("by the local files, though it is pinned to %s"):format(revision)
    end
  end
end

return revisions
