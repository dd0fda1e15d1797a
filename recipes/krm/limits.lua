-- Gives a memory limit to each container that has none. It edits `docs`, so it serves as a KRM
-- function, as a Helm post-renderer, and with -w.

params.declare { memory = { default = "128Mi", help = "the limit of a container without one" } }

for _, deployment in ipairs(k8s.find(docs, { kind = "Deployment" })) do
  for _, container in ipairs(deployment.spec.template.spec.containers) do
    local limits = tree.ensure(container, "resources.limits")
    limits.memory = limits.memory or params.memory
  end
end
