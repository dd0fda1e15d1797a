#!/usr/bin/env bash
# The REPL with piped input. repl_terminal.t has what needs a terminal.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"
export GITOPS_LUA_HISTORY=$SCRATCH/history

put web.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata: { name: web, namespace: shop }
data:
  level: info # or debug
---
apiVersion: v1
kind: Secret
metadata:
  name: dev
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"data":{"token":"bWFkZS11cC10b2tlbg=="},"kind":"Secret"}'
data:
  token: bWFkZS11cC10b2tlbg==
stringData:
  name: dev
END

run <<<'1 + 1'
prints "no arguments start it, without a prompt" 2
ok "or a history" test ! -e "$GITOPS_LUA_HISTORY"
run repl web.yaml <<<docs
prints "resources are a table" "#  KIND       NAMESPACE  NAME  ORIGIN
1  ConfigMap  shop       web   web.yaml:1
2  Secret                dev   web.yaml:7"
run repl web.yaml <<<$'docs[1].data\n.level\n:upper()\nnil\n_, null, {}'
prints "a tree is YAML, and _ is the last result" $'level: info # or debug\ninfo\nINFO\nnil\nINFO\nnull\n{}'
run repl <<<$'t = { f = print }\nt.t = t\nt'
prints "a table that is no data is outlined" $'f: function\nt: table'
run repl < <(printf '\xef\xbb\xbfx = [[a\r\nb]]\r\n#x -- no line break')
prints "a script saved on Windows" 3

run repl <<'END'
local count, step <const> = 0, 2
local function add()
  local inner = "local" -- local
  count = count + step
end
add() add()
local unset local text = "s" for i = 1, 2 do local hidden = i end
count, unset, text
1 +
  2
END
prints "locals last, shared with their closures" $'4\nnil\ns\n3'
run repl <<<$'do local inner = 1 end\ninner'
fails "but not those of a block" "repl:2: the variable 'inner' is not defined"

run repl <<<$'x = 1\nx = = 2\nx = 3; error "boom"\n1 + )\nx\nif x then'
is "errors lose nothing, and decide the status" "$status:$out" "2:3"
ok "each names its line" holds "$err" "repl:2: unexpected symbol" "repl:3: boom" "repl:4: unexpected symbol near ')'" \
  "'end' expected"
run repl --max-memory 32M <<<$'x = 1\n#("x"):rep(1 << 30)\nx'
ok "nor does running out of memory" holds "$status:$out:$err" "2:1:" "not enough memory"
run repl --timeout 0.2 <<<'while true do end'
fails "--timeout ends an entry" "--timeout"

run repl web.yaml <<<$'docs[1].data.level = 1\nemit(docs[1])'
ok "what is emitted is validated" failed_with 1 "repl:1:" "data.level"
run repl --allow-write . <<<$'fs.write("lost", "x") error "no"\nfs.write("kept", "y")\nfs.exists "lost"'
is "an entry writes its files only if it succeeds" "$out:$(cat kept):$(ls lost 2>/dev/null)" "false:y:"
run repl <<<'fs.write("refused", "x")'
fails "the sandbox holds" "--allow-write"
run repl --set a.b=1 <<<params
prints "params are filled" $'a:\n  b: 1'

run repl web.yaml <<<$'docs[1].data.level = "warn"\nwhy(docs[1], "data.level")'
ok "why names the entry that set a value, and what it replaced" holds "$status:$out" 0: repl:1 warn web.yaml:5 info

run repl <<<'help(k8s.replicas)'
ok "help on a function, with its options" holds "$out" "k8s.replicas(docs: Tree[]" "Sets the replica count" "optional?: boolean"
run repl <<<$'help(yaml)\nhelp "helm.Options"\nhelp(pipeline({}).sort)\nhelp(text.trunc)\nhelp'
ok "on a module, a type, a stage, and at large" holds "$status:$out" 0: yaml.load_all kube_version Pipeline:sort Shortens Ctrl-C
run repl <<<'help "yaml.lod"'
fails "or a near miss" "did you mean 'yaml.load'"

for entry in 'docs[2]' 'docs[2].data' 'docs[2].data.token' '{ docs[2].data, 1 }' 'tree.get(docs[2], "data")' \
  'tree.get(docs[2], "data.token")' 'tree.select(docs, "[*].data")' 'docs[2].metadata' \
  'why(docs[2], "data.token")' 'why(docs[2].data, "token")' 'why(docs[2])' 'why(docs[2].metadata)' 'emit(docs)' \
  'select(2, next(docs[2].metadata.annotations))' 'for _, v in pairs(docs[2].data) do print(v) end' \
  'text.b64dec(docs[2].data.token)' 'error(docs[2].data.token)' 'io.write(secret.key(docs[2], "token"))'; do
  run repl web.yaml <<<"$entry"
  is "$entry is redacted" "$(grep -o -e '<redacted>' -e bWFkZS11 -e made-up <<<"$out$err" | sort -u)" "<redacted>"
done
run repl web.yaml <<<$'docs[2].stringData.name\ndocs[2].metadata.name'
prints "a short value is hidden by position alone" $'<redacted>\ndev'
run -e 'print(docs[2].data, docs[1].data)' web.yaml
is "print hides a Secret's data in recipes too" "$err" $'token: <redacted>\tlevel: info # or debug'

put app.yaml <<'END'
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: shop, namespace: argocd }
spec:
  project: default
  destination: { name: prod, namespace: shop }
  source: { repoURL: https://git.example.com/shop.git, path: web }
END
render=(repl --render app.yaml --repo "https://git.example.com/shop.git=$PROJECT/recipes/chart-patch")
run "${render[@]}" <<<docs
ok "--render gives the resources, by Application" holds "$status:$out" 0: APPLICATION prod/shop Deployment deployment.yaml:
run "${render[@]}" <<<'why(docs[1], "spec.replicas")'
ok "and why follows them into the chart" holds "$status:$out" 0: deployment.yaml: values.yaml:
run "${render[@]}" --stop-at-apps <<<'docs[1].kind'
prints "or the Applications" Application
run repl --render "$PROJECT/recipes/bump.lua" --set tag=9 <<<'tree.select(docs, "[*].spec.template.spec.containers[*].image")'
ok "or what a recipe emits" holds "$out" "example.com/web:9"
run repl "$PROJECT/recipes/bump.lua" </dev/null
fails "a recipe needs --render" "add --render"
run repl missing.yaml </dev/null
fails "a missing file" missing.yaml

done_testing
