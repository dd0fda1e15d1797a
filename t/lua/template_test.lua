local APP = [[
# The web tier.
name: '{{ .name }}'  # from the inventory
replicas: "{{ .replicas }}"
ports: [80, 443]
"{{ .name }}/tier": front
script: |
  echo {{ .name }}
  echo done
]]

test("expand keeps comments and styles", function()
  local app = template.expand(yaml.parse(APP), { name = "web", replicas = 3 })
  test.equal(
    yaml.dump(app),
    [[
# The web tier.
name: 'web'  # from the inventory
replicas: "3"
ports: [80, 443]
web/tier: front
script: |
  echo web
  echo done
]]
  )
end)

test("expand keeps origins, and leaves its input alone", function()
  local original = yaml.parse(APP)
  local app = template.expand(original, { name = "web", replicas = 3 })
  test.equal(tree.origin(app, "replicas").line, 3)
  app.ports[1] = 8080
  test.equal(yaml.dump(original), APP)
end)

test("one tree expands with different data and options", function()
  local original = yaml.parse "a: '{{ .x }}'"
  test.equal(template.expand(original, { x = 1 }).a, "1")
  test.equal(template.expand(original, { x = 1000000 }, { dialect = "helm" }).a, "1e+06")
  test.equal(template.expand(original, {}, { dialect = "argo" }).a, "<no value>")
  test.equal(template.expand(original, {}, { missingkey = "zero" }).a, "")
  test.equal(template.expand(original, {}, { delims = { "[[", "]]" } }).a, "{{ .x }}")
end)

test("typed gives a lone action the type of its value", function()
  local data = { n = 3, on = false, list = { "a" } }
  local got = template.expand({
    count = "{{ add .n 1 }}",
    on = "{{ .on }}",
    list = "{{ .list }}",
    none = '{{ index . "none" }}',
    text = "n={{ .n }}",
    ["{{ .n }}"] = "key",
  }, data, { typed = true })
  local want = { count = 4, on = false, list = { "a" }, none = null, text = "n=3", ["3"] = "key" }
  test.equal(got, want)
end)

test("a typed collection is a copy", function()
  local data = yaml.parse "labels: {app: web}"
  template.expand({ a = "{{ .labels }}" }, data, { typed = true }).a.app = "other"
  test.equal(data.labels.app, "web")
end)

test("skip leaves what its paths lead to", function()
  local rules = { { name = "a", expr = "{{ $labels.x }}" }, { name = "b", expr = "{{ 1 }}" } }
  local got = template.expand({ rules = rules }, {}, { skip = { "rules[name=a].expr", "absent" } })
  test.equal({ got.rules[1].expr, got.rules[2].expr }, { "{{ $labels.x }}", "1" })
end)

test("skip finds its key in a map that another was deleted from", function()
  local doc = yaml.parse "{ a: 1, b: '{{ 2 }}', c: '{{ 3 }}' }"
  doc.a = nil
  test.equal(template.expand(doc, {}, { skip = { "b" } }), { b = "{{ 2 }}", c = "3" })
end)

test("skip applies to each of a list of documents", function()
  local docs = yaml.parse_all "a.b: '{{ x }}'\nc: '{{ 1 }}'\n---\nc: '{{ 2 }}'\nd: '{{ y }}'\n"
  local got = template.expand(docs, {}, { skip = { "d", '["a.b"]', "[2].c" } })
  test.equal(got, { { ["a.b"] = "{{ x }}", c = "1" }, { c = "{{ 2 }}", d = "{{ y }}" } })
end)

test("keys that become the same are refused", function()
  test.fails(function()
    template.expand(yaml.parse "web: 1\n'{{ .name }}': 2", { name = "web" })
  end, ":2:", "both become 'web'")
end)

test("an error names the line inside a literal block", function()
  test.fails(function()
    template.expand(yaml.parse "a: 1\nb: |\n  fine\n  {{ .nmae }}\n", { name = "web" })
  end, ":4: at <.nmae>", "did you mean 'name'")
end)

test("render names the template and its line", function()
  test.fails(function()
    template.render("\n{{ uper .x }}", {}, { name = "motd.tpl" })
  end, 'motd.tpl:2: function "uper" not defined', "upper")
end)

test("templates cannot change the caller's data", function()
  local data = yaml.parse "m: {a: 1}"
  test.equal(template.render('{{ $_ := set .m "a" 2 }}{{ .m.a }}', data), "2")
  test.equal(template.render([[{{ tpl `{{ unset .m "a" }}` . }}]], data), "map[]")
  test.equal(data.m.a, 1)
end)

test("Lua functions take and give values, and hide the library's", function()
  local funcs = {
    pair = function(a, b)
      return { first = a, second = b }
    end,
    upper = function(word)
      return template.render("<{{ . }}>", word)
    end,
  }
  local text = '{{ (pair (list 1) nil).first }} {{ "a" | upper }}'
  test.equal(template.render(text, nil, { funcs = funcs }), "[1] <a>")
end)

test("a Lua function's error gets the template's line", function()
  local funcs = {
    check = function()
      error("no such team", 0)
    end,
  }
  test.fails(function()
    template.render("\n\n{{ check }}", nil, { funcs = funcs })
  end, "template:3: error calling check: no such team")
  test.equal(template.render "{{ 1 }}", "1")
end)

test("recursion through a Lua function ends", function()
  local funcs = {}
  function funcs.again()
    return template.render("{{ again }}", nil, { funcs = funcs })
  end
  test.fails(funcs.again, "stack overflow")

  local deep = { "{{ below }}" }
  for _ = 1, 990 do
    deep = { deep }
  end
  function funcs.below()
    return template.expand(deep, {}, { funcs = funcs })
  end
  test.fails(funcs.below, "stack overflow")
end)

test("bad options are named", function()
  test.fails(function()
    template.render("", nil, { dialect = "helmm" })
  end, "helm")
  test.fails(function()
    template.render("", nil, { delims = { "[[" } })
  end, "delims must be two strings")
end)

test("text has the functions of templates", function()
  test.equal(text.b64dec(text.b64enc "pass\0word"), "pass\0word")
  test.equal(text.trunc(8, text.sha256sum "a"), "ca978112")
  test.equal(text.regexSplit("\\s+", "a  b", -1), { "a", "b" })
  test.equal(text.semverCompare(">=1.29-0", "v1.34.2-gke.100"), true)
  test.equal(text.join(",", {}), "")
  test.equal({ text.base64 "a", text.sha256 "a" }, { "YQ==", text.sha256sum "a" })
end)

test("text fails where Sprig would hide a fault", function()
  test.fails(function()
    text.b64dec "not base64"
  end, "illegal base64 data")
  test.fails(function()
    text.regexMatch("(?=a)", "a")
  end, "lookahead")
  test.fails(function()
    return text.sha256summ
  end, "did you mean 'sha256sum'")
end)

test("the default dialect takes data for the Go type that a function wants", function()
  test.equal(template.render("{{ round 1.26 1 .one }}", { one = 1 }), "1.2")
  test.equal(template.render('{{ (semver "1.2.0").LessThan .v }}', { v = "1.10.0" }), "true")
  test.equal(template.render('{{ get (split "." "a.b") "_1" }}', {}), "b")
end)
