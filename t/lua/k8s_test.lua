local function shop()
  return yaml.load_all "k8s/shop.yaml"
end

local function each_at(docs, path)
  local values = {}
  for position, doc in ipairs(docs) do
    values[position] = tree.get(doc, path, "-")
  end
  return table.concat(values, " ")
end

test("selectors", function()
  test.equal(
    each_at(k8s.find(shop(), { name = "w?b", apiVersion = "v1" }), "kind"),
    "Service ServiceAccount"
  )
  test.equal(k8s.one(shop(), { labels = { tier = "front" } }).kind, "Deployment")
  test.equal(#k8s.find(shop(), { namespace = "none" }), 0)
  test.fails(function()
    k8s.one(shop(), { name = "web" })
  end, "4 resources match", "shop.yaml:19")
  test.fails(function()
    k8s.one(shop(), { kind = "Secret", name = "kyes" })
  end, "did you mean 'keys'")
  test.fails(function()
    k8s.find(shop(), { knid = "Secret" })
  end, "did you mean 'kind'")
end)

test("filter, reject and add change the list itself", function()
  local docs = shop()
  k8s.filter(docs, { name = "web" })
  k8s.reject(docs, { kind = "Service" })
  k8s.add(docs, { kind = "Extra" })
  test.equal(each_at(docs, "kind"), "Deployment ServiceAccount ClusterRoleBinding Extra")
  test.fails(function()
    k8s.reject(docs, { kind = "Service" })
  end, "no resource matches")
  test.equal(#k8s.reject(docs, { kind = "Service" }, { optional = true }), 4)
end)

test("the items of a List are resources", function()
  local docs = { tree.copy { apiVersion = "v1", kind = "List", items = shop() } }
  pipeline(docs):filter({ apiVersion = "v1", name = "web" }):namespace "shop"
  test.equal(each_at(docs[1].items, "metadata.namespace"), "shop shop")
  assert(docs[1].metadata == nil)
end)

test("namespace knows scope, and moves the subjects that are ours", function()
  local docs = k8s.namespace(shop(), "shop")
  test.equal(each_at(docs, "metadata.namespace"), "shop shop shop shop shop - - -")
  test.equal(each_at(docs[6].subjects, "namespace"), "shop kube-system -")
end)

test("prefix and suffix follow the references to what they rename", function()
  local docs = pipeline(shop()):prefix("a-"):suffix("-z"):docs()
  local spec = docs[1].spec.template.spec
  test.equal(
    each_at(docs, "metadata.name"),
    "a-web-z a-web-z a-settings-z a-keys-z a-web-z a-web-z a-eu-z regions.example.com"
  )
  test.equal(spec.serviceAccountName, "a-web-z")
  test.equal(spec.volumes[1].projected.sources[1].configMap.name, "a-settings-z")
  test.equal(spec.initContainers[1].envFrom[1].secretRef.name, "a-keys-z")
  test.equal(spec.containers[1].env[1].valueFrom.configMapKeyRef.name, "outside")
  test.equal(
    each_at(docs[6].subjects, "name") .. " " .. docs[6].roleRef.name,
    "a-web-z other web view"
  )
end)

test(
  "a name in a role's rule follows once, and only for the resources that the rule lists",
  function()
    local rules = {
      { resources = { "configmaps", "secrets" }, resourceNames = { "web" } },
      { resources = { "pods" }, resourceNames = { "web" } },
    }
    local docs = k8s.prefix({
      { kind = "Role", metadata = { name = "reader" }, rules = rules },
      { kind = "ConfigMap", metadata = { name = "web" } },
      { kind = "Secret", metadata = { name = "a-web" } },
    }, "a-")
    test.equal(each_at(docs[1].rules, "resourceNames[1]"), "a-web web")
  end
)

test("an override sees the namespace that an earlier one gave", function()
  local function override(namespace)
    return { kind = "Service", metadata = { name = "web", namespace = namespace } }
  end
  k8s.override(shop(), { override "one", override "one" })
  test.fails(function()
    k8s.override(shop(), { override "one", override "two" })
  end, "matches no resource")
end)

test("a reference stays within its namespace", function()
  local docs = shop()
  docs[1].metadata.namespace, docs[3].metadata.namespace = "one", "two"
  test.equal(
    k8s.prefix(docs, "a-")[1].spec.template.spec.volumes[1].projected.sources[1].configMap.name,
    "settings"
  )
end)

test("labels reach templates and selectors only when asked", function()
  local function reached(options)
    local docs = k8s.labels(shop(), { env = 1, tier = null }, options)
    test.equal(docs[1].metadata.labels, { env = "1" })
    local spec = docs[1].spec
    return {
      spec.template.metadata.labels.env or "-",
      spec.selector.matchLabels.env or "-",
      docs[2].spec.selector.env or "-",
    }
  end
  test.equal(reached(), { "-", "-", "-" })
  test.equal(reached { templates = true }, { "1", "-", "-" })
  test.equal(reached { selectors = true }, { "1", "1", "1" })
  test.equal(k8s.annotations(shop(), { a = "b" })[7].metadata.annotations, { a = "b" })
end)

test("a plain table's shared parts are not edited twice, and its holder sees the edit", function()
  local labels = { app = "web" }
  local service = {
    apiVersion = "v1",
    kind = "Service",
    metadata = { labels = labels },
    spec = { selector = labels },
  }
  k8s.labels({ service }, { env = "dev" })
  test.equal(
    { service.metadata.labels, service.spec.selector },
    { { app = "web", env = "dev" }, { app = "web" } }
  )
end)

test("replicas scales workloads alone", function()
  test.equal(each_at(k8s.replicas(shop(), { name = "web" }, 3), "spec.replicas"), "3 - - - - - - -")
  test.fails(function()
    k8s.replicas(shop(), { kind = "Service" }, 3)
  end, "shop.yaml:19", "has replicas")
  test.fails(function()
    k8s.replicas(shop(), {}, "3")
  end, "must be an integer")
end)

test("images", function()
  local spec = k8s.images(shop(), {
    ["example.com:5000/tools"] = { tag = 2 },
    ["example.com/web"] = { name = "example.org/web" },
  })[1].spec.template.spec
  test.equal(
    { spec.initContainers[1].image, spec.containers[1].image },
    { "example.com:5000/tools:2", "example.org/web:1.4.0" }
  )
  test.fails(function()
    k8s.images(shop(), { ["example.com/wbe"] = { tag = "2" } })
  end, "did you mean 'example.com/web'")
end)

test("checksum changes with the content that a pod reads, and with nothing else", function()
  local function checksum(edit)
    local docs = shop()
    edit(docs)
    return k8s.checksum(docs)[1].spec.template.metadata.annotations["gitops-lua/config-checksum"]
  end
  local usual = checksum(k8s.checksum)
  assert(usual ~= checksum(function(docs)
    docs[3].data.a = "2"
  end))
  assert(usual ~= checksum(function(docs)
    docs[4].stringData.k = "w"
  end))
  assert(usual == checksum(function(docs)
    k8s.labels(docs, { a = "b" })
  end))
end)

test("sort goes by wave, then by kind", function()
  local docs = shop()
  docs[3].metadata.annotations = { ["argocd.argoproj.io/sync-wave"] = "1" }
  test.equal(
    each_at(k8s.sort(docs), "kind"),
    "CustomResourceDefinition ServiceAccount Secret ClusterRoleBinding Service Deployment Region ConfigMap"
  )
end)

test("override merges in place, and can delete", function()
  local docs = shop()
  local held = docs[3].data
  k8s.override(docs, {
    {
      kind = "ConfigMap",
      metadata = { name = "settings", namespace = "shop" },
      data = { b = "2" },
    },
    { apiVersion = "v1", kind = "Secret", metadata = { name = "keys" }, ["$patch"] = "delete" },
  })
  test.equal({ held, #docs }, { { a = "1", b = "2" }, 7 })
end)

test("an override must name one resource", function()
  local docs = k8s.add(k8s.namespace(shop(), "one"), k8s.namespace(shop(), "two"))
  test.fails(function()
    k8s.override(docs, { kind = "Service", metadata = { name = "web" } })
  end, "state its namespace")
  test.fails(function()
    k8s.override(docs, { kind = "Service", metadata = { name = "web", namespace = "tow" } })
  end, "'two'")
  test.fails(function()
    k8s.override(docs, { data = {} })
  end, "kind and metadata.name")
end)

test("patch takes a merge or a list of operations", function()
  local docs = pipeline(shop())
    :patch(
      { apiVersion = "v1" },
      { apiVersion = "v1", kind = "Any", metadata = { name = "any", labels = { a = "b" } } }
    )
    :patch({ kind = "Service" }, { { op = "add", path = "/spec/type", value = "NodePort" } })
    :docs()
  test.equal(
    { docs[2].kind, docs[2].metadata, docs[2].spec.type },
    { "Service", { name = "web", labels = { a = "b" } }, "NodePort" }
  )
end)

test("each may return a replacement", function()
  local docs = k8s.each(shop(), { kind = "ConfigMap" }, function(doc)
    return merge.deep(doc, { data = { a = null, z = "9" } })
  end)
  test.equal(docs[3].data, { z = "9" })
end)

test("stages", function()
  pipeline.stage("last", function(docs)
    return { docs[#docs] }
  end)
  local docs = shop()
  pipeline(docs):last()
  test.equal(each_at(docs, "kind"), "CustomResourceDefinition")
  test.fails(function()
    pipeline(docs):namespce "x"
  end, "did you mean 'namespace'")
  test.fails(function()
    pipeline(docs).sort()
  end, "with a colon")
  test.fails(function()
    pipeline.stage("sort", print)
  end, "already")
end)

test("config_map and secret", function()
  local map = k8s.config_map {
    name = "c",
    literals = { port = 80 },
    files = { env = "k8s/settings.env" },
    env_files = { "k8s/settings.env" },
  }
  test.equal(
    map.data,
    { port = "80", env = fs.read "k8s/settings.env", MODE = "fast", QUOTED = '"a=b"' }
  )
  test.equal(
    k8s.config_map({ name = "c", literals = { raw = "\xFF" } }).binaryData,
    { raw = "/w==" }
  )
  test.equal(k8s.secret { name = "s", literals = { k = "v" } }, {
    apiVersion = "v1",
    kind = "Secret",
    metadata = { name = "s" },
    type = "Opaque",
    data = { k = "dg==" },
  })
  test.fails(function()
    k8s.config_map { name = "c", literals = { MODE = "x" }, env_files = { "k8s/settings.env" } }
  end, "twice")
  test.fails(function()
    k8s.config_map { name = "c", env_files = { "k8s/shop.yaml" } }
  end, "shop.yaml:1:", "KEY=value")
end)

test("namespace moves default accounts, and leaves the system's and kustomizations", function()
  local docs =
    k8s.add(shop(), { apiVersion = "kustomize.config.k8s.io/v1beta1", kind = "Kustomization" })
  docs[6].subjects = {
    { kind = "ServiceAccount", name = "web", namespace = "kube-system" },
    { kind = "ServiceAccount", name = "default", namespace = "default" },
    { kind = "ServiceAccount", name = "default", namespace = "other" },
  }
  pipeline(docs):namespace("shop"):labels { a = "b" }
  test.equal(each_at(docs[6].subjects, "namespace"), "kube-system shop other")
  assert(docs[#docs].metadata == nil)
end)

test("an image's name takes no tag, and a patch no lone operation", function()
  test.fails(function()
    k8s.images(shop(), { ["example.com/web"] = { name = "web:2" } })
  end, "holds a tag")
  test.fails(function()
    k8s.patch(shop(), {}, { op = "remove", path = "/spec" })
  end, "in braces")
end)

test("a Role follows the resources that it names", function()
  local docs = yaml.parse_all [[
{ apiVersion: v1, kind: ConfigMap, metadata: { name: settings } }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: reader }
rules:
  - { resources: [configmaps], resourceNames: [settings, absent] }
  - { resources: [secrets], resourceNames: [settings] }
]]
  k8s.prefix(docs, "a-")
  test.equal(
    tree.select(docs[2], "rules[*].resourceNames[*]"),
    { "a-settings", "absent", "settings" }
  )
end)

test("a selector that misses says by which label", function()
  test.fails(function()
    k8s.one(shop(), { labels = { tier = "fornt" } })
  end, "none has the label 'tier=fornt'", "did you mean 'tier=front'")
end)

test("a single document is not taken for a list", function()
  test.fails(function()
    k8s.find(shop()[1], {})
  end, "put the one you have in braces")
end)

test("the result of an edit replaces its resource", function()
  local docs = yaml.parse_all "{ kind: A, metadata: { name: a }, old: 1 }"
  k8s.each(docs, {}, function(doc)
    return { kind = "B", metadata = doc.metadata }
  end)
  test.equal(docs[1], { kind = "B", metadata = { name = "a" } })
end)
