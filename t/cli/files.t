#!/usr/bin/env bash
# Which files a path names, and what the sandbox keeps out.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

put apps/b.yml <<<'name: b'
put apps/a.YAML <<<'name: a'
put apps/c/d.json <<<'{"name": "d1"} {"name": "d2"}'
put apps/chart/Chart.yaml <<<'name: chart'
put apps/chart/templates/t.yaml <<<'name: {{ .x }}'
put apps/.hidden/h.yaml <<<'name: hidden'
put apps/notes.txt <<<'name: notes'
ln -s .. apps/c/loop

names() {
  run -e "table.concat(tree.select(yaml.load_all '$1', '[*].name'), ' ')"
}
names apps
prints "a folder" "a b d1 d2 chart"
names 'apps/**/*.yaml'
prints "a glob" "chart"
names 'apps/*.toml'
fails "a glob that matches nothing" "no YAML or JSON file matches"
run -e '#yaml.load_all("none", { optional = true })'
prints "unless it is optional" "0"
put apps/list.lua <<<'io.write(table.concat(fs.glob "[a-c]*/*.*", " "), " ", tostring(fs.exists "none"))'
run apps/list.lua
prints "fs.glob gives paths that fs.read takes" "c/d.json chart/Chart.yaml false"

printf 'a: é\r\n' | iconv -f UTF-8 -t UTF-16 >wide.yaml
run -e 'docs[1].a' wide.yaml
prints "UTF-16" "é"

put outside/private.yaml <<<'password: made-up'
put outside/module.lua <<<'return 1'
mkdir inside
ln -s ../outside inside/link
ln -s ../outside/private.yaml inside/link.yaml
for code in 'fs.read "../outside/private.yaml"' 'fs.read "link/private.yaml"' 'fs.exists "../outside/none"' \
  'yaml.load_all "."' 'fs.glob "../outside/*"' 'require "link.module"' "fs.read '$PWD/outside/private.yaml'"; do
  put inside/recipe.lua <<<"print($code)"
  run inside/recipe.lua
  fails "refused: $code" "recipe.lua:1" "--allow-read"
done
put inside-too/private.yaml <<<'a: 1'
put inside/recipe.lua <<<'fs.read "../inside-too/private.yaml"'
run inside/recipe.lua
fails "a neighbour whose name starts the same" "--allow-read"
mkdir .git
run inside/recipe.lua
prints "the root is the enclosing checkout" ""
rmdir .git

run -e 'fs.write("new.txt", "x")'
fails "writing needs a flag" "--allow-write"
run --allow-write inside -e 'fs.write("inside/link/new.txt", "x")'
fails "and does not follow a link out" "--allow-write"
run --allow-write inside -e 'fs.write("inside/none/../../new.txt", "x")'
fails "or dots" "cannot find"
run --allow-write made -e 'yaml.save("made/a/b.json", { k = 1 }) error(yaml.load_all "made"[1].k)'
ok "a read sees the write, and a failure drops it" test "$status$err" = "2-e:1: 1" -a ! -e made
run --allow-write made -e 'yaml.save("made/a/b.json", { k = 1 })'
is "a success keeps it" "$(<made/a/b.json)" $'{\n  "k": 1\n}'

VISIBLE=yes run --allow-env VISIBLE -e 'os.getenv "VISIBLE"'
prints "--allow-env" "yes"
run --max-memory 16M -e 'local t = {} while true do t[#t + 1] = {} end'
fails "Lua's own memory counts" "--max-memory"
run --max-memory 32M -e 'for _ = 1, 2e4 do yaml.parse(("- x\n"):rep(20)) end return "done"'
prints "garbage does not" "done"
run --timeout 0.2 -e '("a"):rep(40):find(("a*"):rep(40) .. "b")'
fails "--timeout stops even a pattern" "--timeout"
truncate -s 300M huge.yaml
run -e docs huge.yaml
fails "a file past the limit" "256 MiB"

put shop/Chart.yaml <<<'{apiVersion: v2, name: shop, version: 1.0.0}'
put shop/templates/web/service.yaml <<<$'kind: Service\nname: {{ .Values.name }}'
put shop/templates/plain.yaml <<<'kind: Plain'
put other/templates/app.yaml <<<'name: {{ .cluster }}'
for command in check render "-e docs"; do
  # shellcheck disable=SC2086
  run $command shop/templates/web/service.yaml
  fails "$command of a chart's template names the chart" "service.yaml:2" "gitops-lua render shop"
  # shellcheck disable=SC2086
  run $command other/templates/app.yaml
  fails "$command of any other template says to quote" "quote the value"
done
cd shop/templates/web || exit 1
run check service.yaml
fails "a chart's template is known from its own folder" "gitops-lua render ../.."
cd ../../.. || exit 1
run -e 'docs[1].kind' shop/templates/plain.yaml
prints "a template that is YAML can be read" "Plain"

done_testing
