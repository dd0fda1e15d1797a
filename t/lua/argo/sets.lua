-- ApplicationSets for the tests, from the parts that differ.

local sets = {}

local TEMPLATE = [[
  template:
    metadata:
      name: "{{ .name }}"
      annotations: { all: "{{ toJson . }}" }
    spec:
      project: default
      destination: { name: here }
      source: { repoURL: "https://example.com/apps.git", path: web }
]]

-- Line 6 is the first of `spec`.
function sets.parse(spec)
  return yaml.parse([[
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: set, namespace: argocd }
spec:
  goTemplate: true
]] .. spec .. (spec:find "\n  template:" and "" or TEMPLATE))
end

function sets.with(...)
  local set = sets.parse "  generators: []\n"
  set.spec.generators = { ... }
  return set
end

function sets.plugin(name, parameters)
  return { plugin = { configMapRef = { name = name }, input = { parameters = parameters } } }
end

function sets.list(...)
  return { list = { elements = { ... } } }
end

function sets.names(apps)
  local names = {}
  for position, app in ipairs(apps) do
    names[position] = app.metadata.name
  end
  return table.concat(names, " ")
end

return sets
