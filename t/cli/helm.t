#!/usr/bin/env bash
# helm.template: archives, dependencies, origins and messages. t/cases has what Helm itself decides.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

# chart FOLDER [CHART_YAML_LINE...]: a chart with one ConfigMap, named after the folder.
chart() {
  printf '%s\n' "apiVersion: v2" "name: ${1##*/}" "version: 1.0.0" "${@:2}" | put "$1/Chart.yaml"
  printf '%s\n' "level: info" "routes: {}" "args: []" | put "$1/values.yaml"
  put "$1/templates/config.yaml" <<'END'
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Chart.Name }}
data:
  level: {{ .Values.level }}
  {{- with .Values.routes }}{{ toYaml . | nindent 2 }}{{ end }}
END
}

# names CHART [ARG...]
names() {
  run -e "local names = {}
    for position, doc in ipairs(helm.template '$1') do names[position] = doc.metadata.name end
    return table.concat(names, ' ')" "${@:2}"
}

# pack FILE NAME...: an archive of app's Chart.yaml, and of an empty file for each name.
pack() {
  python3 - "$@" <<'END'
import sys, tarfile
with tarfile.open(sys.argv[1], "w:gz") as archive:
    archive.add("app/Chart.yaml")
    for name in sys.argv[2:]:
        archive.addfile(tarfile.TarInfo(name))
END
}

chart app

# Archives

long=$(printf 'folder-%.0s' {1..10})
chart packed
mkdir -p "packed/templates/$long"
sed 's/name: .*/name: long/' app/templates/config.yaml >"packed/templates/$long/$long.yaml"
for format in ustar gnu pax; do
  tar --format=$format -czf $format.tgz packed
  names $format.tgz
  prints "a $format archive with a long name" "packed long"
done

tar -cf plain.tar packed
{ head -c 700 plain.tar | gzip && tail -c +701 plain.tar | gzip; } >members.tgz
names members.tgz
prints "an archive of several gzip members" "packed long"

chart outer
mkdir outer/charts
cp pax.tgz outer/charts/packed-1.0.0.tgz
tar -czf outer.tgz outer
run -e 'tree.origin(helm.template("outer.tgz")[1], "data").file'
prints "an archive inside an archive is named in origins" "outer.tgz/charts/packed-1.0.0.tgz/templates/config.yaml"

for name in app/../../up app//root loose; do
  pack outside.tgz "$name"
  names outside.tgz
  fails "the entry $name is refused" "outside.tgz: " "outside the chart's folder"
done

chart linked
echo "private" >private.txt
ln -s "$PWD/private.txt" linked/link
echo 'link: "{{ .Files.Get "link" }}"' >linked/templates/config.yaml
tar -czf linked.tgz linked
run -e 'json.dump(helm.template "linked.tgz")'
prints "a link in an archive is not followed" '[{"link":""}]'

head -c 300 pax.tgz >short.tgz
names short.tgz
fails "an archive that is cut short" "short.tgz: " "cut short"
{ head -c -8 pax.tgz && printf '12345678'; } >corrupt.tgz
names corrupt.tgz
fails "a wrong checksum" "corrupt.tgz: " "data check"
names plain.tar
fails "what is not gzipped" "plain.tar: " "no whole .tgz"
seq 1000 | gzip >text.tgz
names text.tgz
fails "what is no tar" "text.tgz: " "tar header"

chart big
truncate -s $((5 * 1024 * 1024 + 1)) big/blob
names big
fails "a large file in a folder" "big/blob: " "5 MiB" ".helmignore"
tar -czf big.tgz big
names big.tgz
fails "a large file in an archive" "big/blob is larger" "5 MiB"
echo blob >big/.helmignore
names big
prints "but not an ignored one" big

chart half
truncate -s 5M half/blob{1..11}
mkdir -p twice/charts
cp app/Chart.yaml twice
tar -czf twice/charts/one.tgz half
cp twice/charts/{one,two}.tgz
names twice
fails "a chart's archives share one size limit" "twice/charts/two.tgz: " "size limit"

# Folders

chart looped
ln -s . looped/again
names looped
fails "a link to a folder above" "looped/again is a link"

chart escaping
echo "private" >"$SCRATCH/private.txt"
ln -s "$SCRATCH/private.txt" escaping/link
names escaping
fails "a link that leaves the sandbox" "escaping/link" "outside the sandbox"
run -e 'helm.template("app", { value_files = { "../private.txt" } })'
fails "a values file outside it" "../private.txt" "outside the sandbox"

chart piped
mkfifo piped/pipe
names piped
fails "a pipe is not read" "piped/pipe is no regular file"

names app/templates
fails "a folder that is no chart" "app/templates is not a chart"
names appp
fails "a missing chart" "cannot read appp" "did you mean 'app'"

# Dependencies that are not in charts/

chart local "dependencies: [{ name: app, version: 1.x, repository: 'file://../app' }]"
names local
prints "from a folder" "app local"
chart newer "dependencies: [{ name: app, version: 2.x, repository: 'file://../app' }]"
names newer
fails "of another version" "newer/Chart.yaml:4: " "app 1.0.0, not app 2.x"

chart remote "dependencies: [{ name: app, version: 1.0.0, repository: 'https://example.com/charts' }]"
names remote --repo https://example.com/charts=.
prints "from a repository" "app remote"
names remote
fails "from one that is not at hand" "remote/Chart.yaml:4: " "--repo"

chart circle "dependencies: [{ name: circle, version: 1.0.0, repository: 'https://example.com/charts' }]"
names circle --repo https://example.com/charts=.
fails "on the chart itself" "circle/Chart.yaml:4: " "depends on itself"

# Values and origins

printf '# Ours.\nlevel: debug\nroutes:\n  a: one\n  b: two\n' >ours.yaml
put origins.lua <<'END'
local function show(options, path)
  local origin = tree.origin(helm.template("app", options)[1], path)
  local from = origin.value_from or { file = "none", line = 0 }
  io.write(("%s:%d %s:%d\n"):format(origin.file, origin.line, from.file, from.line))
end
show({}, "kind")
show({}, "data.level")
show({ value_files = { "ours.yaml" } }, "data.level")
show({ value_files = { "ours.yaml" } }, "data.b")
for _ = 1, 3 do show({ values = { level = "debug" } }, "data.level") end
show({ value_files = { "ours.yaml" }, values = { level = "x" }, set = { "level=debug" } }, "data.level")
END
run origins.lua
prints "a node knows its template line, and its value's, even where outputs are the same text" \
  "app/templates/config.yaml:2 none:0
app/templates/config.yaml:6 app/values.yaml:1
app/templates/config.yaml:6 ours.yaml:2
app/templates/config.yaml:7 ours.yaml:5
app/templates/config.yaml:6 origins.lua:2
app/templates/config.yaml:6 origins.lua:2
app/templates/config.yaml:6 origins.lua:2
app/templates/config.yaml:6 origins.lua:2"

chart counting
echo 'count: {{ set .Values.routes "n" (add1 .Values.routes.n) | toJson }}' >counting/templates/config.yaml
run -e 'local values = { routes = {} }
  for _ = 1, 4 do
    local doc = helm.template("counting", { values = values })[1]
    io.write(doc.count.n)
    doc.count.n = 9
  end
  io.write(json.dump(values))'
prints "no render sees what a template or a recipe did to another" '1111{"routes":{}}'

printf 'level: 1.10\nroutes: ""\nargs: {}\nnew: 1\n' >types.yaml
run -e '#helm.template("app", { value_files = { "types.yaml" } })'
is "a value of another type than its default warns" "$status:$(grep -v '^  at' <<<"$err")" "0:\
types.yaml:1: warning: the value level is a number, but the chart's default (app/values.yaml:1) is a string; quote it if it is text
types.yaml:2: warning: the value routes is a string, but the chart's default (app/values.yaml:2) is a map; write it as YAML, not as text"
run -e '#helm.template("local", { set = { "app.level=true" } })'
ok "in a subchart too" holds "$err" "the value app.level is a boolean" "(app/values.yaml:1)"
chart sized
echo '{ cpu: 500m, maxUnavailable: 1 }' >sized/values.yaml
run -e '#helm.template("sized", { set = { "cpu=2,maxUnavailable=25%" } })'
is "but not where Kubernetes takes numbers and text" "$status:$err" "0:"

echo 'args: {{ toJson .Values.args }}' >counting/templates/config.yaml
run -e 'json.dump(helm.template("counting", { values = { args = {} } }))'
prints "an empty table is a list where the default is" '[{"args":[]}]'

run -e '#helm.template("app", { set = { "extra[0].name=" } })'
ok "a flag that Helm drops warns" holds "$err" "adds no item to 'extra'"

echo "- a" >list.yaml
run -e 'helm.template("app", { value_files = { "list.yaml" } })'
fails "values that are no map" "list.yaml:1: values must be a map"
run -e 'helm.template("app", { value_file = "x" })'
fails "a misspelt option" "did you mean 'value_files'"

echo '{ "properties": { "level": { "enum": ["info"] }, "routes": { "maxProperties": 1 } } }' >app/values.schema.json
run -e 'helm.template("app", { value_files = { "ours.yaml" } })'
fails "a schema's findings are at the values" "ours.yaml:2: level: " "ours.yaml:4: routes: " "app/values.schema.json"
run -e '#helm.template("app", { value_files = { "ours.yaml" }, skip_schema_validation = true })'
prints "unless it is skipped" 1
rm app/values.schema.json

# Templates

echo 'level: "a: b"' >colon.yaml
run -e 'helm.template("app", { value_files = { "colon.yaml" } })'
fails "invalid YAML names the template and the value" "app/templates/config.yaml:6: invalid YAML" \
  "the value comes from colon.yaml:1"

chart failing
put failing/templates/_helpers.tpl <<'END'
{{- define "inner" }}{{ required "set host" .Values.host }}{{ end }}
{{- define "outer" }}{{ include "inner" . }}{{ end }}
END
echo '  host: {{ include "outer" . }}' >>failing/templates/config.yaml
names failing
fails "a failure names its line and the chain of includes" "failing/templates/_helpers.tpl:1: " "set host" \
  "called from failing/templates/_helpers.tpl:2" "called from failing/templates/config.yaml:8"

put counting/templates/config.yaml <<'END'
metadata: { name: hook, annotations: { helm.sh/hook: test } }
---
version: {{ .Capabilities.KubeVersion }} {{ .Capabilities.KubeVersion.GitVersion }}
has: {{ .Capabilities.APIVersions.Has "example.com/v1" }}
END
run -e 'json.dump(helm.template("counting", {
  kube_version = "1.33.2-gke.1", api_versions = { "example.com/v1" }, skip_tests = true }))'
prints "kube_version, api_versions and skip_tests" '[{"version":"v1.33.2 v1.33.2-gke.1","has":true}]'
sed -i 's/hook: test/hook: pre-instal/' counting/templates/config.yaml
run -e '#helm.template "counting"'
ok "an unknown hook warns" holds "$out:$err" "1:counting/templates/config.yaml:1: warning" "'pre-install'"

chart umbrella "dependencies: [{ name: first, version: 1.0.0 }, { name: second, version: 1.0.0 }]"
echo "tags: { other: true }" >>umbrella/values.yaml
for name in first second; do
  chart "umbrella/charts/$name" "dependencies: [{ name: of-$name, version: 1.0.0, tags: [extra] }]"
  chart "umbrella/charts/$name/charts/of-$name"
done
echo "tags: { extra: false }" >>umbrella/charts/first/values.yaml
names umbrella
prints "a subchart's default tags do not reach its sibling" "first of-second second umbrella"

put hollow/Chart.yaml <<<'{ apiVersion: v2, name: hollow, version: 1.0.0 }'
put hollow/kustomization.yaml <<<'resources: []'
run -e 'io.write(json.dump { helm.template "hollow", kustomize.build "hollow", argo.render {},
  argo.expand { spec = { generators = {} } } })'
prints "no resources are still a list" "[[],[],[],[]]"

put ignoring/Chart.yaml <<<'{ apiVersion: v2, name: ignoring, version: 1.0.0 }'
put ignoring/templates/a.yaml <<<'{ apiVersion: v1, kind: ConfigMap, metadata: { name: a } }'
for rule in '[' 'a[]' '[a][b' '[a\]' "a\\"; do
  echo "$rule" >ignoring/.helmignore
  run render ignoring
  fails "$rule is no rule" ".helmignore:1: this pattern has an open ["
done
for rule in '[[a].yaml' '[a\]].y[a]ml' $'\xc2\xa0a.yaml\t'; do
  echo "$rule" >ignoring/.helmignore
  run render ignoring
  is "$rule is one" "$status:$out" 0:
done

# depends FOLDER NAME [FIELDS]: makes a chart that depends on one other.
depends() {
  put "$1/Chart.yaml" <<<"{ apiVersion: v2, name: ${1##*/}, version: 1.0.0, dependencies: [{ name: $2, version: 1.0.0, ${3:-} }] }"
}
depends top middle
depends top/charts/middle low
depends top/charts/middle/charts/low leaf 'alias: last, condition: "last.on,global.on", tags: [leaves]'
put top/charts/middle/charts/low/charts/leaf/Chart.yaml <<<'{ apiVersion: v2, name: leaf, version: 1.0.0 }'
put top/charts/middle/charts/low/charts/leaf/templates/a.yaml <ignoring/templates/a.yaml
run render top --set last.on=false
ok "a deep subchart is not switched off from the top" holds "$out" ConfigMap
for switch in middle.low.last.on global.on tags.leaves; do
  run render top --set $switch=false
  is "but by $switch" "$status:$out" 0:
done
run render top --set last=1
fails "and, as in Helm, its name must not hold a scalar at the top" "--set" "last holds the values of a subchart"

done_testing
