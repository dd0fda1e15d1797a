-- A source that is a kustomization.

local report = require "runtime.report"

---@class render.KustomizeType: render.Type
local kustomize = {}

---@param path string
---@return Tree[]
function kustomize.render_path(path)
  return report.fail(nil, "%s is a kustomization, which cannot be rendered", path) --[[@as Tree[] ]]
end

---@param source render.Source
---@return Tree[]
function kustomize.render(source)
  return kustomize.render_path(source.path)
end

return kustomize
