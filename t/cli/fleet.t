#!/usr/bin/env bash
# Rendering many Applications: apps of apps, choosing among them, workers, and -o DIR/.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"

HUB="server: 'https://kubernetes.default.svc', namespace: argocd"

chart web
application root "$(at apps)" "$HUB" >root.yaml
put apps/set.yaml <<END
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: web }
spec:
  generators: [{ list: { elements: [{ c: dev }, { c: prod-1 }, { c: prod-2 }] } }]
  template:
    metadata: { name: "web-{{c}}" }
    spec:
      project: default
      destination: { name: "{{c}}", namespace: shop }
      $(at web "helm: { releaseName: web, values: 'c: {{c}}' }")
END
application team "$(at team)" >apps/team.yaml
application leaf "$(at leaf)" | put team/leaf.yaml
config_map leaf | put leaf/config.yaml

render root.yaml
gives "an app of apps, level by level" metadata.name "web team web web web leaf leaf"
whole=$out
render root.yaml --jobs 1
is "one job gives the same bytes" "$out" "$whole"
render root.yaml apps
is "an Application that is met twice is rendered once" "$status $(got metadata.name | wc -w)" "0 7"
run -e '#argo.render(docs[1]) .. " " .. #argo.render(docs, { recursive = true })' root.yaml --repo "$REPO=."
prints "argo.render descends when asked" "2 7"
render root.yaml --cluster 'prod-*' --app '*-2' --app other
gives "--app and --cluster reach below a parent" data.values '{"c":"prod-2"}'
render root.yaml --app nothing
fails "a choice that matches nothing" "no Application matches"

for shard in 1 2 3; do
  render root.yaml --shard $shard/3 -o shards/
  render root.yaml --shard $shard/3
  counts+="$(grep -c '^# Application' <<<"$out") "
done
render root.yaml -o out/
ok "the shards together give the whole" diff -r shards out
is "and share it" "$counts" "2 3 1 "
render root.yaml --shard 4/3
fails "a shard that is not there" "--shard takes I/N"

application root "$(at apps)" "$HUB" >team/root.yaml
render root.yaml
fails "a cycle" "team/root.yaml:4" "root -> team -> root" "--allow-cycles"
render root.yaml --allow-cycles
gives "--allow-cycles" metadata.name "web team web web web leaf root leaf"
rm team/root.yaml
application leaf "$(at web)" >other.yaml
render root.yaml other.yaml
fails "two Applications of one name" "team/leaf.yaml:4" "other.yaml:4"
application leaf "$(at leaf)" "name: far, namespace: shop" >other.yaml
render root.yaml other.yaml
ok "on two clusters, they only warn" holds "$status $err" "0 team/leaf.yaml:4: warning" "other.yaml:4"

application top "$(at leaf)" | put mixed/top.yaml
application inner "$(at leaf)" | put mixed/inner/application.yaml
put mixed/inner/kustomization.yaml <<<'resources: [application.yaml]'
chart mixed/umbrella
application umbrella "$(at mixed/umbrella)" >mixed/umbrella/application.yaml
render mixed
ok "Applications that nothing leads to" holds "$status $err" "0 gitops-lua: warning" \
  "mixed/inner/application.yaml, mixed/umbrella/application.yaml"
application top "$(at mixed/inner)" >mixed/top.yaml
render mixed mixed/umbrella/application.yaml
gives "but not those that are deployed, or named" metadata.name "inner umbrella leaf"

# -o DIR/

is "CLUSTER/APP/" "$(files_in out/prod-1) $(files_in out/in-cluster)" \
  "web-prod-1/shop_configmap_web.yaml root/argocd_application_team.yaml root/argocd_applicationset_web.yaml"
render root.yaml -o out/ --dry-run
prints "a second run has nothing to change" ""
put out/prod-2/web-prod-2/notes.md <<<mine
put out/dev/mine/config.yaml <<<'a: 1'
sed -i 's/, { c: prod-1 }, { c: prod-2 }//' apps/set.yaml
render root.yaml -o out/ --app root
ok "a partial run removes no other Application" test -e out/prod-1/web-prod-1/shop_configmap_web.yaml
render root.yaml -o out/ --dry-run
ok "--dry-run lists what would go" failed_with 1 "out/prod-1/web-prod-1/shop_configmap_web.yaml: would be removed"
render root.yaml -o out/
is "only what was written goes" "$(shopt -s dotglob && echo out/* out/prod-2/*/* out/dev/mine/*)" \
  "out/dev out/in-cluster out/prod-2 out/prod-2/web-prod-2/notes.md out/dev/mine/config.yaml"

application web "$(at leaf)" 'name: "../a b\n", namespace: shop' >odd.yaml
application web "$(at leaf)" 'server: "https://10.0.0.1:6443", namespace: shop' >>odd.yaml
application web "$(at leaf)" 'server: "https://10.0.0.1:6443", namespace: shop' | sed 's/argocd/team/' >>odd.yaml
render odd.yaml -o odd/
is "names stay text, and do not collide" "$(cd odd && echo */*)" "%2E.%2Fa%20b%0A/web 10.0.0.1%3A6443/team_web 10.0.0.1%3A6443/web"

cp -a out before
config_map leaf 2 >leaf/config.yaml
application bad "source: { repoURL: 'https://git.example.com/absent', path: . }" >team/z.yaml
render root.yaml -o out/
fails "a source that is not here" "team/z.yaml:8" "--repo https://git.example.com/absent=DIR" "--fetch" "Application bad"
ok "a failed run changes nothing" diff -r before out
render root.yaml --keep-going
is "--keep-going gives the rest, and fails" "$status $(got metadata.name)" "2 web team web leaf bad leaf"
ok "and lists what is left out" holds "$err" "team/z.yaml:8" "left out of the result: bad"
rm team/z.yaml
sed -i 's/{ c: dev }/&, { c: prod-1 }, { c: prod-2 }/' apps/set.yaml
chart web "'not a version'"
render root.yaml --keep-going -o out/
ok "the files of a failed Application stay" diff -r before/dev/web-dev out/dev/web-dev
ok "while the others are written" grep -q '"2"' out/dev/leaf/shop_configmap_leaf.yaml
is "a fault that Applications share is told once" "$(grep -c Chart.yaml <<<"$err")" 1
ok "with all of them" holds "$err" "in the Application web-dev on dev" \
  "and in 2 more: web-prod-1 on prod-1, web-prod-2 on prod-2"
chart web
put web/templates/bad.yaml <<<'{ apiVersion: v1, kind: ConfigMap, metadata: { name: bad }, dtaa: {} }'
render root.yaml
is "so is a finding" "$status $(grep -c dtaa <<<"$err")" "1 1"
ok "with all of them" holds "$err" "Application web-dev:" "and in 2 more Applications: web-prod-1, web-prod-2"
rm web/templates/bad.yaml
sed -i 's/, { c: prod-1 }, { c: prod-2 }//' apps/set.yaml

mkdir -p blocked/dev/leaf
echo mine >blocked/dev/leaf/shop_configmap_leaf.yaml
render root.yaml -o blocked/
fails "a file in the way" "this tool did not write it"
is "stops the whole run" "$(files_in blocked)" dev/leaf/shop_configmap_leaf.yaml

rm -r before out/dev/leaf/shop_configmap_leaf.yaml
mkdir out/dev/leaf/shop_configmap_leaf.yaml
cp -a out before
chart web 2.0.0
render root.yaml -o out/
fails "a failure among the last writes" "it is not a regular file"
ok "changes no file, and leaves no temporary one" diff -r before out

chart searched
echo 'count: 1' >searched/values.yaml
{
  application chosen "$(at leaf)"
  application other "$(at searched 'helm: { valuesObject: { count: x } }')" "name: in-cluster, namespace: shop"
} >searched.yaml
render searched.yaml --app other
ok "a chosen Application warns" holds "$err" "warning: the value count"
render searched.yaml --app chosen
gives "one that is only searched does not" metadata.name leaf
{
  application chosen "$(at leaf)"
  application other "$(at leaf 'revision: main')" "name: in-cluster, namespace: shop"
} >misspelt.yaml
render misspelt.yaml --app other
ok "a chosen Application warns of its source" holds "$err" "warning" revision
render misspelt.yaml --app chosen
gives "one that is only searched does not do that either" metadata.name leaf
chart importer/charts/part
put importer/Chart.yaml <<<'{ apiVersion: v2, name: importer, version: 1.0.0,
  dependencies: [{ name: part, version: 1.0.0, import-values: [absent] }] }'
for name in first second; do
  application $name "$(at importer)" "name: in-cluster, namespace: shop"
done >importers.yaml
render importers.yaml --app second --jobs 1
ok "nor does it use up the warning of a chart that a chosen one shares" holds "$err" "nothing is imported"
mkdir importer/templates
iconv -t UTF-16 <<<'# empty' | tee importer/.helmignore importer/{,charts/part/}templates/_wide.tpl >/dev/null
render importers.yaml --app second --jobs 1
ok "or those from reading its files" holds "$err" importer/{.helmignore,{,charts/part/}templates/_wide.tpl}":1: warning"
render searched.yaml --app chosen --set a=1
ok "values that reach nothing warn" holds "$err" "--set and --values reach only"
render searched/values.yaml
ok "and so do paths that give nothing" holds "$err" "there is no resource"
render searched --stop-at-apps
ok "or no Application to stop at" holds "$err" "there is no Application"

for number in {1..1020}; do application "app-$number" "$(at leaf)"; done >batches.yaml
render batches.yaml --jobs 3
is "several batches keep their order" "$(sed -n 's|^# Application: dev/app-||p' <<<"$out")" "$(seq 1020)"

# Workers

put noisy/gitops.lua <<'END'
print(os.getenv "ARGOCD_APP_NAME", math.random(1000))
yaml.parse "a: 1\na: 2"
emit { apiVersion = "example.com/v1", kind = "Thing", metadata = { name = "t" } }
END
put crd/crd.yaml <<'END'
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: things.example.com }
spec:
  group: example.com
  scope: Cluster
  names: { kind: Thing, plural: things }
  versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]
END
{
  application crd "$(at crd)"
  for number in {1..30}; do application "app-$number" "$(at noisy)"; done
} >many.yaml
render many.yaml --jobs 1
whole="$status $out $err"
ok "many Applications" holds "$whole" "0 # Application: dev/crd" "app-30" "warning"
for jobs in 2 7; do
  render many.yaml --jobs $jobs
  is "$jobs jobs give the same output and messages" "$status $out $err" "$whole"
done

chart charts/base
for number in 1 2 3 4; do
  chart "own-$number"
  put "own-$number/Chart.yaml" <<END
{ apiVersion: v2, name: own, version: 1.0.0,
  dependencies: [{ name: base, version: 2.0.0, repository: "https://charts.example.com" }] }
END
  rm "own-$number/templates/config.yaml"
  application "own-$number" "$(at "own-$number")"
done >dependents.yaml
for jobs in 1 4; do
  render dependents.yaml --jobs $jobs --repo https://charts.example.com=charts
  is "a stand-in for a source is warned of once, with --jobs $jobs" "$status $err" \
    "0 own-1/Chart.yaml:2: warning: this asks for version 2.0.0 of base, but charts/base holds 1.0.0, which is used instead"
done

put writer/gitops.lua <<<'fs.write("../notes/made", "text") emit {}'
{
  application a "$(at leaf)"
  application b "$(at writer)"
} >writer.yaml
render writer.yaml --jobs 2 --allow-write notes
is "a worker's writes are not lost" "$status $(<notes/made)" "0 text"

put secret/gitops.lua <<<'error("got " .. secret.file "token")'
put secret/token <<<hunter2hunter2
{ application a "$(at leaf)"; application b "$(at secret)"; } >secret.yaml
render secret.yaml --jobs 2
ok "a worker's secrets stay out of messages" holds "$err" "got <redacted>"

put endless/gitops.lua <<<'while true do end'
{ application a "$(at leaf)"; application b "$(at endless)"; application c "$(at endless)"; } >endless.yaml
has_two_workers() {
  read -ra workers <"/proc/$parent/task/$parent/children"
  ((${#workers[@]} == 2))
}
start_endless() {
  "$GITOPS_LUA" render endless.yaml --repo "$REPO=." --jobs 2 -o never/ "$@" 2>"$SCRATCH/err" &
  parent=$!
  wait_until has_two_workers
}
start_endless --timeout 1
wait $parent
is "--timeout leaves no file" "$? $(ls -A "$TMPDIR" never 2>/dev/null)" "2 $TMPDIR:"
ok "and no worker" wait_until has_ended "${workers[0]}"
start_endless --keep-going --timeout 60
kill -KILL "${workers[1]}"
wait $parent
status=$? out='' err=$(<"$SCRATCH/err")
fails "a worker that dies fails the run" "a worker died (Killed)"
ok "with nothing written" test ! -e never

put endless/gitops.lua <<<'local t = {} while true do t[#t + 1] = {} end'
render endless.yaml --jobs 2 --max-memory 30M --keep-going
fails "a worker that runs out of memory" "--max-memory"

err=$(TERM=xterm python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$GITOPS_LUA" render root.yaml --repo "$REPO=." -o out/ </dev/null)
ok "a terminal gets a progress line" holds "$err" "rendered 1 of 1 Applications" "rendered 3 of 3 Applications"

done_testing
