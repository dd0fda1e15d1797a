#!/usr/bin/env bash
# gitops-lua render and argo.render: the types of source, and what the paths may be.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"

# render_source PATH [FIELDS]
render_source() {
  application web "$(at "$@")" >app.yaml
  render app.yaml
}

# Helm

chart charts/web
put charts/web/values.yaml <<<'{ a: chart, b: chart, c: chart, d: 0, e: chart, f: chart }'
put charts/web/one.yaml <<<'{ b: file, c: file, d: file, e: file, f: file }'
printf 'x,{y}' >charts/web/text
render_source charts/web "helm: { valueFiles: [one.yaml], values: '{ c: text, d: text, e: text, f: text }',
    fileParameters: [{ name: f, path: text }], parameters: [{ name: e, value: '1', forceString: true },
    { name: e, value: '2' }, { name: d, value: '3' }, { name: d, value: '4' }, { name: f, value: '5', forceString: true }] }"
gives "values take Argo CD's precedence" data.values '{"a":"chart","b":"file","c":"text","d":4,"e":"1","f":"x,{y}"}'
gives "the release and its namespace are the Application's" data.about "1.0.0 shop"

rm charts/web/values.yaml
render_source charts/web "helm: { releaseName: other, namespace: own, values: 'a: 1', valuesObject: { b: 2 } }"
is "valuesObject hides values" "$(got data.values) $(got metadata.name) $(got data.about)" '{"b":2} other 1.0.0 own'
ok "and says so" holds "$err" "app.yaml:8: warning: Argo CD ignores values"
is "helm.namespace is not where resources go" "$(got metadata.namespace)" shop

render_source charts/web "helm: { parameters: [{ name: a, value: 'x,y\\,z' }, { name: b, value: '{x,y}' },
    { name: c, value: '\$ARGOCD_APP_NAME-\${ARGOCD_APP_NAMESPACE}\$\$ \$' }] }"
gives "commas and variables in parameters" data.values '{"a":"x,y,z","b":["x","y"],"c":"web-shop$ $"}'
render_source charts/web "helm: { parameters: [{ name: a, value: 'pa\$word' }] }"
ok "an unknown variable is dropped, with a warning" holds "$(got data.values)$err" '"pa"' "Argo CD drops \$word"

put env/a.yaml <<<'{ last: a, a: 1 }'
put env/z.yaml <<<'last: z'
put env/deep/c.yaml <<<'last: c'
render_source charts/web "helm: { valueFiles: ['/env/**/*.yaml'] }"
gives "** takes a folder's files before those below" data.values '{"a":1,"last":"c"}'
render_source charts/web "helm: { valueFiles: ['../../env/z.yaml', '/env/{a,z}.y*'] }"
gives "a file that is named keeps its place" data.values '{"a":1,"last":"a"}'
render_source charts/web "helm: { valueFiles: [oen.yaml] }"
fails "a missing value file" "app.yaml:8: there is no file charts/web/oen.yaml" "one.yaml" "Application web on dev"
render_source charts/web "helm: { valueFiles: [no.yaml, 'no/*'], ignoreMissingValueFiles: true }"
gives "ignoreMissingValueFiles" data.values '{}'
render_source charts/web "helm: { valueFiles: ['https://example.com/v.yaml'] }"
fails "a value file at an address" "app.yaml:8" "\$ref/"

mkdir packaged
tar -C charts -czf packaged/web-1.0.0.tgz web
cp packaged/web-1.0.0.tgz packaged/web-extras-9.0.0.tgz
chart newer/web 1.10.0
tar -C newer -czf packaged/web-1.10.0.tgz web
render_chart() {
  application web "sources: [{ repoURL: 'https://charts.example.com', chart: web, targetRevision: '$1', helm: { ${2:-} } },
    { repoURL: '$REPO', path: '', ref: ${3:-values} }]" >app.yaml
  render app.yaml --repo https://charts.example.com/=packaged
}
render_chart 1.0.0 "valueFiles: ['o*.yaml', \$values/env/z.yaml]"
gives "files in a packaged chart, and in another source" data.values '{"b":"file","c":"file","d":"file","e":"file","f":"file","last":"z"}'
render_chart '1.*'
gives "a range takes the highest version" data.about "1.10.0 shop"
render_chart 2.0.0
fails "a version that is not there" "app.yaml:8" "web-2.0.0.tgz" "1.0.0, 1.10.0"
render_chart 1.0.0 "valueFiles: [\$value/env/z.yaml]"
fails "an unknown ref" "no source has the ref 'value'" "\$values"
render_chart 1.0.0 "" a.b
fails "a bad ref" "app.yaml:9: a ref holds only"
render_chart 1.0.0 "valueFiles: [../../env/a.yaml]"
fails "a value file cannot leave an archive" "leads out of the repository"
application web "source: { repoURL: 'oci://example.com/c/web', path: ., targetRevision: 3.0.0 }" >app.yaml
run render app.yaml --repo oci://example.com/c=charts
ok "a folder of another version warns" holds "$status $err" "0 app.yaml:8: warning" "3.0.0" "holds 1.0.0"

chart inner/web
ln -s ../../env/a.yaml inner/web/link.yaml
for file in ../../env/a.yaml link.yaml 'l*.yaml'; do
  application web "$(at web "helm: { valueFiles: ['$file'] }")" >app.yaml
  run render app.yaml --repo "$REPO=inner"
  fails "$file cannot leave the repository" "app.yaml:8" "out of the repository"
done

put inner/web/.argocd-source.yaml <<<'{ path: elsewhere, helm: { releaseName: all, values: "a: 1" } }'
put inner/web/.argocd-source-web.yaml <<<'helm: { releaseName: mine }'
render_source inner/web
is ".argocd-source files" "$(got metadata.name) $(got data.values)" 'mine {"a":1}'

chart broken
put broken/templates/_helpers.tpl <<<'{{ define "host" }}{{ required "give a host" .Values.host }}{{ end }}'
put broken/templates/more.yaml <<<'a: {{ include "host" . }}'
render_source broken
fails "a template error" "_helpers.tpl:1" "give a host" "more.yaml:1" "Application web on dev (app.yaml:4)"

chart invalid
put invalid/templates/more.yaml <<<$'{ apiVersion: v1, kind: ConfigMap, metadata: { name: more },\n  data: {{ .Values.data }} }'
{
  application web "$(at invalid "helm: { valuesObject: { data: text } }")"
  application sound "$(at charts/web)"
  application misspelt "$(at charts/web "helm: { valuesFiles: [one.yaml] }")"
} >app.yaml
render app.yaml
ok "findings name the template, the Application and the value" failed_with 1 \
  "invalid/templates/more.yaml:2: Application web: ConfigMap/more" "from app.yaml:8"
ok "an Application is validated too" holds "$err" "app.yaml:24: Application/misspelt"
render app.yaml --keep-going
is "--keep-going leaves the invalid ones out" "$status $(got metadata.name)" "1 sound"
render app.yaml --no-validate
is "--no-validate" "$status $(got metadata.name)" "0 web more sound misspelt"

chart several/first
chart several/second
put several/third.yaml <<<"$(config_map third)"
render several/first several/third.yaml -o kept/
cp -a kept kept-before
chart several/first "'not a version'"
put several/jinja.yaml <<<'{% for x in y %}'
render several --keep-going
is "--keep-going goes on after a chart or a file" "$status $(got metadata.name)" "2 third release-name"
ok "and lists them" holds "$err" "several/first/Chart.yaml:1" "several/jinja.yaml:1" \
  "left out of the result: several/jinja.yaml, several/first"
render several/first several/third.yaml -o kept/ --keep-going
ok "a folder keeps their files" diff -r kept-before kept
put overlays/one/kustomization.yaml <<<'resources: [../../several/jinja.yaml]'
cp -r overlays/one overlays/two
render overlays --keep-going --load-restrictor none
is "a fault that they share is told once" "$status $(grep -c jinja.yaml:1 <<<"$err")" "2 1"
echo before >kept.yaml
render several/first -o kept.yaml --keep-going
is "and where nothing renders, nothing is written" "$status $(<kept.yaml)" "2 before"

# Directories

config_map b | put plain/b.yaml
config_map a | put plain/a/deep.yml
put plain/values.yaml <<<'replicas: 1'
put plain/c.json <<<'{"apiVersion": "v1", "kind": "List", "items": [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "c", "namespace": "x"}}]}'
{ config_map skipped; echo "# +argocd:skip-file-rendering"; } >plain/skipped.yaml
render_source plain
gives "a directory" metadata.name "b c"
gives "only namespaced kinds get a namespace" metadata.namespace "shop nil"
render_source plain "directory: { recurse: true }"
gives "recurse" metadata.name "a b c"
render_source plain "directory: { recurse: true, include: '*.{yml,json}', exclude: 'c*' }"
gives "include and exclude" metadata.name a
application web "sourceHydrator: { drySource: { repoURL: '$REPO', path: plain/a, targetRevision: HEAD },
    syncSource: { targetBranch: dev, path: out } }" >app.yaml
render app.yaml
gives "a dry source" metadata.name a

config_map b 2 | put second/b.yaml
application web "sources: [{ repoURL: '$REPO', path: plain }, { repoURL: '$REPO', path: second }]" >app.yaml
render app.yaml
is "of two with one identity, the last wins" "$status $(got data.a)" "0 nil 2"
ok "with a warning" holds "$err" "second/b.yaml:2: warning" "plain/b.yaml:2"

echo $'---\nreplicas: 1' >>second/b.yaml
render_source second
fails "a document without a kind among resources" "second/b.yaml:7: this has no kind"
put jsonnet/main.jsonnet <<<'{}'
render_source jsonnet
fails "Jsonnet" "jsonnet/main.jsonnet:1: Jsonnet" "directory.exclude"
render_source plian
fails "a missing folder" "app.yaml:8: there is no folder plian" "plain"
render_source ../x
fails "a path outside the repository" "app.yaml:8" "stay in it"
render_source plain "directory: { recurse: true }, helm: { releaseName: x }"
fails "two types" "helm and directory"
application web "" >app.yaml
render app.yaml
fails "no source" "app.yaml:6" "give source or sources"

# Recipes

put lua/gitops.lua <<'END'
params.declare { size = { default = "s" }, tags = { type = "list" } }
emit { apiVersion = "v1", kind = "ConfigMap", metadata = { name = os.getenv "ARGOCD_APP_NAME" .. "-" .. params.size } }
io.write(fs.read "more.txt")
END
config_map written >lua/more.txt
{
  application one "$(at lua "plugin: { name: gitops-lua, parameters: [{ name: size, string: xl }, { name: tags, array: [a] }] }")"
  application two "$(at lua)"
} >app.yaml
render app.yaml --jobs 1
gives "each recipe gets its own parameters" metadata.name "one-xl written two-s written"
render_source lua "plugin: { name: helmfile }"
fails "another plugin" "app.yaml:8: the plugin helmfile cannot be rendered" "--app"

put strict/gitops.lua <<<'finding(yaml.load "../plain/b.yaml", "not here") emit {}'
render_source strict
ok "a recipe's own findings" failed_with 1 "plain/b.yaml:2" "not here"

# The paths

render charts/web --set a=1 --values env/z.yaml
gives "a chart takes --set and --values" data.values '{"a":1,"last":"z"}'
render packaged/web-1.10.0.tgz plain/b.yaml
gives "an archive and a file" metadata.name "release-name b"
application web "$(at top/web)" | put top/apps/web.yaml
config_map beside | put top/apps/beside.yaml
config_map deployed | put top/web/config.yaml
render top
gives "a folder with Applications leaves their sources to them" metadata.name "beside deployed"
render - --stop-at-apps <top/apps/web.yaml
gives "--stop-at-apps" kind Application
render inner
gives "a folder without any has its charts rendered" metadata.name release-name
render nothing.yaml
fails "a missing path" "cannot read nothing.yaml"

put set.lua <<END
argo.generator("clusters", function() return { { name = "a" }, { name = params.last } } end)
local app = yaml.load "top/apps/web.yaml"
app.spec.destination.name = "{{name}}"
set = { apiVersion = app.apiVersion, kind = "ApplicationSet", metadata = { name = "web" }, spec = {
  generators = { { plugin = { configMapRef = { name = "clusters" } } } },
  template = { metadata = { name = "web-{{name}}" }, spec = app.spec } } }
emit(params.itself and argo.render(set) or argo.freeze(set))
END
render set.lua --set last=b -o by-command/
is "a recipe's ApplicationSet is followed" "$(files_in by-command)" "a/web-a/shop_configmap_deployed.yaml b/web-b/shop_configmap_deployed.yaml"
run set.lua --repo "$REPO=." --set last=b,itself=true -o by-recipe/
ok "argo.render gives the same folders" diff -r by-command by-recipe
render set.lua --set last=b,itself=true --cluster b
is "--cluster chooses among what a recipe has rendered" "$status ${out%%$'\n'*} $(got kind)" "0 # Application: b/web-b ConfigMap"
run set.lua --shard 1/2
fails "--shard without render" "gitops-lua render"
render top/web -o top/web/out/
render top/web -o top/web/out/ --dry-run
prints "output is not read back as input" ""
run -e 'argo.render(docs)' plain/b.yaml
fails "argo.render takes Applications only" "not ConfigMap/b"

put awkward/Chart.yaml <<<'{ apiVersion: v2, name: awkward, version: 1.0.0 }'
put awkward/templates/map.yaml <<<'{ apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: { a: "{{ .Values.a }}" } }'
application a "$(at awkward "helm: { parameters: [{ name: a, value: '\${ARGOCD_APP_NAME}-\${b-\${c' }] }")" >awkward.yaml
render awkward.yaml
ok "a brace that is never closed is dropped, after one that is" holds "$out" 'a: "a-b-c"'
application a "$(at awkward "helm: { valueFiles: ['$(printf 'a/%.0s' {1..2048})*'] }")" >awkward.yaml
render awkward.yaml
fails "a pattern that is longer than any path" awkward.yaml: "limit of 4096 bytes"

done_testing
