local sets = require "argo/sets"

local calls = 0

argo.generator("shards", function(parameters)
  calls = calls + 1
  local elements = {}
  for shard = 1, tonumber(parameters.count) do
    elements[shard] = { name = (parameters.prefix or "s") .. shard, disk = { size = shard } }
  end
  return elements
end)

local function shards(count, prefix)
  return sets.plugin("shards", { count = count, prefix = prefix })
end

local function named(set, name)
  set.spec.template.metadata = { name = name }
  return set
end

local function matrix(...)
  return { matrix = { generators = { ... } } }
end

local function freeze_alike(set)
  local frozen = argo.freeze(set)
  assert(not yaml.dump(frozen):find "plugin:")
  test.equal(argo.expand(yaml.parse(yaml.dump(frozen))), argo.expand(set))
  return frozen.spec.generators
end

test("a plugin's results gain its input and values, and pass its selector", function()
  local entry = shards(3)
  entry.plugin.values = { claim = "{{ .name }}-data" }
  entry.selector = { matchLabels = { ["disk.size"] = "2" } }
  local apps = argo.expand(sets.with(entry))
  test.equal(#apps, 1)
  test.equal(json.parse(apps[1].metadata.annotations.all), {
    name = "s2",
    disk = { size = 2 },
    generator = { input = { parameters = { count = 3 } } },
    values = { claim = "s2-data" },
  })
  freeze_alike(sets.with(entry))
end)

test("without goTemplate, results are flattened", function()
  local set = named(sets.with(shards(2)), "{{name}}-{{disk.size}}")
  set.spec.goTemplate = nil
  test.equal(sets.names(argo.expand(set)), "s1-1 s2-2")
  test.equal(freeze_alike(set)[1].list.elements[1], { name = "s1", ["disk.size"] = "1" })
end)

test("in a matrix, a generator runs once for each distinct input", function()
  local regions = sets.list({ id = "a", n = 1 }, { id = "b", n = 2 }, { id = "c", n = 1 })
  local set = named(sets.with(matrix(regions, shards "{{ .n }}")), "{{ .id }}-{{ .name }}")
  calls = 0
  test.equal(sets.names(argo.expand(set)), "a-s1 b-s1 b-s2 c-s1")
  test.equal(calls, 2)
  test.equal(#freeze_alike(set)[1].list.elements, 4)
end)

test("a function stands in for a generator that asks a service", function()
  local entry =
    { pullRequest = { github = { repo = "shop" }, values = { id = "pr{{ .number }}" } } }
  local set = named(sets.with(entry), "{{ .repo }}-{{ .values.id }}")
  test.fails(function()
    argo.expand(set)
  end, "cannot run offline", 'argo.generator("pullRequest"')
  argo.generator("pullRequest", function(_, spec)
    return { { repo = spec.github.repo, number = "7" } }
  end)
  test.equal(sets.names(argo.expand(set)), "shop-pr7")
  test.equal(freeze_alike(set)[1].pullRequest, nil)
end)

test("a plugin may have a built-in generator's name", function()
  argo.generator("list", function()
    return { { name = "plugin" } }
  end)
  local set = sets.with(sets.plugin "list", sets.list { name = "built-in" })
  test.equal(sets.names(argo.expand(set)), "plugin built-in")
end)

test("a misspelt plugin and bad results are errors", function()
  test.fails(function()
    argo.expand(sets.with(sets.plugin "shrads"))
  end, "did you mean 'shards'")
  for message, result in pairs {
    ["must return a list of maps, not a map"] = { name = "a" },
    ["item 2 from the generator 'bad' is a string"] = { {}, "b" },
    ["has holes"] = { { name = "a" }, nil, { name = "c" } },
  } do
    argo.generator("bad", function()
      return result
    end)
    test.fails(function()
      argo.expand(sets.with(sets.plugin "bad"))
    end, message)
  end
end)

test("freezing keeps the other generators live, and needs none of them", function()
  local git =
    { git = { repoURL = "https://example.com/absent.git", directories = { { path = "*" } } } }
  local set = named(sets.with(matrix(git, shards(1))), "{{ .name }}")
  test.equal(argo.freeze(set).spec.generators, {
    matrix(git, sets.list { name = "s1", disk = { size = 1 } }),
  })
  test.equal(set.spec.generators[1].matrix.generators[2], shards(1))
end)

test("freezing keeps a template, and the input where a template reads it", function()
  local entry = shards(1)
  entry.plugin.template = { spec = { project = "other" } }
  local set = named(sets.with(entry), "of-{{ .generator.input.parameters.count }}")
  test.equal(freeze_alike(set)[1].list.template, entry.plugin.template)
end)

test("freezing sees the input read past braces that pair badly", function()
  for _, action in ipairs { '{{ print "{" . }}', '{{ print "}" . }}', '{{ print "{{}}" . }}' } do
    local set = sets.with(shards(1))
    set.spec.template.metadata.annotations = { all = action }
    test.equal(
      argo.freeze(set).spec.generators[1].list.elements[1].generator.input.parameters.count,
      1
    )
  end
end)

test("results that look like templates stay text when frozen", function()
  argo.generator("braces", function()
    return { { name = "a", text = "{{ .id }}", nothing = null, values = "v" } }
  end)
  local set = sets.with(matrix(sets.list { id = "x" }, sets.plugin "braces"))
  test.equal(freeze_alike(set)[1].list.elements[1].text, "{{ .id }}")

  set = named(sets.with(sets.plugin "braces"), "{{name}}-{{values}}")
  set.spec.goTemplate = nil
  assert(freeze_alike(set)[1].list.elementsYaml)
end)

test("a plugin in a merge is frozen in place", function()
  local children = { shards(2), sets.list { name = "s2", disk = { size = 9 } } }
  local set = sets.with { merge = { mergeKeys = { "name" }, generators = children } }
  test.equal(freeze_alike(set)[1].merge.generators[2], children[2])
end)
