-- Makes a fleet from an inventory file, with a generator in Lua instead of a plugin's web service.
--
--     gitops-lua recipes/fleet.lua                     the Applications
--     gitops-lua recipes/fleet.lua --set freeze=true   a set that stock Argo CD can run

params.declare { freeze = { default = false, help = "print the set, with the inventory as a list" } }

argo.generator("inventory", function(parameters)
  local elements = {}
  for _, site in ipairs(yaml.load "fleet/inventory.yaml") do
    if site.tier == parameters.tier then
      for _, cluster in ipairs(site.clusters) do
        table.insert(elements, {
          cluster = site.name .. "-" .. cluster,
          region = site.region,
          replicas = math.ceil(site.shoppers / 5000 / #site.clusters),
        })
      end
    end
  end
  return elements
end)

local set = yaml.load "fleet/appset.yaml"
emit(params.freeze and argo.freeze(set) or argo.expand(set))
