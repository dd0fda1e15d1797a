-- Each case is a text, an edit, and the exact text that must result.

local function case(name, before, edit, after)
  test(name, function()
    local docs = yaml.parse_all(before)
    test.equal(yaml.dump_all(docs), before)
    load("local d, docs = ...; " .. edit)(docs[1], docs)
    test.equal(yaml.dump_all(docs), after)
  end)
end

case(
  "an equal value keeps its spelling",
  "a: 1.10\nb: 0644\nc: [ x ]\n",
  "d.a, d.b, d.c = 1.1, 420, { 'x' }",
  "a: 1.10\nb: 0644\nc: [ x ]\n"
)
case(
  "quoting stays",
  "a: 'x'  # c\nb: \"x\"\n",
  "d.a, d.b = \"it's\", 'z'",
  "a: 'it''s'  # c\nb: \"z\"\n"
)
case(
  "a tab on a blank line does not follow a deeper copy of the entry above it",
  "a: x\n \t\n",
  "d.b = tree.copy(d)",
  "a: x\nb:\n  a: x\n  \n"
)
case(
  "a block stays a block",
  "a: | # c\n    x\nb: >\n  x\n",
  "d.a, d.b = 'z', 'w\\n'",
  "a: |- # c\n    z\nb: >\n  w\n"
)
case(
  "a `<<` needs no braces in a list",
  "- [<<: {a: 1}]\n",
  "d[1][1].b = 2",
  "- [{<<: {a: 1}, b: 2}]\n"
)
case("a dash in a flow is quoted once a blank follows", "[ -, b ]\n", "d[2] = nil", '[ "-" ]\n')
case("and so is one that is a key", "{ -, b }\n", "d.b = nil", '{ "-" }\n')
case("and one that ends a pair", "[ a: -, b ]\n", "d[2] = nil", '[ a: "-" ]\n')
case(
  "an alias of a number stays a key while that is the same",
  "a: &k 1\nb: &j on\n*k : x\n*j : z\n",
  "d.b = false",
  'a: &k 1\nb: &j false\n*k : x\n"true": z\n'
)
case(
  "a null that opened its file gets a marker after another document",
  "~\n---\na: 1\n",
  "table.insert(docs, 1, { b = 2 })",
  "b: 2\n---\n~\n---\na: 1\n"
)
case(
  "a tab does not lead the line after a new plain scalar, whatever the break",
  "a: ['b'\r\t, c]\r",
  "d.a[1] = 1",
  "a: [1\r , c]\r"
)
case(
  "the line after a joined file's mark is not written twice",
  "a: 1\n---\n\u{FEFF}--- [b]\n",
  "table.insert(docs, 2, { c = 1 })",
  "a: 1\n---\nc: 1\n---\n--- [b]\n"
)
case(
  "a merge may use an anchor of its own list",
  "<<:\n - &a {x: 1}\n - *a\nb: 1\n",
  "d.b = 2",
  "<<:\n - &a {x: 1}\n - *a\nb: 2\n"
)
case(
  "a tab does not lead a line of a flow that moves into a block",
  "{k\n\t}\n",
  "docs[1] = { a = d }",
  "a: {k\n }\n"
)
case("a tab does not follow a dash", "- x\t# c\n", "d[1] = { 1 }", "- # c\n  - 1\n")
case(
  "a comment does not touch a pair's new value",
  "[k: []# c\n]\n",
  "d[1].k = 1",
  "[k: 1 # c\n]\n"
)
case("a bracket does not touch a pair's colon", "[k: &x]\n", "d[2] = d[1]", "[k: &x , {k: }]\n")
case("nor a tab a new null", "a: [&x\n\t]\n", "d.a[2] = null", "a: [&x , null\n ]\n")
case("a CR does not join the next LF", 'a:\n k: "\r \n"\n', "docs[1] = d.a", 'k: "\n\n"\n')
case(
  "a tag stays with the %TAG line that gives it its meaning",
  "%TAG !! tag:other:\n---\na: !!int x\n---\nb: !!int 1\n",
  "local first = tree.copy(d); d.m = docs[2]; docs[2].m = first",
  "%TAG !! tag:other:\n---\na: !!int x\nm:\n  b: 1\n---\nb: !!int 1\nm:\n  a: x\n"
)
case(
  "and so does that of a key",
  "%TAG !e! tag:yaml.org,2002:\n---\nm:\n  !e!int 010: x\n",
  "docs[1] = d.m",
  "010: x\n"
)
case(
  "binary data does not depend on a %TAG line",
  "%TAG !! tag:other:\n---\na: 1\n",
  "d.a = '\\xFF'",
  "%TAG !! tag:other:\n---\na: !<tag:yaml.org,2002:binary> /w==\n"
)
case(
  "an alias of a number is the key that its spelling gives",
  "a: &k 1e6\n*k : x\nb: &k 1000000\n*k : z\n",
  "d.b = nil",
  'a: &k 1e6\n*k : x\n"1000000": z\n'
)
case("an alias of a tagged key stays", "&k !!int 1: *k\n", "d.b = 2", "&k !!int 1: *k\nb: 2\n")
case(
  "a key that is a block scalar is quoted when it moves",
  "? |\n x\n \ty\n: 1\n",
  "docs[1] = { a = d }",
  'a:\n  "x\\n\\ty\\n": 1\n'
)
case("a key does not become a marker", "a:\n  --- b: 1\n", "docs[1] = d.a", '"--- b": 1\n')
case("nor does an item", "[\na, --- b]\n", "table.remove(d, 1)", "[\n --- b]\n")
case("nor one that gains a blank", "[a,\n---, b\n]\n", "table.remove(d)", "[a,\n ---\n]\n")
case("an alias of a typed key stays", "&k 80: *k\nb: *k\n", "d.b = '80'", '&k 80: *k\nb: "80"\n')
case("a key that is only a tag", "!!str : 1\n", "d[''] = { k = 1 }", '"":\n  k: 1\n')
case("a scalar becomes a map", "a: 1 # c\nb: 2\n", "d.a = { k = 1 }", "a: # c\n  k: 1\nb: 2\n")
case("a map becomes a scalar", "a: # c\n  k: 1\nb: 2\n", "d.a = 1", "a: 1 # c\nb: 2\n")
case("an empty value is filled", "a:   # c\n", "d.a = 1", "a: 1   # c\n")
case(
  "a new entry goes before the blank line",
  "a:\n    k: 1\n\nb: 2\n",
  "d.a.m = { n = 1 }",
  'a:\n    k: 1\n    m:\n        "n": 1\n\nb: 2\n'
)
case(
  "a new list is indented like the others",
  "a:\n  - 1\n",
  "d.b = { { k = 1, m = 2 } }",
  "a:\n  - 1\nb:\n  - k: 1\n    m: 2\n"
)
case("a missing final newline stays missing", "a: 1\nb: 2", "d.b = 3", "a: 1\nb: 3")
case("a block at the very end keeps its value", "a: |\n  x", "d.b = 1", "a: |-\n  x\nb: 1\n")
case(
  "a delete takes its own comments only",
  "a: 1\n\n# apart\n\n# about b\nb: 2\n  # below b\nc: 3\n",
  "d.b = nil",
  "a: 1\n\n# apart\n\nc: 3\n"
)
case("a delete doubles no blank line", "a: 1\n\nb: 2\n\nc: 3\n", "d.b = nil", "a: 1\n\nc: 3\n")
case("a delete joins no paragraphs", "a: 1\n\nb: 2\nc: 3\n", "d.b = nil", "a: 1\n\nc: 3\n")
case("the header outlives the first key", "# header\na: 1\nb: 2\n", "d.a = nil", "# header\nb: 2\n")
case("the next key moves up to the dash", "- a: 1\n  b: 2\n", "d[1].a = nil", "- b: 2\n")
case("an emptied block", "a: # c\n  - 1\n", "table.remove(d.a)", "a: [] # c\n")
case(
  "a sort moves comments, not blank lines",
  "l:\n# two\n- 2 # b\n\n# one\n- 1\n",
  "table.sort(d.l)",
  "l:\n# one\n- 1\n\n# two\n- 2 # b\n"
)
case(
  "remove and insert is a move",
  "l:\n- a\n# bee\n- 'b' # c\n",
  "table.insert(d.l, 1, table.remove(d.l))",
  "l:\n# bee\n- 'b' # c\n- a\n"
)
case(
  "a copied block is shifted",
  "a:\n  k: |\n    x\n  # c\n  m: 1\n",
  "d.b = { d.a }",
  "a:\n  k: |\n    x\n  # c\n  m: 1\nb:\n- k: |\n    x\n  # c\n  m: 1\n"
)
case("a comment cannot join a new block", "a: 1\n    # c\n", "d.a = 'x\\n'", "a: |\n  x\n# c\n")
case(
  "a flow stays a flow",
  "a: { k: 1 }\nb: [x,y]\n",
  "d.a.m = { 1 }; table.insert(d.b, 1, 'w')",
  "a: { k: 1, m: [1] }\nb: [w,x,y]\n"
)
case("a replaced flow stays a flow", "a: [x]\n", "d.a = { 'p', 'q, r' }", 'a: [p, "q, r"]\n')
case(
  "a tall flow keeps its comments",
  "a: [\n  1, # one\n  2 # two\n]\n",
  "table.remove(d.a, 1); table.insert(d.a, 3)",
  "a: [\n  2, # two\n  3\n]\n"
)
case("an empty flow grows into a block", "a: {} # c\n", "d.a.k = 1", "a: # c\n  k: 1\n")
case(
  "an edited alias is written out",
  "a: &x { k: 1 }\nb: *x\nc: *x\n",
  "d.b.k = 2",
  "a: &x { k: 1 }\nb: { k: 2 }\nc: *x\n"
)
case("aliases outlive their anchor", "a: &x 1\nb: *x\n", "d.a = nil", "b: 1\n")
case(
  "an inherited key is overridden",
  "a: &x { k: 1, m: 2 }\nb:\n  <<: *x\n",
  "d.b.k = 3",
  "a: &x { k: 1, m: 2 }\nb:\n  <<: *x\n  k: 3\n"
)
case(
  "an inherited key is deleted",
  "a: &x { k: 1, m: 2 }\nb:\n  <<: *x\n",
  "d.b.k = nil",
  "a: &x { k: 1, m: 2 }\nb:\n  m: 2\n"
)
case(
  "documents keep their separators",
  "---\na: 1\n--- # two\nb: 2\n---\n",
  "table.insert(docs, 2, { c = 3 })",
  "---\na: 1\n---\nc: 3\n--- # two\nb: 2\n---\n"
)
case(
  "the new first document needs no marker",
  "a: 1\n---\nb: 2\n",
  "table.remove(docs, 1)",
  "b: 2\n"
)
case("a text of comments alone", "# nothing yet\n", "docs[1] = { a = 1 }", "# nothing yet\na: 1\n")
case(
  "text from elsewhere takes on the indentation and line ends",
  "a:\r\n  - 1\r\n",
  "d.b = yaml.parse 'k:\\n     m: |\\n        x\\nl:\\n- 1 # c\\n'",
  "a:\r\n  - 1\r\nb:\r\n  k:\r\n    m: |\r\n      x\r\n  l:\r\n    - 1 # c\r\n"
)

case(
  "a rebuilt list keeps the comments of its items",
  "l:\n# one\n- k: 1\n# two\n- k: 2\n- 'x' # c\n",
  "d.l[2].k = 3; d.l = { 'x', d.l[2], 4 }",
  "l:\n- 'x' # c\n# two\n- k: 3\n- 4\n"
)
case(
  "a replaced map keeps what is the same",
  "m:\n  z: 0644 # c\n  gone: 1\n  b: 2\n",
  "d.m = { a = 0, b = 3, z = 420 }",
  "m:\n  z: 0644 # c\n  b: 3\n  a: 0\n"
)

test("strings that any YAML reader would retype are quoted", function()
  for text in
    ("y No ON null ~ 1.10 0644 0o17 0x1F 1e3 1_000 1:30 .inf 2024-01-15 706798e8 << ="):gmatch "%S+"
  do
    test.equal(yaml.dump(text), ('"%s"\n'):format(text))
  end
  for text in ("1.2.3 100m v1 a:b 10.0.0.1/8 --flag yess"):gmatch "%S+" do
    test.equal(yaml.dump(text), text .. "\n")
  end
end)

test("multi-line strings are literal wherever YAML allows", function()
  test.equal(
    yaml.dump { a = " x\n", b = "x\n\n", c = "\tx\nz", d = "x\r\n" },
    'a: |2\n   x\nb: |+\n  x\n\nc: |2-\n  \tx\n  z\nd: "x\\r\\n"\n'
  )
end)

test("numbers", function()
  test.equal(
    yaml.dump { 6 / 2, 0.1 + 0.2, 1e-7, 1e21 },
    "- 3\n- 0.30000000000000004\n- 1.0e-7\n- 1.0e+21\n"
  )
  test.equal(
    json.dump(yaml.parse "[123456789012345678901234, 1e-7]"),
    "[123456789012345678901234,1e-7]"
  )
end)

test("JSON becomes block YAML, with the keys that lead a manifest first", function()
  test.equal(yaml.dump(json.parse '{"b": ["on", 1.0], "a": {}}'), 'b:\n- "on"\n- 1\na: {}\n')
  test.equal(
    yaml.dump { data = 1, kind = 2, name = 3, apiVersion = 4 },
    "apiVersion: 4\nkind: 2\nname: 3\ndata: 1\n"
  )
end)

test("U+2028 and U+0085 are no line breaks in JSON that moves", function()
  local holder = tree.copy { text = '{\n "a": {\n  "k": "\u{2028}x\u{85}y"\n }\n}' }
  tree.embedded(holder, "text", function(value)
    value.a.copy = value.a
  end)
  test.equal(json.parse(holder.text).a.copy.k, "\u{2028}x\u{85}y")
end)

test("bytes that are not UTF-8 are written as binary, and read back", function()
  local written = yaml.dump { a = "\xFF\0" }
  test.equal(written, "a: !!binary /wA=\n")
  test.equal(yaml.parse(written).a, "\xFF\0")
end)
