test("pairs and next go in sorted order", function()
  local mixed = { b = 1, B = 1, a = 1, [10] = 1, [2] = 1, [1.5] = 1, [true] = 1, [false] = 1 }
  local by_pairs, by_next = {}, {}
  for key in pairs(mixed) do
    by_pairs[#by_pairs + 1] = key
  end
  for key in next, mixed do
    by_next[#by_next + 1] = key
    mixed[key] = nil
  end
  test.equal(by_pairs, { false, true, 1.5, 2, 10, "B", "a", "b" })
  test.equal(by_next, by_pairs)
  test.fails(function()
    pairs { [{}] = 1 }
  end, "differ from run to run")
end)

test("walks of one table with next can nest", function()
  local set, seen = { a = 1, b = 1, c = 1 }, {}
  for outer in next, set do
    for inner in next, set do
      seen[#seen + 1] = outer .. inner
    end
  end
  test.equal(table.concat(seen, " "), "aa ab ac ba bb bc ca cb cc")
end)

test("table.sort is stable", function()
  local items = {}
  for id = 1, 2000 do
    items[id] = { id = id, group = id * 7 % 3 }
  end
  table.sort(items, function(a, b)
    return a.group < b.group
  end)
  for position = 2, #items do
    local a, b = items[position - 1], items[position]
    assert(a.group < b.group or a.group == b.group and a.id < b.id)
  end
end)

test("no address is printed", function()
  test.equal(
    { tostring {}, tostring(print), ("%5d%% %s"):format(1, {}) },
    { "table", "function", "    1% table" }
  )
  test.fails(function()
    return ("%p"):format {}
  end, "%p")
  test.fails(function()
    math.randomseed()
  end, "seed")
end)

test("an undefined global is an error, with the near miss", function()
  test.fails(function()
    return _G.yamll
  end, "'yamll'", "did you mean 'yaml'")
  load "assigned_nil = nil"()
  assert(load "return assigned_nil"() == nil)
end)

test("the ways out of the sandbox are closed", function()
  for _, name in ipairs { "debug", "package", "dofile", "loadfile", "collectgarbage" } do
    test.fails(function()
      return _G[name]
    end, "not available")
  end
  test.fails(function()
    return io.open
  end, "io.open is not available")
  test.fails(function()
    return os.execute
  end, "os.execute is not available")
  test.fails(function()
    return os.getenv "HOME"
  end, "--allow-env HOME")
  test.fails(function()
    return require "host.files"
  end, "cannot read")
  test.fails(function()
    setmetatable({}, { __gc = print })
  end, "__gc")
  assert(string.dump == nil and getmetatable "" == false)
  assert(select(2, load("\27Lua", "chunk", "b")):find "binary chunk")
  assert(load "return _G"() == _G)
end)

test(
  "no finalizer gets in by a field that is filled later, or by the stdlib's metatables",
  function()
    test.fails(function()
      setmetatable({}, { __gc = false })
    end, "__gc")
    local shared = getmetatable(pipeline {})
    shared.__gc = print
    test.fails(function()
      pipeline {}
    end, "__gc")
    shared.__gc = nil
  end
)

test("a table that was made weak afterwards cannot be walked", function()
  local metatable = {}
  local weak = setmetatable({ a = {} }, metatable)
  metatable.__mode = "v"
  test.fails(function()
    pairs(weak)
  end, "weak table")
end)

test("a message about a key runs none of the key's code", function()
  local key = setmetatable({}, { __tostring = error })
  test.fails(function()
    return null[key]
  end, "cannot index null (the field 'table')")
  test.fails(function()
    tree.list(1)[key] = 1
  end, "cannot set item table of a list")
end)

test("modules answer to require", function()
  assert(require "yaml" == yaml and require "string" == string)
end)

test("a misspelt function has its near miss", function()
  test.fails(function()
    yaml.laod "x"
  end, "did you mean 'load'")
end)

test("emit loses no document after a nil", function()
  test.fails(function()
    emit { {}, nil, {} }
  end, "holes")
end)
