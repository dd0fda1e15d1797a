local function application(sources)
  return { apiVersion = "argoproj.io/v1alpha1", kind = "Application", spec = { sources = sources } }
end

local function pod(containers)
  return { apiVersion = "v1", kind = "Pod", spec = { containers = containers } }
end

test("deep: nulls", function()
  local base, overlay = { a = 1, b = null }, { a = null, c = { d = null } }
  test.equal(merge.deep(base, overlay), { b = null, c = {} })
  test.equal(
    merge.deep(base, overlay, { nulls = "keep" }),
    { a = null, b = null, c = { d = null } }
  )
  test.equal(merge.deep(base, yaml.parse "# empty"), base)
end)

test("deep: lists", function()
  local base, overlay = { l = { 1, { a = 2 } } }, { l = { { a = 2 }, 3, 3 } }
  test.equal(merge.deep(base, overlay), overlay)
  test.equal(merge.deep(base, overlay, { lists = "append" }).l, { 1, { a = 2 }, { a = 2 }, 3, 3 })
  test.equal(merge.deep(base, overlay, { lists = "union" }).l, { 1, { a = 2 }, 3 })
  test.equal(json.dump(merge.deep(base, { l = {} })), '{"l":[]}')
  test.fails(function()
    merge.deep(base, overlay, { lists = "apend" })
  end, "did you mean 'append'")
end)

test("deep: keys, also for lists inside lists", function()
  local base =
    { groups = { { name = "g", rules = { { alert = "a", wait = 1 }, { alert = "b" } } } } }
  local overlay =
    { groups = { { name = "g", rules = { { alert = "c" }, { alert = "a", wait = 2 } } } } }
  local merged =
    merge.deep(base, overlay, { keys = { groups = "name", ["groups[*].rules"] = "alert" } })
  test.equal(
    merged.groups[1].rules,
    { { alert = "a", wait = 2 }, { alert = "b" }, { alert = "c" } }
  )
end)

test("a merge keeps the text of the base, and the comments of new entries", function()
  local base = yaml.parse "a:\n  # kept\n  b: 'x' # too\n\nc: [1]\n"
  local overlay = yaml.parse "a:\n    b: z\n    # new\n    d: 0644\nc:\n- 1\n"
  test.equal(
    yaml.dump(merge.deep(base, overlay)),
    "a:\n  # kept\n  b: z # too\n  # new\n  d: 0644\n\nc: [1]\n"
  )
end)

test("keys: an earlier way must not be contradicted", function()
  local base = application { { repoURL = "r", ref = "a" }, { repoURL = "r", path = "p" } }
  local function sources(patch)
    return merge.strategic(base, { spec = { sources = { patch } } }).spec.sources
  end
  test.equal(sources({ ref = "a", targetRevision = "2" })[1].targetRevision, "2")
  test.equal(sources({ repoURL = "r", ref = "b" })[2], { repoURL = "r", path = "p", ref = "b" })
  test.equal(#sources { repoURL = "r", path = "q" }, 3)
  test.equal(sources { ref = "a", ["$patch"] = "delete" }, { { repoURL = "r", path = "p" } })
  test.fails(function()
    sources { repoURL = "r" }
  end, "matches 2 items")
end)

test("a custom resource merges by its CRD's list types", function()
  local crd = yaml.parse [[
spec:
  group: example.com
  names: { kind: Zone }
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          properties:
            records: { x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [host, type] }
            tags: { x-kubernetes-list-type: set }
]]
  local base = yaml.parse [[
apiVersion: example.com/v1
kind: Zone
metadata: { finalizers: [a] }
records: [{ host: h, type: A }, { host: h, type: MX }]
tags: [p]
plain: [p]
]]
  local patch =
    yaml.parse "{ metadata: { finalizers: [b] }, records: [{ host: h, type: MX, ttl: 1 }], tags: [q], plain: [q] }"
  local merged = merge.strategic(base, patch, { crd = crd })
  test.equal(merged.records, { { host = "h", type = "A" }, { host = "h", type = "MX", ttl = 1 } })
  test.equal(
    { merged.tags, merged.plain, merged.metadata.finalizers },
    { { "p", "q" }, { "q" }, { "b", "a" } }
  )
end)

test("strategic: no null or directive is left, and no content lost", function()
  local base = pod { { name = "a", image = "i" }, { name = "b" } }
  local patch = yaml.parse [[
spec:
  securityContext: { $patch: replace, runAsUser: 1 }
  containers:
    - { name: a, $patch: replace, args: [x] }
    - { name: c, image: null, $setElementOrder/env: [] }
]]
  test.equal(merge.strategic(base, patch).spec, {
    securityContext = { runAsUser = 1 },
    containers = { { name = "a", args = { "x" } }, { name = "c" }, { name = "b" } },
  })
end)

test("strategic: a fault names the patch's line", function()
  test.fails(function()
    merge.strategic(pod { { name = "a" } }, yaml.parse "spec:\n  containers:\n    - image: x\n")
  end, "(YAML text):3:", "no 'name'")
end)

test("json_patch follows the RFC where kubectl does not", function()
  for _, path in ipairs { "/l/-1", "/l/01", "/l/2", "/missing" } do
    test.fails(function()
      merge.json_patch({ l = { 1, 2 } }, { { op = "replace", path = path, value = 0 } })
    end, "cannot replace " .. path)
  end
  test.equal(merge.json_patch({ a = 1 }, { { op = "add", path = "", value = { 2 } } }), { 2 })
end)

test("json_patch says what is wrong with an operation", function()
  for message, operation in pairs {
    ["has no 'value'"] = { op = "add", path = "/b" },
    ["'path' must be a string"] = { op = "remove", path = 1 },
    ["'/a' is an integer"] = { op = "remove", path = "/a/b" },
    ["'drop' is no JSON patch operation"] = { op = "drop", path = "/a" },
    ["there is no key 'b'"] = { op = "move", from = "/b", path = "/b" },
  } do
    test.fails(function()
      merge.json_patch({ a = 1 }, { operation })
    end, message)
  end
end)

test("strategic refuses a directive of the wrong shape", function()
  for message, patch in pairs {
    ["$retainKeys must be a list"] = { ["$retainKeys"] = "a" },
    ["since the patch sets its order"] = { ["$setElementOrder/a"] = { 1 }, a = 1 },
  } do
    test.fails(function()
      merge.strategic(pod {}, patch)
    end, message)
  end
end)

test("json_patch moves an entry with its comments", function()
  local base = yaml.parse "a:\n  # about\n  k: 1 # c\n  m: 2\nb:\n  z: 3\n"
  local moved = merge.json_patch(base, { { op = "move", from = "/a/k", path = "/b/q" } })
  test.equal(yaml.dump(moved), "a:\n  m: 2\nb:\n  z: 3\n  # about\n  q: 1 # c\n")
end)
