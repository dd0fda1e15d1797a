local POD = [[
metadata:
  annotations:
    a.b/c: dotted
  labels:
spec:
  containers:
    - name: app
      ports: [{ containerPort: 80 }]
    - name: proxy
]]

local function as_plain(value)
  if type(value) ~= "table" then
    return value
  end
  local plain = {}
  for key, item in pairs(value) do
    plain[key] = as_plain(item)
  end
  return plain
end

for form, convert in pairs { tree = tree.copy, ["plain table"] = as_plain } do
  local function pod()
    return convert(yaml.parse(POD))
  end

  test("get and select in a " .. form, function()
    test.equal(tree.get(pod(), 'metadata.annotations["a.b/c"]'), "dotted")
    test.equal(tree.get(pod(), "spec.containers[2].name"), "proxy")
    test.equal(
      tree.get(pod(), "spec.containers[name=app].ports[containerPort=80]"),
      { containerPort = 80 }
    )
    test.equal(tree.get(pod(), "metadata.labels", "null is absent"), "null is absent")
    test.equal(tree.get(pod(), "spec.containers[3].name", 7), 7)
    test.equal(tree.select(pod(), "spec.containers[*].name"), { "app", "proxy" })
  end)

  test("set in a " .. form, function()
    local doc = pod()
    tree.set(doc, "metadata.labels.team", "web")
    tree.set(doc, "spec.containers[*].env[1]", { name = "A" })
    tree.set(doc, "spec.containers[3]", { name = "new" })
    doc.spec.containers[1].env[1].name = "B"
    test.equal(doc.metadata.labels, { team = "web" })
    test.equal(tree.select(doc, "spec.containers[*].env[*].name"), { "B", "A" })
    test.equal(doc.spec.containers[3].name, "new")
  end)

  test("delete and ensure in a " .. form, function()
    local doc = pod()
    tree.delete(doc, "spec.containers[*]")
    tree.delete(doc, "metadata.annotations")
    tree.ensure(doc, "metadata.labels").a = "b"
    table.insert(tree.ensure(doc, "spec.volumes"), { name = "v" })
    test.equal(doc.metadata, { labels = { a = "b" } })
    test.equal({ #doc.spec.containers, doc.spec.volumes }, { 0, { { name = "v" } } })
  end)

  test("an edit that matches nothing in a " .. form, function()
    local doc = pod()
    test.fails(function()
      tree.set(doc, "spec.containers[name=proxi].image", "x")
    end, "did you mean 'proxy'")
    test.fails(function()
      tree.delete(doc, "spec.contaners")
    end, "did you mean 'containers'")
    test.fails(function()
      tree.set(doc, "spec.containers[9].image", "x")
    end, "has 2 items")
    test.fails(function()
      tree.set(doc, "spec.containers.image", "x")
    end, "is a list")
    test.fails(function()
      tree.set(doc, "spec.containers[1].name.x", "x")
    end, "is a string")
    test.fails(function()
      tree.set(doc, "spec.contaners[1].image", "x")
    end, "did you mean 'containers'")
    test.fails(function()
      tree.set(doc, "spec.containers[3].image", "x")
    end, "has 2 items")
    test.fails(function()
      tree.set(doc, "metadata.annotations.a.b/c", "x")
    end, '["a.b/c"]')
    test.fails(function()
      tree.get(doc, "spec.containers[*]")
    end, "tree.select")
    tree.set(doc, "spec.volumes[name=v].x", 1, { optional = true })
    tree.delete(doc, "status", { optional = true })
    test.equal(doc, pod())
  end)
end

test("a bad path or option says what is wrong", function()
  local doc = yaml.parse(POD)
  test.fails(function()
    tree.get(doc, "spec.containers[0]")
  end, "count from 1")
  test.fails(function()
    tree.get(doc, "spec.containers[1")
  end, "not closed")
  test.fails(function()
    tree.get(doc, "a..b")
  end, "name is missing")
  test.fails(function()
    tree.get(nil, "a")
  end, "tree.get", "not nil")
  test.fails(function()
    tree.delete(doc, "a", { optinal = true })
  end, "did you mean 'optional'")
end)

test("diff lists paths that get can follow", function()
  local old, new = { ["a.b"] = 1, list = { 1, 2 } }, { ["a.b"] = 2, list = { 1 }, added = {} }
  test.equal(tree.diff(old, new), {
    { path = '["a.b"]', old = 1, new = 2 },
    { path = "list[2]", old = 2 },
    { path = "added", new = {} },
  })
  test.equal(tree.get(old, tree.diff(old, new)[1].path), 1)
end)

test("type and list", function()
  local types = {}
  for position, value in ipairs { {}, { 1 }, tree.list(), null, "", 1, 1.5, true } do
    types[position] = tree.type(value)
  end
  test.equal(table.concat(types, " "), "map list list null string number number boolean")
end)

test("origins survive copies and merges", function()
  local merged = merge.deep(tree.copy(yaml.parse(POD)), { spec = { paused = true } })
  test.equal(
    tree.origin(merged, "spec.containers[2].name"),
    { file = "(YAML text)", line = 9, column = 13 }
  )
  assert(tree.origin(merged, "spec.paused").file:find "tree_test.lua$")
  assert(tree.origin(merged, "spec.missing") == nil)
  test.equal(tree.origin(yaml.parse "é: [ü, x]", "é[2]").column, 8)
end)

test("embedded JSON stays JSON, in its layout", function()
  local doc = { pretty = '{\n\t"a": 1\n}\n', tight = '{"a":1}' }
  tree.embedded(doc, "*", function(value)
    value.b = { "on" }
  end)
  test.equal(
    doc,
    { pretty = '{\n\t"a": 1,\n\t"b": [\n\t\t"on"\n\t]\n}\n', tight = '{"a":1,"b":["on"]}' }
  )
end)

test("embedded YAML keeps its ending, and may start empty", function()
  local doc = yaml.parse 'a: |-\n  # c\n  x: 1\nb: ""\nc: "x:   1"\n'
  tree.embedded(doc, "a", function(value)
    value.y = 2
  end)
  tree.embedded(doc, "b", function()
    return { z = 3 }
  end)
  tree.embedded(doc, "c", function() end)
  test.equal(yaml.dump(doc), 'a: |-\n  # c\n  x: 1\n  "y": 2\nb: |\n  z: 3\nc: "x:   1"\n')
end)

test("a fault in embedded YAML names the line of the outer text", function()
  local doc = yaml.parse "data:\n  config: |\n    a: 1\n    b: c: d\n"
  test.fails(function()
    tree.embedded(doc, "data.config", print)
  end, "(YAML text):4:")
  test.fails(function()
    tree.embedded(doc, "data", print)
  end, "not a string")
  test.fails(function()
    tree.embedded(yaml.parse "a: false", "a", print)
  end, "a is a boolean, not a string")
end)

test("an edit of embedded text that returns a stray scalar is refused", function()
  test.fails(function()
    tree.embedded({ a = "items: [x]" }, "a", function(value)
      return table.remove(value.items)
    end)
  end, "returned a string")
end)

test("reading through a plain table leaves it as it is", function()
  local heir = setmetatable({}, { __index = { a = { b = 1 } } })
  test.equal(tree.get(heir, "a.b"), 1)
  assert(rawget(heir, "a") == nil)
end)

test("results that are empty are still lists", function()
  local results =
    { tree.diff(1, 1), tree.select({}, "a"), k8s.find({}, {}), fs.glob "*.none", yaml.parse_all "" }
  test.equal(json.dump(results), "[[],[],[],[],[]]")
  local pod = { apiVersion = "v1", kind = "Pod", spec = { volumes = {} } }
  assert(json.dump({ kind = "List", items = { pod } }):find '"volumes":%[%]')
end)
