local function with_source(source)
  return argo.application { name = "web", destination = { name = "here" }, source = source }
end

test("application lays out metadata and spec, and refuses a misspelt field", function()
  local fields = {
    name = "web",
    labels = { team = "shop" },
    destination = { name = "here" },
    source = { repoURL = "r", chart = "web" },
    values = { replicas = 2 },
  }
  test.equal(argo.application(fields), {
    apiVersion = "argoproj.io/v1alpha1",
    kind = "Application",
    metadata = { name = "web", namespace = "argocd", labels = { team = "shop" } },
    spec = {
      project = "default",
      destination = { name = "here" },
      source = { repoURL = "r", chart = "web", helm = { valuesObject = { replicas = 2 } } },
    },
  })
  fields.syncpolicy = {}
  test.fails(function()
    argo.application(fields)
  end, "did you mean 'syncPolicy'")
end)

test("values in text keep their comments and nulls", function()
  local app = with_source { helm = { values = "# top\na: null # gone\nb: {c: 1}\n" } }
  local values = argo.values(app, { b = { d = "on" }, e = null })
  test.equal(values, { a = null, b = { c = 1, d = "on" }, e = null })
  test.equal(app.spec.source.helm.values, '# top\na: null # gone\nb: {c: 1, d: "on"}\ne: null\n')
  argo.values(app, { b = null }, { nulls = "delete" })
  test.equal(argo.values(app), { a = null, e = null })
end)

test("valuesObject is patched in place, and reading it gives a copy", function()
  local text =
    "spec:\n  source:\n    helm:\n      valuesObject:\n        a: 1 # one\n        b: ~\n"
  local app = yaml.parse(text)
  argo.values(app).a = 5
  test.equal(yaml.dump(app), text)
  argo.values(app, { a = 2 })
  test.equal(yaml.dump(app), (text:gsub("1", "2")))
end)

test("reading adds nothing, and a plain table is patched too", function()
  local app = { spec = { source = { repoURL = "r" } } }
  test.equal(argo.values(app), {})
  test.equal(app.spec.source.helm, nil)
  argo.values(app, { a = { b = 1 } })
  argo.values(app, { a = { c = 2 } })
  test.equal(app.spec.source.helm, { valuesObject = { a = { b = 1, c = 2 } } })
end)

test("of several sources, the Helm one is taken, or else must be named", function()
  local app =
    tree.copy { spec = { sources = { { repoURL = "r", ref = "values" }, { chart = "a" } } } }
  argo.values(app, { x = 1 })
  test.equal(app.spec.sources[2].helm.valuesObject, { x = 1 })
  table.insert(app.spec.sources, { repoURL = "r", chart = "b", helm = { values = "x: 2" } })
  test.fails(function()
    argo.values(app)
  end, "there are 2", "source = NAME")
  test.equal(argo.values(app, nil, { source = "b" }), { x = 2 })
  test.equal(argo.values(app.spec.sources[3]), { x = 2 })
end)

test("bad values are refused at their line", function()
  local head = "spec:\n  source:\n    helm:\n      values:"
  for text, message in pairs {
    [" |\n        a: 1\n        b: c: d\n"] = ":6: ",
    [" |\n        - a\n"] = ":4: Helm values must be a map, not a list",
    ["\n        a: 1\n"] = "name it valuesObject",
  } do
    test.fails(function()
      argo.values(yaml.parse(head .. text))
    end, message)
  end
end)

test("parameters force only the strings that Helm would retype", function()
  local values =
    yaml.parse "{a: 'TRUE', b: 'null', c: '-12', d: '012', e: '1.10', f: false, g: null}"
  test.equal(argo.parameters(values), {
    { name = "a", value = "TRUE", forceString = true },
    { name = "b", value = "null", forceString = true },
    { name = "c", value = "-12", forceString = true },
    { name = "d", value = "012" },
    { name = "e", value = "1.10" },
    { name = "f", value = "false" },
    { name = "g", value = "null" },
  })
end)

test("a dollar stays text, unless variables are wanted", function()
  local values = { a = "$ARGOCD_APP_NAME" }
  test.equal(argo.parameters(values)[1].value, "$$ARGOCD_APP_NAME")
  test.equal(argo.parameters(values, { variables = true })[1].value, "$ARGOCD_APP_NAME")
end)

test("what no parameter can say is refused", function()
  test.equal(json.dump(argo.parameters {}), "[]")
  test.fails(function()
    argo.parameters { a = { b = tree.list() } }
  end, "a.b an empty list", "argo.values")
  test.fails(function()
    argo.parameters { [""] = 1 }
  end, "empty key")
end)
