#!/usr/bin/env bash
# gitops-lua test: TAP, assertions, recipes under test, and snapshots.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

# gives NAME STATUS PART...: the last run exited so, and its output has each part.
gives() {
  ok "$1" holds "status $status: $out" "status $2: " "${@:3}"
}

run test
fails "a folder without tests is an error" "no test ran"

put tap/my_test.lua <<'END'
test("a # TODO b", function() end)
test("c", function() test.equal({ x = 1 }, { x = 2 }) end)
test.skip("d", "not yet")
test("outer", function() test("inner", function() end) test.skip "later" end)
END
run test tap
gives "results are TAP" 1 $'1..6\nok 1 - a \\# TODO b\nnot ok 2 - c' "ok 3 - d # SKIP not yet" "ok 4 - outer: inner" \
  "ok 5 - outer: later # SKIP"
gives "a failure has its line and the difference" 1 "# tap/my_test.lua:2: " $'#   x\n# -   2\n# +   1' "# 1 of 6 failed"
ok "prove reads them" holds "$(prove --norc --exec "$GITOPS_LUA test" tap/my_test.lua 2>&1)" "Failed test:  2"

put broken/a_test.lua <<<'test("first", function() end) nonsense()'
put broken/b_test.lua <<<'test("second", function() end)'
run test broken
gives "an error outside a test fails its file, and the next still runs" 1 \
  "not ok 2 - broken/a_test.lua" "'nonsense' is not defined" "ok 3 - second"

put apart/a_test.lua <<<'test("a", function() string.marker = 1 fs.write("new", "") params.declare {} end)'
put apart/b_test.lua <<<'test("b", function() assert(not string.marker and not fs.exists "new" and not params.x) end)'
run test apart --allow-write apart
gives "files share no state" 0 "ok 2 - b"
ok "and a test writes no file" test ! -e apart/new

put contains/a_test.lua <<'END'
local pod = { containers = { { name = "a", image = "x" }, { name = "b", image = "y", args = { "-v" } } } }
test("part", function() test.contains(pod, { containers = { { name = "b", args = { "-v" } } } }) end)
test("value", function() test.contains(pod, { containers = { { name = "b", image = "z", args = { "-v" } } } }) end)
test("order", function() test.contains(pod, { containers = { { name = "b" }, { name = "a" } } }) end)
test("key", function() test.contains(pod, { volumes = { { name = "v" } } }) end)
local password = { kind = "Secret", stringData = { password = "hunter22" } }
test("secret", function() test.contains(password, { stringData = { password = "other" } }) end)
END
run test contains
gives "test.contains" 1 $'\nok 1 - part' "not ok 2 - value" $'.image\n# -   z\n# +   "y"' \
  "not ok 3 - order" "not ok 4 - key" "not ok 5"
ok "it keeps a Secret's data hidden" lacks "$out" hunter22

put slips/a_test.lua <<'END'
test("empty", function() test.contains({ a = { 1 }, b = { c = 1 } }, { a = {}, b = {} }) end)
test("nil", function() test.contains(nil, { a = 1 }) end)
test("name", function() test.equals(1, 1) end)
test("text", function() test.fails(error, nil) end)
test("folder", function() test.run "." end)
END
run test slips
gives "slips in a test are named" 1 $'\nok 1' "test.contains: the value" "did you mean 'equal'" \
  "test.fails: each text" "use test.render" "4 of 5 failed"

put web/web.lua <<'END'
params.declare { replicas = { default = 1 }, name = { default = "web" } }
if params.replicas > 9 then finding(tree.copy { a = 1 }, "too many replicas") end
emit { apiVersion = "v1", kind = "ConfigMap", metadata = { name = params.name },
  data = { replicas = tostring(params.replicas), region = os.getenv "REGION" } }
END
put web/web_test.lua <<'END'
local function run(params) return test.run("web.lua", { params = params, env = { REGION = "eu" } }) end
test("params", function() test.equal(run { replicas = 3 }[1].data, { replicas = "3", region = "eu" }) end)
test("defaults", function() test.equal(run()[1].data.replicas, "1") end)
test("validation", function() test.fails(function() run { name = "A_B" } end, "metadata.name") end)
test("policy", function() test.fails(function() run { replicas = 10 } end, "too many") end)
test("valid", function()
  local docs = run()
  test.valid(docs)
  docs[1].data = "text"
  test.fails(function() test.valid(docs) end, "ConfigMap/web: data")
end)
END
run test web
gives "test.run and test.valid" 0 "1..5"
mkdir .git
put fleet/chart/Chart.yaml <<<$'apiVersion: v2\nname: web\nversion: 1.0.0'
put fleet/chart/templates/map.yaml <<'END'
{ apiVersion: v1, kind: ConfigMap, metadata: { name: {{ .Values.name | default "web" }} }, data: { at: {{ .Release.Name }} } }
END
put fleet/apps/web.yaml <<'END'
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: web, namespace: argocd }
spec:
  generators: [{ list: { elements: [{ cluster: dev }, { cluster: prod }] } }]
  template:
    metadata: { name: "web-{{cluster}}" }
    spec:
      project: default
      destination: { name: "{{cluster}}", namespace: shop }
      source: { repoURL: https://example.com/r.git, path: fleet/chart }
END
put fleet/map.lua <<<'emit(k8s.config_map { name = params.name or "map" })'
put fleet/fleet_test.lua <<'END'
local function at(options) return tree.select(test.render("apps/", options), "[*].data.at") end
local function name(path, params) return test.render(path, { params = params })[1].metadata.name end
test("all", function() test.equal(at(), { "web-dev", "web-prod" }) end)
test("cluster", function() test.equal(at { cluster = "p*" }, { "web-prod" }) end)
test("app", function() test.equal(at { app = "web-dev" }, { "web-dev" }) end)
test("no match", function() test.fails(function() at { app = "db" } end, "no Application in apps/") end)
test("chart", function() test.equal({ name("chart", { name = "a" }), name "chart" }, { "a", "web" }) end)
test("recipe", function() test.equal({ name("map.lua", { name = "a" }), name "map.lua" }, { "a", "map" }) end)
test("invalid", function() test.fails(function() name("chart", { name = "A_B" }) end, "map.yaml:1", "A_B") end)
test("idle params", function() test.fails(function() at { params = { a = 1 } } end, "is neither") end)
test("missing", function() test.fails(function() name "app" end, "fleet/app") end)
END
run test fleet --repo https://example.com/r.git=. --set name=ignored
gives "test.render" 0 "1..9"

put policy/a_test.lua <<<'test("a", function() finding(tree.copy { a = 1 }, "no good") end) test("b", function() end)'
run test policy
gives "a finding fails its test alone" 1 "not ok 1" "no good" $'\nok 2'

put snap/web.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata: { name: web } # a comment
data:
  script: |
    echo one
  tag: "1.10"
END
put snap/web_test.lua <<'END'
test("web", function() test.snapshot(yaml.load_all "web.yaml") end)
test("../several: 'a'", function()
  test.snapshot(false)
  test.snapshot("yes")
  test.snapshot(template.render("{{ randAlpha 8 }} {{ now | date \"2006\" }}", {}), "random")
end)
END
run test snap
gives "a missing snapshot fails" 1 "snap/web_test.snap has no snapshot 'web'; store it with --update"
run test snap --update --dry-run
ok "--dry-run stores none" failed_with 1 "snap/web_test.snap: would be written"
run test snap --update
gives "--update stores them" 0 "# added the snapshot 'web'"
ok "as YAML with a version" holds "$(<snap/web_test.snap)" $'version: 1\nsnapshots:\n  web:\n  - apiVersion: v1' \
  $'      script: |\n        echo one\n      tag: "1.10"'
run test snap
gives "then they pass, random values too" 0 "1..2"
cp snap/web_test.snap stored
sed -i 's/$/\r/' snap/web_test.snap
run test snap
gives "also as Git checks them out on Windows" 0 "1..2"
cp stored snap/web_test.snap

sed -i 's/1\.10/1.11/' snap/web.yaml
run test snap
gives "a change fails, with the difference" 1 "snap/web_test.snap:" "--update" '"1.10"' '"1.11"' $'\nok 2'
ok "and is not stored" cmp -s stored snap/web_test.snap
run test snap --update
is "--update changes only that" "$(diff stored snap/web_test.snap | grep -c '^[<>]')" 2

put snap/web_test.lua <<<'test("web", function() error "early" end)'
run test snap --update
ok "a failed run removes no snapshot" holds "$(<snap/web_test.snap)" "web:" several
put snap/web_test.lua <<<'test("web", function() test.snapshot(yaml.load_all "web.yaml") end)'
run test snap
gives "an unused snapshot is named" 0 "# no test takes the snapshot '../several: 'a': random'"
run test snap --update
ok "and --update removes it" lacks "$(<snap/web_test.snap)" several

put snap/web_test.lua <<<'for _ = 1, 2 do test("web", function() test.snapshot(1, "a") end) end'
run test snap --update
gives "two snapshots may not share a name" 1 "two snapshots named 'web: a'"

put format/a_test.lua <<<'test("one", function() test.snapshot { a = { 1, "2" } } end)'
put format/a_test.snap <<<$'version: 1\nsnapshots:\n  one:\n    a:\n    - 1\n    - "2"'
run test format
gives "format 1 opens" 0 "ok 1"
put format/a_test.snap <<<'version: 2'
run test format --update
gives "a later format is refused" 1 "format/a_test.snap:1: these snapshots are of format 2; upgrade"
is "and left alone" "$(<format/a_test.snap)" "version: 2"
echo mine >elsewhere
ln -sf ../elsewhere format/a_test.snap
run test format --update
fails "--update writes through no link" "format/a_test.snap is a symbolic link"

put failures/a_test.lua <<'END'
test("none", function() test.fails(function() end) end)
test("another", function() test.fails(function() error "this" end, "that") end)
END
run test failures
ok "test.fails needs a failure, and the right one" holds "$status:$out" "1:" "meant to fail, but did not" "the message lacks 'that'"

put hidden/a_test.lua <<'END'
test("secrets", function()
  test.snapshot { { kind = "Secret", stringData = { a = "hunter22" } }, "x-" .. secret.env "TOKEN" }
end)
END
TOKEN=opensesame run test hidden --update --allow-env TOKEN
is "secrets are not stored" "$(grep -c 'hunter22\|opensesame' hidden/a_test.snap):$(grep -c redacted hidden/a_test.snap)" 0:2

put greedy/a_test.lua <<<'test("greed", function() test.fails(function() return ("x"):rep(2 ^ 26) end) end)'
run test greedy --max-memory 16M
fails "a lack of memory is not the failure that a test expects" "--max-memory"

done_testing
