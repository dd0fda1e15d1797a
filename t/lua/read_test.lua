local function refuses(parse, text, ...)
  local parts = { ... }
  test("refuses " .. json.dump(text), function()
    test.fails(function()
      parse(text)
    end, table.unpack(parts))
  end)
end

refuses(yaml.parse, "a: 1\nb: {{ .x }}\n", ":2:", "quote the value")
refuses(yaml.parse, "a:\n- {{ x }}-app\n", ":2:", "quote the value")
refuses(yaml.parse, "a:\n\tb: 1\n", ":2:", "spaces, not tabs")
refuses(yaml.parse, "```yaml\na: 1\n```\n", ":1:", "Markdown fence")
refuses(yaml.parse, "a: 1\n{% if x %}\nb: 2\n", ":2:", "Jinja")
refuses(yaml.parse, 'a: 1\nb: "open\nc: 2\n', ":2:", "quote")
refuses(yaml.parse, "a: [1, 2\nb: 3\n", "[ opened at (YAML text):1")
refuses(yaml.parse, "a:\u{A0}1\nb: 2\n", ":2:", "no-break space")
refuses(yaml.parse, "a: Error: x\n", ":1:", "quote a value")
refuses(yaml.parse, 'a: "\\d+"\n', ":1:", "single quotes")
refuses(yaml.parse, "a: &default 1\nb: *defualt\n", ":2:", "did you mean 'default'")
refuses(yaml.parse, "a: 1\nb: \27\n", ":2:", "U+001B")
refuses(yaml.parse, "a: 1\n---\nb: 2\n", ":3:", "yaml.parse_all")
refuses(json.parse, '{\n  "a": 1,\n}', ":2:", "invalid JSON", "comma")
refuses(json.parse, '{\n"a": [[{}], "[{"],\n"b": x,\n"c": 1\n}', ":3:", "invalid JSON")
refuses(json.parse, '[\r\n1,\r\n"\\q",\r\n2,\r\n3]', ":3:", "invalid escape")
refuses(json.parse, '\n"\\q"\n\n', ":2:", "invalid escape")
refuses(yaml.parse_all, "a: 1\n\u{FEFF}---\nb: 2\n", ":2:", "byte order mark")
refuses(yaml.parse, "? b\n#\n c:\t?\u{FEFF}", ":3:", "invalid YAML")
refuses(json.parse, "", "empty")
for _, text in ipairs {
  "{a: 1}",
  "[1,]",
  "[01]",
  "['a']",
  "[1] x",
  "1 2",
  "[NaN]",
  '"a\nb"',
  "[1e999]",
  "// c\n1",
  '{"a" 1}',
  "[",
  "]",
  '"',
  '{"a":}',
  "[1 2]",
  "{1:2}",
} do
  refuses(json.parse, text, "invalid JSON")
end

test("text that is not UTF-8 names its line", function()
  test.fails(function()
    yaml.parse "a: 1\n# caf\xE9\n"
  end, ":2:", "UTF-8")
end)

test("nesting has a limit, in both syntaxes", function()
  for _, parse in ipairs { yaml.parse, json.parse } do
    assert(parse(("["):rep(1000) .. ("]"):rep(1000)))
    test.fails(function()
      parse(("["):rep(1001) .. ("]"):rep(1001))
    end, "nest deeper")
  end
end)

test("JSON that is no YAML", function()
  local long_key = ("k"):rep(2000)
  local text = '\t{"a"\n: "\\ud83d\\ude80\\/\\u0000", "' .. long_key .. '": "x \u{2028} \u{85}"}'
  test.equal(json.parse(text), { a = "🚀/\0", [long_key] = "x \u{2028} \u{85}" })
  test.equal(yaml.parse(text), json.parse(text))
end)

test("JSON scalars and options", function()
  test.equal(
    { json.parse " 1.5 ", json.parse '"a"', json.parse "null", json.parse "false" },
    { 1.5, "a", null, false }
  )
  test.equal(
    json.dump(json.parse '{"b":[1],"a":"<\\n"}', { indent = 1, sort_keys = true }),
    '{\n "a": "<\\n",\n "b": [\n  1\n ]\n}'
  )
end)

test("empty documents are left out", function()
  test.equal(yaml.parse_all "---\n# none\n---\na: 1\n---\nnull\n---\nfalse\n", { { a = 1 }, false })
  assert(yaml.parse "" == null)
end)

test("joined files may each have a byte order mark", function()
  local text = "\u{FEFF}a: 1\n---\n\u{FEFF}b: 2\n"
  test.equal(yaml.parse_all(text), { { a = 1 }, { b = 2 } })
  test.equal(yaml.dump_all(yaml.parse_all(text)), text)
end)

test("a directive that ends in part of a character is refused", function()
  test.fails(function()
    yaml.parse "%p p\xD2"
  end, ":1:")
end)

test("in JSON, a byte that is not UTF-8 reads as U+FFFD", function()
  test.equal(json.parse '["a\xFFb", 1]', { "a\u{FFFD}b", 1 })
end)
