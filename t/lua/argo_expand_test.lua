local sets = require "argo/sets"

local PATCHED = [[
  generators:
  - list:
      elements:
      - { name: a, size: 3 }
  template:
    metadata:
      name: "{{ .name }}"
    spec:
      project: default
      destination: { name: here }
      source:
        repoURL: https://example.com/charts
        helm:
          parameters: [{ name: p, value: "1" }, { name: q, value: "2" }]
          valueFiles: [a.yaml]
          valuesObject: { image: { name: web, tag: old } }
  templatePatch: |
    spec:
    {{- if .size }}
      revisionHistoryLimit: {{ .size }}
    {{- end }}
]]

local function patched(more)
  return sets.parse(PATCHED .. (more or ""))
end

test("each field points at its line in the template or the patch", function()
  local app = argo.expand(patched())[1]
  test.equal(tree.origin(app, "metadata.namespace").line, 3)
  test.equal(tree.origin(app, "metadata.name").line, 12)
  test.equal(tree.origin(app, "spec.project").line, 14)
  test.equal(tree.origin(app, "spec.source.helm.valuesObject.image.tag").line, 21)
  test.equal(tree.origin(app, "spec.revisionHistoryLimit").line, 25)
end)

test("expanding leaves the set as it was, and the Applications share nothing", function()
  local set = patched()
  table.insert(set.spec.generators[1].list.elements, { name = "b", size = 1 })
  local before = yaml.dump(set)
  local apps = argo.expand(set)
  apps[1].spec.source.helm.valuesObject.image.tag = "new"
  table.insert(apps[1].metadata.finalizers, "more")
  test.equal(yaml.dump(set), before)
  test.equal(apps[2].spec.source.helm.valuesObject.image.tag, "old")
  test.equal(#apps[2].metadata.finalizers, 1)
end)

test("nested values fail as in Argo CD, with the remedy", function()
  test.fails(function()
    argo.expand(patched "      source: { helm: { valuesObject: { image: { tag: new } } } }\n")
  end, ":27: ", "'image'", 'patch = "keyed"', "in the templatePatch")
end)

local NESTED = [[
      source:
        helm:
          parameters: [{ name: q, value: "3" }, { name: r, value: "4" }]
          valueFiles: [b.yaml]
          valuesObject: { image: { tag: new } }
]]

test("a keyed patch merges named items and nested values, and replaces other lists", function()
  test.equal(argo.expand(patched(NESTED), { patch = "keyed" })[1].spec.source.helm, {
    parameters = {
      { name = "p", value = "1" },
      { name = "q", value = "3" },
      { name = "r", value = "4" },
    },
    valueFiles = { "b.yaml" },
    valuesObject = { image = { name = "web", tag = "new" } },
  })
end)

test("what replaces a value keeps its nulls", function()
  local set = patched "      source: { helm: { valuesObject: { $patch: replace, image: null } } }\n"
  test.equal(argo.expand(set)[1].spec.source.helm.valuesObject, { image = null })

  set = patched "      sources: [{ repoURL: r, helm: { valuesObject: { image: null } } }]\n"
  test.equal(argo.expand(set)[1].spec.sources[1].helm.valuesObject, {})
  set.spec.template.spec.sources = { { repoURL = "r" } }
  test.equal(argo.expand(set)[1].spec.sources[1].helm.valuesObject, { image = null })
end)

test("a patch's field names are read whatever their case, as encoding/json reads them", function()
  local app = argo.expand(patched "      SyncPolicy: { automated: { selfheal: true } }\n")[1]
  test.equal(app.spec.syncPolicy, { automated = { selfHeal = true } })
end)

test("mutate edits or replaces each Application, before names are compared", function()
  local set = sets.with(sets.list({ name = "a", n = 1 }, { name = "a", n = 2 }))
  local apps = argo.expand(set, {
    mutate = function(app, element)
      if element.n == 2 then
        return merge.deep(app, { metadata = { name = "replaced" } })
      end
      app.spec.revisionHistoryLimit = element.n
    end,
  })
  test.equal(sets.names(apps), "a replaced")
  test.equal(math.type(apps[1].spec.revisionHistoryLimit), "integer")
  test.fails(function()
    argo.expand(set, { mutate = tostring })
  end, "mutate must return an Application or nothing, not a string")
end)

test("each takes the Applications, and its errors blame no element", function()
  local set, taken = sets.with(sets.list({ name = "a" }, { name = "b" })), {}
  local apps = argo.expand(set, {
    each = function(app)
      table.insert(taken, app)
    end,
  })
  test.equal({ #apps, sets.names(taken) }, { 0, "a b" })
  local _, problem = pcall(argo.expand, set, {
    each = function()
      error("own", 0)
    end,
  })
  test.equal(problem, "own")
end)

test("a template error names the line, the key and both halves of the element", function()
  local set = sets.parse [[
  goTemplateOptions: [missingkey=error]
  generators:
  - matrix:
      generators:
      - list: { elements: [{ region: eu }] }
      - list: { elements: [{ nmae: a }] }
]]
  test.fails(function()
    argo.expand(set)
  end, ":14: ", '"name"', 'for the element {nmae: "a", region: "eu"} from ', ":10 with ", ":11\n")
end)

test("a long map in an element is shown in part", function()
  local set = sets.with(sets.list { name = "", site = { key = ("x"):rep(500), city = "Oslo" } })
  test.fails(function()
    argo.expand(set)
  end, 'for the element {name: "", site.city: "Oslo", ...} from ')
end)

test("an error in a Lua generator names it and its block", function()
  argo.generator("broken", function()
    error "no inventory"
  end)
  test.fails(function()
    argo.expand(sets.parse "  generators:\n  - plugin: { configMapRef: { name: broken } }\n")
  end, "no inventory", "in the generator 'broken' at ", ":7")
end)

test("a large element is shown by its short entries", function()
  local set = sets.with(sets.list { certificate = ("x"):rep(500), name = "" })
  test.fails(function()
    argo.expand(set)
  end, "name is empty", 'for the element {name: "", ...} from ')
end)

test("duplicate names name both elements", function()
  local set = sets.parse [[
  generators:
  - list: { elements: [{ name: twin, id: 1 }] }
  - list: { elements: [{ name: twin, id: 2 }] }
]]
  test.fails(function()
    argo.expand(set)
  end, "named 'twin'", "id: 1} from ", ":7\n", "id: 2} from ", ":8\n")
end)

test("a templated boolean is refused, with the way to do it", function()
  local set = patched()
  set.spec.template.spec.syncPolicy = { automated = { prune = "{{ .prune }}" } }
  test.fails(function()
    argo.expand(set)
  end, "spec.template.spec.syncPolicy.automated.prune must be true or false", "templatePatch")
end)

test("a matrix past the limit is refused before it is built", function()
  local many = {}
  for position = 1, 1001 do
    many[position] = { name = "a" }
  end
  local side = { list = { elements = many } }
  test.fails(function()
    argo.expand(sets.with { matrix = { generators = { side, side } } })
  end, "past the limit of 1000000 elements")
end)

test("what is no ApplicationSet is refused", function()
  test.fails(function()
    argo.expand { kind = "Application" }
  end, "takes an ApplicationSet, but this is of kind Application")
  test.fails(function()
    argo.expand { kind = "ApplicationSet", spec = {} }
  end, "needs a list in spec.generators")
  test.fails(function()
    argo.expand(sets.with { clusters = null })
  end, "holds no generator", "clusters: {}")
  test.fails(function()
    argo.expand(sets.parse "  goTemplateOptions: [missingkey=eror]\n  generators: []\n")
  end, ":6: ", "did you mean 'missingkey=error'")
end)

test("clusters can be given as documents", function()
  local cluster = k8s.secret {
    name = "east",
    labels = { ["argocd.argoproj.io/secret-type"] = "cluster" },
    literals = { name = "East 1", server = "https://east.example.com" },
  }
  local apps = argo.expand(sets.with { clusters = {} }, { clusters = { cluster } })
  test.equal(sets.names(apps), "East 1 in-cluster")
  test.equal(json.parse(apps[1].metadata.annotations.all).nameNormalized, "east-1")
end)

test("a repeated name shows both elements, also from a matrix after another generator", function()
  local set = yaml.parse [[
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: set }
spec:
  generators:
    - list: { elements: [{ a: first, b: "0" }] }
    - matrix:
        generators:
          - list: { elements: [{ a: one }, { a: two }] }
          - list: { elements: [{ b: "1" }, { b: "2" }] }
  template:
    metadata: { name: "app-{{ b }}" }
    spec: { project: default, destination: { name: prod } }
]]
  test.fails(function()
    argo.expand(set)
  end, "two Applications are named 'app-1'", '{b: "1", a: "one"}', '{b: "1", a: "two"}')
end)
