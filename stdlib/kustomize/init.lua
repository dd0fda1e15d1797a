-- Kustomizations, built without the kustomize binary.

local build = require "kustomize.build"
local check = require "runtime.check"
local files = require "runtime.files"

local kustomize = {}

---@class kustomize.Options
---@field load_restrictor? "root_only"|"none" With "none", files may lie outside their kustomization's folder.
---@field kube_version? string For helmCharts that state none.
---@field api_versions? string[] Likewise.

local RULES = {
  load_restrictor = { "root_only", "none" },
  kube_version = "string",
  api_versions = "list",
}

---The objects that `kustomize build` gives, in its order. Each value knows the line that set it.
---
---    pipeline(kustomize.build "overlays/prod"):checksum():emit()
---@param folder string
---@param options? kustomize.Options
---@return Tree[]
function kustomize.build(folder, options)
  check.argument("kustomize.build", "the folder", folder, "string")
  options = check.options("kustomize.build", options, RULES)
  return check.as_list(build.run(files.locate(folder), options --[[@as kustomize.BuildOptions]]))
end

return kustomize
