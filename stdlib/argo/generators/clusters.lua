-- The clusters generator.

local clusters = require "argo.clusters"
local host = require "host.argo"
local resource = require "k8s.resource"
local tree = require "host.tree"
local values = require "argo.generators.values"

---@type argo.Generate
return function(spec, run)
  local generated = clusters.find {
    selector = spec.selector,
    secrets = run.cluster_secrets,
    namespace = resource.namespace(run.set),
    where = spec,
  }
  for position, cluster in ipairs(run.is_go and {} or generated) do
    generated[position] = host.flatten(cluster)
  end
  values.add(run, spec, generated)
  if not spec.flatList then
    return generated
  end
  local all = host.located({}, spec)
  all.clusters = #generated > 0 and generated or tree.list()
  host.type_slice(all.clusters, "maps")
  return { all }
end
