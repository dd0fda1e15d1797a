local function keys_of(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  return keys
end

test("a tree looks like a table", function()
  local doc = yaml.parse "z: 1\na: [x, null]\n9000: port\n"
  test.equal(type(doc), "table")
  test.equal(keys_of(doc), { "z", "a", "9000" })
  test.equal({ next(doc) }, { "z", 1 })
  test.equal({ #doc.a, doc.a[1], doc[9000] }, { 2, "x", "port" })
  assert(doc.a[2] == null and doc.a[3] == nil and doc.a.name == nil)
  test.equal(table.concat(yaml.parse "[a, b]", "+"), "a+b")
end)

test("there is one proxy for each node", function()
  local doc = yaml.parse "a: {}\nb: {}\n"
  local seen = { [doc.a] = true }
  assert(doc.a == doc.a and doc.a ~= doc.b and seen[doc.a])
end)

test("assignment copies, except of a node to its own slot", function()
  local doc = yaml.parse "a: { k: 1 }\n"
  local held = doc.a
  doc.a = doc.a or {}
  doc.b = held
  held.k = 2
  test.equal(doc, { a = { k = 2 }, b = { k = 1 } })
end)

test("a write to an empty table that was copied in is an error", function()
  local doc = yaml.parse "a: 1"
  local labels = doc.labels or {}
  doc.labels = labels
  test.fails(function()
    labels.team = "web"
  end, "copied into a tree at", "tree.ensure")
end)

test("a loop may delete as it goes", function()
  for _, iterate in ipairs {
    pairs,
    function(map)
      return next, map
    end,
  } do
    local doc, visited = yaml.parse "{ a: 1, b: 2, c: 3, d: 4 }", 0
    for key in iterate(doc) do
      doc[key], visited = nil, visited + 1
    end
    test.equal({ visited, doc }, { 4, {} })
  end
end)

test("next goes on from a deleted key that had been deleted and set before", function()
  for _, size in ipairs { 3, 40 } do
    local map, visits = tree.copy {}, 0
    for number = 1, size do
      map["key" .. number] = number
    end
    map.key1 = nil
    map.key1 = 1
    for key in next, map do
      visits = visits + 1
      if key == "key1" then
        map[key] = nil
      end
    end
    test.equal(visits, size)
  end
end)

test("next gives the first key that is left, as a large map is used as a queue", function()
  local queue = tree.copy {}
  for number = 1, 200 do
    queue["key" .. number] = number
    if number > 40 then
      test.equal({ next(queue) }, { "key" .. number - 40, number - 40 })
      queue[next(queue)] = nil
    end
    if number % 70 == 0 then
      test.equal(#keys_of(queue), 40)
    end
  end
end)

test("lists have no holes", function()
  local list = yaml.parse "[a, b, c]"
  list[3] = nil
  list[3] = "z"
  test.equal(list, { "a", "b", "z" })
  test.fails(function()
    list[1] = nil
  end, "table.remove")
  test.fails(function()
    list[5] = "x"
  end, "next free position is 4")
  test.fails(function()
    list.name = "x"
  end, "on a list")
end)

test("an empty table is decided by its first write, or by the schema", function()
  local doc = tree.copy { args = {}, labels = {}, none = {} }
  table.insert(doc.args, "x")
  doc.labels.a = "b"
  test.equal(json.dump(doc), '{"args":["x"],"labels":{"a":"b"},"none":{}}')
  local pod = { apiVersion = "v1", kind = "Pod", spec = { containers = {}, nodeSelector = {} } }
  test.equal(
    json.dump(pod),
    '{"apiVersion":"v1","kind":"Pod","spec":{"containers":[],"nodeSelector":{}}}'
  )
end)

test("what is not data is refused, with its path", function()
  local cycle = {}
  cycle.me = cycle
  test.fails(function()
    tree.copy(cycle)
  end, "contains itself")
  test.fails(function()
    tree.copy { a = { 1, nil, 3 } }
  end, "at a:", "holes")
  test.fails(function()
    tree.copy { 1, name = 2 }
  end, "named keys")
  test.fails(function()
    tree.copy { a = { print } }
  end, "at a[1]:", "function")
  test.fails(function()
    tree.copy { a = 0 / 0 }
  end, "NaN")
  test.fails(function()
    tree.copy { [2] = 1, ["2"] = 2 }
  end, "both a string and an integer")
end)

test("indexing null says what to do", function()
  test.fails(function()
    return yaml.parse("annotations:").annotations.x
  end, "null", "tree.ensure")
end)

test("raw access refuses trees", function()
  local doc = yaml.parse "a: 1"
  test.fails(function()
    rawget(doc, "a")
  end, "table expected")
  test.fails(function()
    setmetatable(doc, {})
  end, "table expected")
  assert(getmetatable(doc) == false)
end)

test("table functions keep held items live", function()
  local list = yaml.parse "[{ id: 1 }, { id: 2 }, { id: 3 }]"
  local third = list[3]
  test.equal(table.remove(list, 1), { id = 1 })
  table.insert(list, 1, { id = 0 })
  table.move(list, 2, 3, 1)
  third.seen = true
  test.equal(list, { { id = 2 }, { id = 3 }, { id = 3, seen = true } })
  assert(table.remove(tree.list()) == nil)
  test.fails(function()
    table.insert(list, 9, 1)
  end, "out of bounds")
  test.fails(function()
    table.insert(third, 1)
  end, "needs a list")
end)

test("a list that changes during its sort is refused", function()
  local list = yaml.parse "[3, 2, 1]"
  test.fails(function()
    table.sort(list, function(a, b)
      table.remove(list)
      return a < b
    end)
  end, "changed while")
end)

test("a proxy outlives the tree it came from", function()
  local inner = yaml.parse("a:\n  # kept\n  b: [1]\n").a
  for _ = 1, 100 do
    yaml.parse "garbage: [1, 2, 3]"
  end
  test.equal(yaml.dump(inner), "# kept\nb: [1]\n")
end)

test("a tree stays one key while the proxies of others come and go", function()
  local list = tree.list()
  for position = 1, 200 do
    list[position] = { position = position }
  end
  local kept = {}
  for position = 1, #list, 10 do
    kept[list[position]] = position
  end
  for round = 1, 5 do
    -- Enough garbage for Lua to collect, and so to free the numbers of the other proxies.
    for _ = 1, 20 do
      local _ = ("x"):rep(1000000)
    end
    local held = {}
    for step = 1, #list do
      local position = (step + round * 37) % #list + 1
      held[position] = list[position]
    end
    for position, item in ipairs(held) do
      test.equal(item.position, position)
      test.equal(kept[item], position % 10 == 1 and position or nil)
    end
  end
end)

test("after a delete, a value that holds its own map goes to the right key", function()
  local map = yaml.parse "{ a: 1, b: 2, c: 3 }"
  map.a = nil
  map.b = { old = map }
  test.equal(map, { b = { old = { b = 2, c = 3 } }, c = 3 })
end)

test("an empty table empties a map or a list, and leaves an empty list one", function()
  local doc = yaml.parse "{ map: { a: 1 }, list: [1], empty: [] }"
  doc.map, doc.list, doc.empty = {}, {}, {}
  doc.map.b = 2
  table.insert(doc.list, 3)
  test.equal(json.dump(doc), '{"map":{"b":2},"list":[3],"empty":[]}')
end)

test("table.move lengthens a list", function()
  local list = yaml.parse "[1, 2]"
  test.equal(table.move(list, 1, 2, 2), { 1, 1, 2 })
end)
