-- The lists of an Application that a patch can merge.

local kinds = require "k8s.kinds"
local tree = require "host.tree"

local lists = {}

---The one list that Argo CD merges.
lists.SCHEMA = tree.copy {
  properties = {
    metadata = { properties = { finalizers = { ["x-kubernetes-patch-strategy"] = "merge" } } },
  },
}

---Those that `patch = "keyed"` merges too.
---@type merge.Keys
lists.KEYS = {
  ["spec.ignoreDifferences"] = { { "group", "kind", "name", "namespace" } },
  ["spec.info"] = "name",
  ["spec.sources"] = kinds.SOURCE_KEYS,
}
for _, source in ipairs { "spec.source", "spec.sources[*]", "spec.sourceHydrator.drySource" } do
  -- stylua: ignore
  for _, list in ipairs {
    "helm.parameters", "helm.fileParameters", "kustomize.replicas", "directory.jsonnet.extVars",
    "directory.jsonnet.tlas", "plugin.env", "plugin.parameters",
  } do
    lists.KEYS[source .. "." .. list] = "name"
  end
end

return lists
