#!/usr/bin/env bash
# Recipes, -e, flags and parameters.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

put cm.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata: { name: a }  # kept
data: { k: v }
END

run --version
ok "--version" holds "$status $out" "0 gitops-lua "
run --help
ok "--help" holds "$status $out" "0 Usage" "--allow-read DIR"
run --fromat json -e 1
fails "a misspelt flag" "did you mean '--format'"
run -e 1 --format xml
fails "a bad value" "yaml or json"
run -e
fails "a missing value" "needs a value"
run cm.yaml
fails "a manifest in place of a recipe" "-e docs cm.yaml"
run rendr cm.yaml
fails "a misspelt command" "there is no command 'rendr'; did you mean 'render'?"
run help
fails "a flag without its dashes" "--help"
run .
fails "a folder in place of a recipe" "gitops-lua render ."
run -e docs mc.yaml
fails "a missing file" "mc.yaml" "did you mean 'cm.yaml'"

run -e docs cm.yaml
prints "-e prints documents" "$(<cm.yaml)"
run -e 'docs[1].metadata.name' - <cm.yaml
prints "a string from standard input" "a"
run -e '{ 1, "on" }'
prints "other values as YAML" $'- 1\n- "on"'
run -e 'docs[1].data' --format=json -- cm.yaml
prints "--format json" $'{\n  "k": "v"\n}'
run -e 'pipeline(docs):prefix "x-"' cm.yaml
ok "a pipeline" holds "$out" "name: x-a }  # kept"
run -e '#docs' cm.yaml ./cm.yaml '*.yaml'
prints "a file named twice counts once" "1"
run -e 'emit(docs) io.write "# between" emit { a = 1 }' cm.yaml
prints "text between documents" "$(<cm.yaml)"$'\n# between\n---\na: 1'
run -e 'emit(docs) docs[1].data.k = "later"' cm.yaml
prints "emit takes a snapshot" "$(<cm.yaml)"
while read -r edit; do
  run -e "local d = tree.copy { l = { 2, 1 } } local l = d.l emit(d) $edit"
  prints "which $edit leaves alone" $'l:\n- 2\n- 1'
done <<'END'
l[1] = 3
table.insert(l, 3)
table.remove(l)
table.sort(l)
table.move(l, 1, 1, 2)
tree.set(d, "l", 3)
tree.delete(d, "l")
END
run -e 'local d = tree.copy { apiVersion = "v1", kind = "Pod", spec = { volumes = {} } } emit(d, d.spec)' --no-validate
prints "a part that is emitted too stays apart" $'apiVersion: v1\nkind: Pod\nspec:\n  volumes: []\n---\nvolumes: {}'
run -e 'local d = tree.copy { n = 1 } emit(d, { n = 2 }, d) d.n = 3 emit(d, d)'
prints "snapshots keep their order" $'"n": 1\n---\n"n": 2\n---\n"n": 1\n---\n"n": 3\n---\n"n": 3'
run -e 'params.declare { size = { type = "integer", default = 1 } } emit(params) return params'
prints "params can be emitted, though it refuses to be asked for a kind" $'size: 1\n---\nsize: 1'
run -e 'local d = tree.copy { a = 1 }
  local step = coroutine.wrap(function() emit(d) coroutine.yield() emit(d) error "late" end)
  step() d.a = 2 pcall(step) io.write "# text\n" emit(d) d.a = 3'
prints "snapshots outlast a yield and a caught error" $'a: 1\n---\na: 2\n# text\n---\na: 2'
run -e 'local d = tree.copy {} local l = d for _ = 1, 2000 do l.a = {} l = l.a end emit(d) d.b = 1'
fails "what is too deep to copy is refused" "-e:1: values nest deeper than the limit"
run -e 'print("now", { a = 1 }) emit(docs) error "late"' cm.yaml
fails "print goes to standard error, even when the run fails" $'now\ta: 1' "-e:1: late"
run -e $'docs[1].absent.key\n' cm.yaml
fails "the last step of an expression is on its own line" "-e:1: attempt to index"
run -e '"--" .. 1 -- a comment'
prints "an expression may end with a comment" "--1"
run -e 'setmetatable({ a = 1 }, { __metatable = true }), print(setmetatable({ b = 2 }, { __metatable = true }))'
is "a table with a protected metatable prints" "$status $out $err" "0 a: 1 b: 2"
run -e 'error { code = 7 }'
fails "an error that is no string" '-e:1: {"code":7}'
run -e 'tree.delete(docs[1], "data.x")' cm.yaml
is "a message runs from the data to the recipe" "$err" "cm.yaml:4: nothing matches data.x: data has no key 'x'"$'\n  at -e:1'

put sub/lib/greet.lua <<<'return function(name) return "hello " .. name end'
put sub/name.txt <<<'there'
printf '\xEF\xBB\xBF#!/usr/bin/env gitops-lua\r\nio.write(require "lib.greet"(fs.read "name.txt"), arg[1], yaml.load(arg[2]).kind)\r\n' >sub/recipe.lua
run sub/recipe.lua -- --x cm.yaml
prints "paths start at the recipe, and arguments at the working folder" $'hello there\n--xConfigMap'

put values.yaml <<<'{ a: { b: 1, c: 2 }, s: file }'
run -e 'json.dump(params)' --set-string s=1 --set 'a.b=null,tag=1.10,l={x,2},m[1].k=true,e=a\,b' --values values.yaml
prints "params are filled as Helm fills values" \
  '{"a":{"b":null,"c":2},"s":"1","tag":"1.10","l":["x",2],"m":[null,{"k":true}],"e":"a,b"}'
run -e params --set password
fails "--set without a value" "--set:" "key=value"

put declared.lua <<'END'
params.declare { count = { default = 1 }, tag = { type = "string", required = true, help = "to deploy" } }
io.write(json.dump(params), tostring(params[arg[1] or "count"]))
END
run declared.lua --set tag=7
prints "declared parameters get defaults and types" '{"tag":"7","count":1}1'
run declared.lua
fails "a required parameter" "'tag' (to deploy) is required"
run declared.lua --set tag=7,cuont=2
fails "an undeclared parameter" "did you mean 'count'"
run declared.lua --set tag=7 cuont
fails "reading an undeclared parameter" "declared.lua:2" "did you mean 'count'"
run declared.lua --set tag=7,count=many
fails "a parameter of the wrong type" "must be an integer, not a string"

put twice.yaml <<<$'a: 1\na: 2'
run -e 'yaml.load "twice.yaml".a + yaml.load "twice.yaml".a'
is "a repeated key warns once" "$out $err" \
  "4 twice.yaml:2: warning: the key 'a' repeats the one at twice.yaml:1; the last wins"$'\n  at -e:1'
run -e 'json.dump "a\xFF"'
ok "bytes that are not UTF-8 warn" holds "$out $err" '"a�"' "warning" "U+FFFD"

run -e 'merge.deep({ items = { 1 } }, { items = { 2 } }, { keys = { item = "name" } })'
ok "a misspelt path of list keys warns" holds "$status $err" "0 -e:1: warning" "did you mean 'items'"
run -e 'k8s.namespace({ { apiVersion = "example.com/v1", kind = "ClusterIssuer" } }, "a")[1].metadata'
ok "an unknown kind that sounds cluster-wide warns" holds "$out $err" "namespace: a" "--schema"

put base.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata: { name: argocd-cm }
data:
  repositories: |
    - url: https://example.com/a
    - url: https://example.com/b
END
sed '/example.com\/a/d' base.yaml >less.yaml
run -e 'k8s.override(docs, yaml.load "less.yaml")' base.yaml
ok "an override that drops embedded entries warns" \
  holds "$status $err" "0 less.yaml:5: warning" "data.repositories" "[url=https://example.com/a]" "tree.embedded"
run -e 'k8s.override(docs, yaml.load "base.yaml")' less.yaml
prints "one that only adds entries does not" "$(<base.yaml)"

put circle/a.lua <<<'return require "b"'
put circle/b.lua <<<'return require "a"'
put circle/main.lua <<<'require "a"'
run circle/main.lua
fails "modules that require each other" "circle/a.lua is required while it is still loading"
put list-values.yaml <<<'[1]'
run -e params --values list-values.yaml
fails "--values takes only maps" "list-values.yaml:1" "needs a map, not a list"
run -e 'emit "text"'
fails "emit takes no text" "io.write prints text"

done_testing
