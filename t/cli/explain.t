#!/usr/bin/env bash
# gitops-lua explain, through charts, ApplicationSets, kustomizations and recipes.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"
export GITOPS_LUA_COLLECT_ALWAYS=1
mkdir .git

# The rows of the last run, each up to its place and with single spaces.
rows() {
  sed -E -e '1,2d' -e 's/^  //' -e 's/([^ │─]) {2,}([^ ]+)( .*)?$/\1 \2/' <<<"$out"
}

# traces NAME ROWS: the last run succeeded quietly, with these rows below its two headings.
traces() {
  is "$1" "$status:$(rows):$err" "0:$2:"
}

# Charts

put web/Chart.yaml <<<$'apiVersion: v2\nname: web\nversion: 1.0.0\nappVersion: "1.4"'
put web/values.yaml <<'END'
replicas: 1
image: { repository: example.com/web, tag: "" }
autoscaling: { enabled: false }
limits:
  cpu: 100m
  memory: 64Mi
nodeSelector: { disk: ssd }
args: [--a, --b]
host: "{{ .Release.Name }}.{{ .Values.domain }}"
domain: example.com
password: hunter2
global: { region: none }
db: { port: 6000 }
END
put web/prod.yaml <<'END'
replicas: 2
args: [--c]
limits:
  cpu: 500m
nodeSelector: null
END
put web/templates/_helpers.tpl <<'END'
{{- define "name" -}}
{{- $name := default .Chart.Name .Values.nameOverride }}
{{- printf "%s-%s" .Release.Name $name | trunc 63 }}
{{- end }}
{{- define "labels" -}}
app: {{ template "name" . }}
tier: front
{{- end }}
END
put web/templates/web.yaml <<'END'
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels:
    {{- include "labels" . | nindent 4 }}
  annotations:
    host: {{ tpl .Values.host . | quote }}
    sum: {{ include (print $.Template.BasePath "/secret.yaml") . | sha256sum }}
    json: {{ toJson .Values.limits | quote }}
    config.yaml: |
      domain: {{ .Values.domain }}
      count: {{ add .Values.replicas 1 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  containers:
    - name: app
      image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
      args: {{ toYaml .Values.args | nindent 8 }}
      limits:
        {{- toYaml .Values.limits | nindent 8 }}
  {{- with .Values.nodeSelector }}
  nodeSelector:
    {{- toYaml . | nindent 4 }}
  {{- end }}
END
put web/templates/secret.yaml <<'END'
apiVersion: v1
kind: Secret
metadata: { name: web }
data:
  password: {{ .Values.password | b64enc }}
END
put web/charts/db/Chart.yaml <<<$'apiVersion: v2\nname: db\nversion: 1.0.0'
put web/charts/db/values.yaml <<<$'port: 5432\nglobal: { region: own }'
put web/charts/db/templates/db.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata: { name: db }
data:
  port: {{ .Values.port | quote }}
  region: {{ .Values.global.region }}
END

run explain web --values web/prod.yaml --set replicas=3 Deployment/web spec.replicas
prints "a value, its template line, and what it replaced" 'Deployment/web
spec.replicas: 3
  set by            web/templates/web.yaml:16  replicas: {{ .Values.replicas }}
  └─ from 3         --set
     ├─ replaced 2  web/prod.yaml:1            replicas: 2
     └─ replaced 1  web/values.yaml:1          replicas: 1'

run explain web --set replicas=1 Deployment/web spec.replicas
traces "of equal values, the one that counts comes first" 'set by web/templates/web.yaml:16
└─ from 1 --set
   └─ replaced 1 web/values.yaml:1'

run explain web Deployment/web 'spec.containers[1].image'
traces "several values in one string, and default" 'set by web/templates/web.yaml:20
├─ from "example.com/web" web/values.yaml:2
└─ from "1.4" web/Chart.yaml:4
   └─ replaced "" web/values.yaml:2'

run explain web Deployment/web metadata.labels.app
traces "include, nindent, template, variables and printf" 'set by web/templates/web.yaml:6
└─ via web/templates/_helpers.tpl:6
   └─ via web/templates/_helpers.tpl:3
      ├─ from "release-name" (built-in)
      └─ from "web" web/Chart.yaml:2'

run explain web Deployment/web metadata.labels.tier
traces "a helper's own text" $'set by web/templates/web.yaml:6\n└─ via web/templates/_helpers.tpl:7'

run explain web Deployment/web metadata.annotations.host
traces "tpl" 'set by web/templates/web.yaml:8
├─ from "{{ .Release.Name }}.{{ .Values.domain }}" web/values.yaml:9
├─ from "release-name" (built-in)
└─ from "example.com" web/values.yaml:10'

run explain web --values web/prod.yaml Deployment/web metadata.annotations.json
traces "each entry of a map that a function took" 'set by web/templates/web.yaml:10
├─ from "500m" web/prod.yaml:4
│  └─ replaced "100m" web/values.yaml:5
└─ from "64Mi" web/values.yaml:6'

run explain web Deployment/web .metadata.annotations.config.yaml.count
traces "a key with a dot, and YAML inside a string" 'set by web/templates/web.yaml:13
└─ from 1 web/values.yaml:1'

run explain web --values web/prod.yaml Deployment/web 'spec.containers[name=app].args'
traces "a list that replaced another, through toYaml" '[1]: "--c" web/templates/web.yaml:21
└─ from "--c" web/prod.yaml:2
   └─ replaced "--a" web/values.yaml:8
[*]: removed by web/prod.yaml:2
└─ replaced "--b" web/values.yaml:8'

run explain web --set global.region=eu ConfigMap/db data
traces "a subchart's values, its parent's and globals" 'port: "6000" web/charts/db/templates/db.yaml:5
└─ from 6000 web/values.yaml:13
   └─ replaced 5432 web/charts/db/values.yaml:1
region: "eu" web/charts/db/templates/db.yaml:6
└─ from "eu" --set
   ├─ replaced "none" web/values.yaml:12
   └─ replaced "own" web/charts/db/values.yaml:2'

run explain web --values web/prod.yaml --set limits.cpu=null Deployment/web 'spec.containers[1].limits.cpu'
traces "a null that removed a value" 'removed by --set
├─ replaced "500m" web/prod.yaml:4
└─ replaced "100m" web/values.yaml:5'

run explain web --set autoscaling.enabled=true Deployment/web spec.replicas
prints "a condition that left a field out" 'Deployment/web
spec.replicas is left out by a condition
  skipped by            web/templates/web.yaml:15  {{- if not .Values.autoscaling.enabled }}
  └─ from true          --set
     └─ replaced false  web/values.yaml:3          enabled: false'

run explain web --values web/prod.yaml Deployment/web spec.nodeSelector.disk
traces "a null that made a condition fail" 'skipped by web/templates/web.yaml:24
└─ from null web/prod.yaml:5
   └─ replaced {"disk":"ssd"} web/values.yaml:7'

run explain web --set autoscaling.enabled=true Deployment/web 'spec.containers[1].replicas'
ok "a condition at another depth is not blamed" holds "$out" "nothing ever set it"

run explain web Deployment/web spec.replica
prints "a field that nothing set" "Deployment/web
spec.replica is absent, and nothing ever set it
  spec (web/templates/web.yaml:16) has no key 'replica'; did you mean 'replicas'?"

run explain web --set replicas=2 Deployment/web .
ok "a large map has a line for each value" holds "$(tr -s ' ' <<<"$out")" \
  $' spec:\n replicas: 2 --set replaced 1 at web/values.yaml:1\n'

ok "which is the template's, if that made the value from another" holds "$(tr -s ' ' <<<"$out")" \
  ' app: "release-name-web" web/templates/_helpers.tpl:3' 'count: 3\n" web/templates/web.yaml:11'

put logic/Chart.yaml <<<$'apiVersion: v2\nname: logic\nversion: 1.0.0'
put logic/values.yaml <<<$'fast: true\nown: { a: mine }\nshared: { a: ours, b: both }'
put logic/templates/map.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata:
  name: a
  labels: {{ merge (dict) .Values.own .Values.shared | toYaml | nindent 4 }}
data:
  {{- range $key, $value := .Values.shared }}
  {{ $key }}: {{ $value }}
  {{- end }}
  inline: {{ if .Values.fast }}hare{{ else }}snail{{ end }}
  ternary: {{ ternary "hare" "snail" .Values.fast }}
  plain: text
  {{- if .Values.fast }}
  block: hare
  {{- else }}
  block: snail
  {{- end }}
END
run explain logic ConfigMap/a metadata.labels.a
traces "a merge in a template" 'set by logic/templates/map.yaml:5
└─ from "mine" logic/values.yaml:2
   └─ replaced "ours" logic/values.yaml:3'
run explain logic --set shared.b=null ConfigMap/a data.b
traces "a null in a map that a template ranges over" $'removed by --set\n└─ replaced "both" logic/values.yaml:3'
run explain logic ConfigMap/a data.inline
traces "a condition within the line" $'set by logic/templates/map.yaml:10\n└─ from true logic/values.yaml:1'
run explain logic ConfigMap/a data.ternary
traces "ternary" $'set by logic/templates/map.yaml:11\n└─ from true logic/values.yaml:1'
run explain logic --set fast=false ConfigMap/a data.plain
traces "a condition on the next line is not blamed" 'set by logic/templates/map.yaml:12'
run explain logic ConfigMap/a data.block
traces "a condition that chose between two lines" 'set by logic/templates/map.yaml:14
└─ chosen by logic/templates/map.yaml:13
   └─ from true logic/values.yaml:1'

put logic/templates/optional.yaml <<'END'
{{- if not .Values.fast }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: a }
{{- end }}
---
{{- if and .Values.own.a .Values.none }}
kind: Secret
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: { name: text }
data:
  config: |
    one:
      a: 1
    two:
      a: 1
      {{- if not .Values.fast }}
      b: 2
      {{- end }}
END
run explain logic ing/a spec
fails "a resource that a condition left out" "nothing that is rendered is ing/a" \
  "the chart's Ingress is left out by a condition" logic/templates/optional.yaml:1 "from true  logic/values.yaml:1"
run explain logic ing/b spec
ok "is not blamed for another name" lacks "$err" condition
put logic/templates/extra.yaml <<'END'
{{- if .Values.none }}
kind: ConfigMap
metadata:
  name: "{{ .Release.Name }}-extra" # on demand
---
kind: ConfigMap
metadata:
  name: {{ if .Values.fast }}hare{{ else }}snail{{ end }}.txt
{{- end }}
END
for name in shop-extra snail.txt 'shop-*'; do
  run explain logic "cm/$name" data
  fails "a computed name fits $name" "left out by a condition" extra.yaml:1
done
run explain logic cm/test data
is "a misspelt name gets the near ones instead" "$(grep -c ConfigMap/text <<<"$err"):$(grep -c condition <<<"$err")" 1:0
run explain logic Secret/a data
is "the condition of a Secret shows no value" "$(grep -c optional.yaml:7 <<<"$err"):$(grep -c mine <<<"$err")" 1:0
run explain logic ConfigMap/text data.config.two.b
traces "a condition in YAML that a string holds" $'skipped by logic/templates/optional.yaml:20\n└─ from true logic/values.yaml:1'
run explain logic ConfigMap/text data.config.one.b
ok "is not blamed for another map" holds "$out" "nothing ever set it"

cp -r web aliased
echo 'dependencies: [{ name: db, version: 1.0.0, alias: store, condition: store.on, tags: [data] }]' >>aliased/Chart.yaml
echo '  chart: {{ .Chart.Name }}' >>aliased/charts/db/templates/db.yaml
run explain aliased ConfigMap/db data.chart
traces "a subchart's alias" $'set by aliased/charts/db/templates/db.yaml:7\n└─ from "store" aliased/Chart.yaml:5'
for switch in store.on tags.data; do
  run explain aliased --set $switch=false ConfigMap/db data
  fails "a subchart that $switch switches off" "ConfigMap is left out by a condition" "skipped by false  --set"
done
run explain aliased --set store.on=false Service/db spec
ok "is not blamed for a kind that it lacks" lacks "$err" condition
run explain aliased --set store.on=false ConfigMap/other data
ok "or a name" lacks "$err" condition

# Secrets

run explain web --set password=hunter3 Secret/web data.password
traces "a Secret's data has places but no values" 'set by web/templates/secret.yaml:5
└─ from "<redacted>" --set
   └─ replaced "<redacted>" web/values.yaml:11'

for target in "Secret/web ." "Secret/web data.password.x" "Deployment/web metadata.annotations.sum"; do
  for format in text json; do
    # shellcheck disable=SC2086
    run explain web --format $format $target
    is "$target as $format shows no secret" "$status:$(grep -c 'hunter\|aHVudGVy' <<<"$out$err")" 0:0
  done
done

put web/templates/flag.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata: { name: flag }
data:
  guarded: {{ if .Values.password }}"yes"{{ else }}"no"{{ end }}
END
run explain web --set password=hunter3 ConfigMap/flag data.guarded
traces "a Secret's password is hidden where it decides a condition" 'set by web/templates/flag.yaml:5
└─ from "<redacted>" --set
   └─ replaced "<redacted>" web/values.yaml:11'
ok "with its line" lacks "$out" hunter

run repl --render web <<<'why(k8s.one(docs, { name = "flag" }), "data.guarded")'
is "also from why" "$(grep -c values.yaml:11 <<<"$out"):$(grep -c hunter <<<"$out")" 1:0

put login/Chart.yaml <<<$'apiVersion: v2\nname: login\nversion: 1.0.0'
put login/values.yaml <<<$'db: { password: hunter2, user: me }\npin: 987654'
put login/templates/all.yaml <<'END'
{ apiVersion: v1, kind: Secret, metadata: { name: a }, data: {
  db: {{ toJson .Values.db | b64enc }}, pin: {{ toString .Values.pin | b64enc }} } }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: a }
data:
  entry: {{ empty .Values.db.password | quote }}
  number: {{ empty .Values.pin | quote }}
  map: {{ hasKey .Values.db "host" | quote }}
  tag: {{ .Values.tag | default "latest" }}
  none: {{ .Values.tag | quote }}
END
for key in entry number map; do
  run explain login ConfigMap/a data.$key
  is "a Secret's $key is hidden elsewhere" "$(grep -c values.yaml <<<"$out"):$(grep -c 'hunter\|987' <<<"$out")" 1:0
done
run explain login --set tag=null ConfigMap/a data.tag
ok "a null that is piped into default" holds "$(rows)" 'replaced null --set'
run explain login --set tag=null ConfigMap/a data.none
traces "or into another function" $'set by login/templates/all.yaml:12\n└─ from null --set'

put hidden/kustomization.yaml <<'END'
secretGenerator:
  - literals: [password=hunter2, token=hunter3]
    name: db
patches:
  - target: { kind: Secret }
    patch: "- { op: remove, path: /data/token }"
END
for field in . data.token; do
  run explain hidden Secret/db $field
  ok "what was removed from a Secret is named in $field" holds "$out" "removed by" kustomization.yaml:6
  is "and stays hidden" "$(grep -c 'hunter\|aHVudGVy' <<<"$out")" 0
done

put users.yaml <<<'{ apiVersion: v1, kind: Secret, metadata: { name: a }, stringData: { users: "[{ pin: hunter2 }]" } }'
run explain users.yaml Secret/a 'stringData.users[pin=x]'
is "a Secret's values are not offered as choices" "$(grep -c 'no item' <<<"$out"):$(grep -c hunter <<<"$out")" 1:0

put token.lua <<'END'
local map = k8s.config_map { name = "a", literals = { token = secret.env "TOKEN" } }
map.data.token = "none"
emit(map)
END
TOKEN=$'a"very\nlong-token-that-would-not-fit-into-the-column-of-values' \
  run explain token.lua --allow-env TOKEN ConfigMap/a data.token
traces "a secret string is redacted before it is cut" $'set by token.lua:2\n└─ replaced "<redacted>" token.lua:1'

# ApplicationSets

put clusters.yaml <<'END'
apiVersion: v1
kind: Secret
metadata:
  name: prod
  labels:
    argocd.argoproj.io/secret-type: cluster
    region: eu
    replicas: "5"
stringData:
  name: prod
  server: https://prod.example.com
END
put set.yaml <<'END'
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: web, namespace: argocd }
spec:
  goTemplate: true
  generators:
    - clusters: { selector: { matchLabels: { region: eu } } }
  template:
    metadata: { name: "web-{{ .name }}" }
    spec:
      project: default
      destination: { name: "{{ .name }}", namespace: "shop-{{ .metadata.labels.region }}" }
      source:
        repoURL: https://example.com/r.git
        path: web
        targetRevision: main
        helm:
          valueFiles: [prod.yaml]
          values: |
            {{- /* The text has fewer lines than its template. */ -}}
            replicas: 3
            global:
              region: {{ .metadata.labels.region | upper }}
  templatePatch: |
    spec:
      source:
        targetRevision: null
        helm:
          parameters:
            - name: replicas
              value: {{ .metadata.labels.replicas | quote }}
END
fleet=(--repo https://example.com/r.git=. --cluster-secrets clusters.yaml)

run explain "${fleet[@]}" set.yaml Deployment/web spec.replicas
prints "from a chart through a templatePatch to a cluster's label" \
  'Deployment/web in shop-eu (Application web-prod on prod)
spec.replicas: 5
  set by            web/templates/web.yaml:16  replicas: {{ .Values.replicas }}
  └─ from 5         set.yaml:31                value: {{ .metadata.labels.replicas | quote }}
     ├─ from "5"    clusters.yaml:8            replicas: "5"
     ├─ replaced 3  set.yaml:21                replicas: 3
     ├─ replaced 2  web/prod.yaml:1            replicas: 2
     └─ replaced 1  web/values.yaml:1          replicas: 1'

run explain "${fleet[@]}" set.yaml ConfigMap/db data.region
traces "a template in values text" 'set by web/charts/db/templates/db.yaml:6
└─ from "EU" set.yaml:23
   ├─ from "eu" clusters.yaml:7
   ├─ replaced "none" web/values.yaml:12
   └─ replaced "own" web/charts/db/values.yaml:2'

run explain "${fleet[@]}" set.yaml ConfigMap/db metadata.namespace
traces "the destination's namespace" $'set by set.yaml:12\n└─ from "eu" clusters.yaml:7'

run explain --cluster-secrets clusters.yaml set.yaml Application/web-prod metadata.name
traces "an Application needs no sources" $'set by set.yaml:9\n└─ from "prod" clusters.yaml:10'

run explain --cluster-secrets clusters.yaml set.yaml application/web-prod spec.source.targetRevision
traces "what a templatePatch removed" $'removed by set.yaml:27\n└─ replaced "main" set.yaml:16'

cat set.yaml - >conditional.yaml <<'END'
      {{- if eq .metadata.labels.region "us" }}
      syncPolicy:
        automated: {}
      {{- end }}
END
run explain --cluster-secrets clusters.yaml conditional.yaml app/web-prod spec.syncPolicy.automated
traces "a condition in a templatePatch" $'skipped by conditional.yaml:32\n└─ from "eu" clusters.yaml:7'
run explain --cluster-secrets clusters.yaml conditional.yaml app/web-prod spec.source.syncPolicy
ok "is not blamed for another path" holds "$out" "nothing ever set it"

put teams/a.json <<<$'{\n  "team": { "name": "a", "size": 4 }\n}'
put fast.yaml <<'END'
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: teams, namespace: argocd }
spec:
  generators:
    - git:
        repoURL: https://example.com/r.git
        revision: HEAD
        files: [{ path: teams/*.json }]
        template: { metadata: {}, spec: { project: teams, destination: {} } }
  template:
    metadata: { name: "team-{{team.name}}" }
    spec:
      project: default
      destination: { name: prod }
      source:
        repoURL: https://example.com/r.git
        path: web
        helm:
          parameters: [{ name: replicas, value: "{{ team.size }}" }]
END
run explain "${fleet[@]}" fast.yaml Deployment/web spec.replicas
traces "fasttemplate, and a Git generator's file" 'set by web/templates/web.yaml:16
└─ from 4 fast.yaml:20
   ├─ from "4" teams/a.json:2
   └─ replaced 1 web/values.yaml:1'

run explain "${fleet[@]}" fast.yaml Application/team-a spec.project
traces "a generator's own template" $'set by fast.yaml:10\n└─ replaced "default" fast.yaml:14'

put merged.yaml <<'END'
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: web, namespace: argocd }
spec:
  goTemplate: true
  generators:
    - merge:
        mergeKeys: [cluster]
        generators:
          - list:
              elements:
                - { cluster: a, domain: one }
                - { cluster: b, domain: one }
                - { cluster: c, domain: one }
                - { cluster: d, domain: one }
                - { cluster: e, domain: one }
          - list:
              elements: [{ cluster: e, domain: two }]
  template:
    metadata: { name: "web-{{ .cluster }}" }
    spec:
      project: default
      destination: { name: "{{ .cluster }}" }
      source:
        repoURL: https://example.com/r.git
        path: web
        helm:
          valuesObject: { domain: "{{ .domain }}" }
END
domain=metadata.annotations.config.yaml.domain
run explain "${fleet[@]}" merged.yaml --cluster e Deployment/web $domain
traces "a merge generator's override, through valuesObject" 'set by web/templates/web.yaml:12
└─ from "two" merged.yaml:28
   ├─ from "two" merged.yaml:18
   │  └─ replaced "one" merged.yaml:16
   └─ replaced "example.com" web/values.yaml:10'

run explain "${fleet[@]}" merged.yaml --jobs 2 Deployment/web spec.replicas
is "equal explanations are shown once" "$(grep -c 'set by' <<<"$out"):${out%%$'\n'*}" \
  "1:Deployment/web (5 Applications: web-a on a, web-b on b, web-c on c and 2 more)"

run explain "${fleet[@]}" merged.yaml Deployment/web $domain
is "of many explanations, three are shown" "$(grep -c 'set by' <<<"$out")" 3
ok "and the rest by value" holds "$out" "And 2 more; choose with --app or --cluster" '"two"  (web-e on e)'

run explain "${fleet[@]}" merged.yaml --format json Deployment/web $domain
put all.json <<<"$out"
run -e 'return { #docs, docs[5].resources[1].cluster, docs[5].fields[1].steps[1].steps[1].steps[1] }' \
  --format json all.json
is "JSON has them all" "$(tr -d ' \n' <<<"$out")" \
  '[5,"e",{"relation":"from","value":"two","file":"merged.yaml","line":18,"text":"domain:two","steps":[{"relation":"replaced","value":"one","file":"merged.yaml","line":16,"text":"domain:one","steps":[]}]}]'

put parent/Chart.yaml <<<$'apiVersion: v2\nname: parent\nversion: 1.0.0'
put parent/values.yaml <<<'size: 8'
put parent/templates/app.yaml <<'END'
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: child, namespace: argocd }
spec:
  project: default
  destination: { name: prod }
  source:
    repoURL: https://example.com/r.git
    path: web
    helm:
      values: |
        domain: {{ .Chart.Name }}
        replicas: {{ .Values.size }}
END
run explain "${fleet[@]}" parent Deployment/web spec.replicas
traces "a chart of Applications" 'set by web/templates/web.yaml:16
└─ from 8 parent/templates/app.yaml:13
   ├─ from 8 parent/values.yaml:1
   └─ replaced 1 web/values.yaml:1'

# Kustomizations

put base/kustomization.yaml <<'END'
resources: [web.yaml]
configMapGenerator:
  - name: settings
    literals: [A=1]
    envs: [more.env]
END
put base/more.env <<<$'# More\nB=2'
put base/web.yaml <<'END'
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: { tier: back, gone: x }
spec:
  replicas: 1
  paused: true
  template:
    spec:
      containers:
        - name: app
          image: web:1
          env: [{ name: A, value: old }]
        - name: side
          image: side:1
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec: { type: NodePort }
END
put over/kustomization.yaml <<'END'
resources: [../base]
namespace: shop
namePrefix: p-
replicas: [{ name: web, count: 7 }]
images: [{ name: web, newTag: "2" }]
labels: [{ pairs: { tier: front } }]
configMapGenerator:
  - { name: settings, behavior: merge, literals: [A=9] }
patches:
  - path: patch.yaml
  - target: { kind: Deployment }
    patch: |
      - { op: remove, path: /spec/paused }
      - { op: replace, path: /spec/replicas, value: 4 }
      - { op: copy, from: /spec/replicas, path: /spec/minReadySeconds }
replacements:
  - source: { kind: ConfigMap, name: settings, fieldPath: data.A }
    targets:
      - select: { kind: Deployment }
        fieldPaths: [spec.template.spec.containers.0.env.0.value]
END
put over/patch.yaml <<'END'
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: { gone: null }
spec:
  replicas: 2
  template:
    spec:
      containers:
        - name: side
          $patch: delete
---
apiVersion: v1
kind: Service
metadata: { name: web }
$patch: delete
END
containers=spec.template.spec.containers

run explain over Deployment/p-web spec.replicas
traces "replicas, a JSON patch and a strategic one" 'set by over/kustomization.yaml:4
├─ replaced 4 over/kustomization.yaml:14
├─ replaced 2 over/patch.yaml:7
└─ replaced 1 base/web.yaml:7'

run explain over Deployment/p-web metadata
traces "a prefix, labels, a null and a namespace" 'name: "p-web" over/kustomization.yaml:3
└─ replaced "web" base/web.yaml:4
labels.tier: "front" over/kustomization.yaml:6
└─ replaced "back" base/web.yaml:5
labels.gone: removed by over/patch.yaml:5
└─ replaced "x" base/web.yaml:5
namespace: "shop" over/kustomization.yaml:2'

run explain over Deployment/p-web "${containers}[*].image"
traces "images" $'set by over/kustomization.yaml:5\n└─ replaced "web:1" base/web.yaml:13'

run explain over Deployment/p-web "${containers}[1].env[name=A].value"
traces "a replacement, from a merged generator" 'set by over/kustomization.yaml:17
├─ from "9" over/kustomization.yaml:8
│  └─ replaced "1" base/kustomization.yaml:4
└─ replaced "old" base/web.yaml:14'

run explain over ConfigMap/p-settings data.B
traces "a line of an env file, under a name without its hash" 'set by base/more.env:2'

run explain over Deployment/p-web spec.paused
traces "a JSON patch's remove" $'removed by over/kustomization.yaml:13\n└─ replaced true base/web.yaml:8'

run explain over Deployment/p-web spec.minReadySeconds
ok "a JSON patch's copy" holds "$(rows)" $'set by over/kustomization.yaml:15\n└─ from 4 over/kustomization.yaml:14'

for item in name=side 2; do
  run explain over Deployment/p-web "${containers}[$item].image"
  traces "a field of the deleted item [$item]" $'removed by over/patch.yaml:12\n└─ replaced "side:1" base/web.yaml:16'
done

run explain over Deployment/p-web "${containers}[name=side].args"
ok "a field that the deleted item never had" holds "$out" "nothing ever set it" "no item with name=side"

run explain over Deployment/p-web "${containers}[3]"
ok "a position that the list never reached" holds "$out" "nothing ever set it" "has 1 item"

run explain over Service/web spec.type
traces "a deleted resource" $'removed by over/patch.yaml:17\n└─ replaced "NodePort" base/web.yaml:21'

put files/kustomization.yaml <<<'configMapGenerator: [{ name: a, files: [app.yaml] }]'
put files/app.yaml <<<$'server:\n  port: 80'
put files/map.lua <<<'emit(k8s.config_map { name = "a", files = { "app.yaml" } })'
for path in files files/map.lua; do
  run explain $path ConfigMap/a data.app.yaml.server.port
  traces "a line of a file that $path puts into a ConfigMap" 'set by files/app.yaml:2'
done

put app.yaml <<'END'
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web, namespace: argocd }
spec:
  project: default
  destination: { name: prod }
  source:
    repoURL: https://example.com/r.git
    path: over
    kustomize: { images: ["web:3"] }
END
run explain "${fleet[@]}" app.yaml Deployment/p-web "${containers}[1].image"
traces "an Application's kustomize settings" 'set by app.yaml:10
├─ replaced "web:1" base/web.yaml:13
└─ replaced "2" over/kustomization.yaml:5'

# Recipes

put settings.yaml <<<$'seconds: 30\n<<: { replicas: 5 }\nreplicas: 6'
put recipe.lua <<'END'
local docs, settings = yaml.load_all "base/web.yaml", yaml.load "settings.yaml"
local web = docs[1]
web.spec.replicas = params.replicas or settings.replicas
web.spec = merge.deep(web.spec, { paused = null })
web.metadata.labels = { tier = "front" }
table.remove(web.spec.template.spec.containers)
tree.delete(web, "spec.template.spec.containers[1].image")
tree.set(web, "spec.template.spec.containers[1].image", "web:9")
k8s.patch(docs, { kind = "Deployment" }, {
  spec = { minReadySeconds = tree.get(settings, "seconds") },
})
k8s.reject(docs, { kind = "Service" })
emit(docs)
END

run explain recipe.lua --set replicas=8 Deployment/web spec.replicas
prints "a recipe's line, and the parameter that it read" 'Deployment/web
spec.replicas: 8
  set by         recipe.lua:3     web.spec.replicas = params.replicas or settings.replicas
  ├─ from 8      --set
  └─ replaced 1  base/web.yaml:7  replicas: 1'

run explain recipe.lua Deployment/web spec.replicas
traces "a value from a file, where it overrides a merge key" 'set by recipe.lua:3
├─ from 6 settings.yaml:3
│  └─ replaced 5 settings.yaml:2
└─ replaced 1 base/web.yaml:7'

run explain recipe.lua Deployment/web spec.minReadySeconds
traces "a value read in a call of several lines" $'set by recipe.lua:9\n└─ from 30 settings.yaml:1'

run explain recipe.lua Deployment/web spec.paused
traces "a null in a merge" $'removed by recipe.lua:4\n└─ replaced true base/web.yaml:8'

run explain recipe.lua Deployment/web metadata.labels.gone
traces "a key that a new map lacks" $'removed by recipe.lua:5\n└─ replaced "x" base/web.yaml:5'

run explain recipe.lua Deployment/web "${containers}[name=side].name"
traces "table.remove" $'removed by recipe.lua:6\n└─ replaced "side" base/web.yaml:15'

run explain recipe.lua Deployment/web "${containers}[1].image"
traces "a key that was deleted and set again" $'set by recipe.lua:8\n└─ replaced "web:1" base/web.yaml:13'

run explain recipe.lua Service/web spec
traces "k8s.reject" 'removed by recipe.lua:12'

put chain.lua <<'END'
pipeline(yaml.load_all "base/web.yaml")
  :prefix "p-"
  :replicas({ kind = params.kind or "Deployment" }, 4)
  :emit()
END
run explain chain.lua Deployment/web metadata.name
traces "a stage of a pipeline has its own line" $'set by chain.lua:2\n└─ replaced "web" base/web.yaml:4'
run explain chain.lua --set kind=Job Deployment/web spec.replicas
fails "in a message too" "chain.lua:3: k8s.replicas"

put values.lua <<'END'
local app = argo.expand(yaml.load "set.yaml")[1]
argo.values(app, { global = { region = "us" } })
emit(app)
END
run explain "${fleet[@]}" values.lua ConfigMap/db data.region
ok "an edit of values text" holds "$(rows)" $'└─ from "us" values.lua:2\n   ├─ replaced "EU" set.yaml:23'
run explain "${fleet[@]}" values.lua Application/web-prod spec.source.helm.values.replicas
traces "is not blamed for the rest of it" 'set by set.yaml:21'

put rendered.lua <<'END'
local text = "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata: { a: '{{ .seconds }}' }"
local map = yaml.parse(template.render(text, yaml.load "settings.yaml"))
map.data.b = template.render("{{ .seconds }}s", yaml.load "settings.yaml")
emit(map)
END
run explain rendered.lua ConfigMap/a data
traces "template.render, parsed or not" 'a: "30" template:4
└─ from 30 settings.yaml:1
b: "30s" rendered.lua:3
└─ via template:1
   └─ from 30 settings.yaml:1'

put loop.lua <<'END'
local map = tree.copy { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "a" } }
for count = 1, 500 do
  map.count = count
end
fs.write("written", "")
emit(map)
END
run explain loop.lua --allow-write . ConfigMap/a count
ok "a long history is cut" holds "$status:$out" 0: "replaced 499" "more" "too deep to follow"
ok "explain writes no file" test ! -e written

# The REPL records too, and must write the same text all the same.
put kept.yaml <<<$'a: 0x10   # hex\nb: [ 1,  2 ]\nc: |\n    text\nd: \'x\'\ne: 1'
edit='d = docs[1]; d.a = 16; d.b = { 1, 2 }; d.c = "text\n"; d.d = "y"; d.e = nil'
run -e "$edit; io.write(yaml.dump(d))" kept.yaml
plain=$out
run repl kept.yaml <<<"$edit; io.write(yaml.dump(d))"
prints "a history changes no text" "$plain"
run repl kept.yaml <<<"$edit"$'\nwhy(d, "d")'
ok "why" holds "$out" 'd: "y"' repl:1 'replaced "x"  kept.yaml:5'
run repl kept.yaml <<<'why(docs[1].e)'
fails "why of a scalar" 'as in why(docs[1], "spec.replicas")'
run repl --render web <<<'why(k8s.one(docs, { kind = "Secret" }).data, "password")'
is "why hides a Secret's data that was taken from it" \
  "$(grep -c values.yaml:11 <<<"$out"):$(grep -c 'hunter\|aHVudGVy' <<<"$out")" 1:0

# Usage

for name in deploy/p-web deployments.apps/p-web deployment.v1.apps/p-web Deployment/shop/p-web Deployment/web; do
  run explain over $name kind
  is "$name names the resource" "$status:${out%%$'\n'*}" "0:Deployment/p-web in shop"
done
run explain over cm/settings data.B
traces "a name from before a prefix and a hash" 'set by base/more.env:2'
put policies.yaml <<'END'
{ apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: { name: a } }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: boxes.example.com }
spec: { group: example.com, names: { kind: Box, plural: boxes, shortNames: [bx] } }
---
{ apiVersion: example.com/v1, kind: Box, metadata: { name: a } }
END
for name in networkpolicies:1 boxes:8 bx:8; do
  run explain policies.yaml "${name%:*}/a" kind
  traces "the kind ${name%:*}" "set by policies.yaml:${name#*:}"
done
for name in Deployment/eb Deployment/other/p-web Deployment.batch/p-web; do
  run explain over $name spec
  fails "$name is unknown, and a near one is named" "nothing that is rendered is $name" Deployment/p-web
done
run explain over Deployment/p-web spec.containers
ok "a path that leaves out levels" holds "$out" "has no key 'containers'; there is $containers"
for index in 0 1; do
  run explain over Deployment/p-web "$containers.$index.image"
  fails "a list has no key $index" "$containers is a list; choose items with [1] for the first"
done
for path in /spec/ports/0/port '{.spec.ports[0].port}' '$.spec.ports[0].port'; do
  run explain over Deployment/p-web "$path"
  fails "$path gets our spelling" "write spec.ports[1].port"
done
run explain over Deployment/p-web 'spec.ports[?(@.name=="http")].port'
fails "so does a JSONPath filter" "write spec.ports[name=http].port"
run explain over web spec
fails "a resource without a kind" "write KIND/NAME"
run explain over Deployment/p-web
fails "no field" "needs a path, a resource and a field"
run explain over Deployment/p-web 'a[0]'
fails "a bad path" "lists count from 1"
run explain "${fleet[@]}" set.yaml --cluster none Deployment/web spec
fails "a filter that matches nothing" "no Application matches"
run explain "${fleet[@]}" set.yaml --stop-at-apps Deployment/web spec
fails "--stop-at-apps renders no source" "there is Application/web-prod" "only the Applications"
run explain "${fleet[@]}" set.yaml --stop-at-apps app/web-prod spec.project
traces "but explains an Application" 'set by set.yaml:11'
run explain over Deployment/p-web spec -o out.txt
fails "-o" "explain takes no"
sed s,example.com,example.org, app.yaml >other.yaml
run explain "${fleet[@]}" --keep-going set.yaml other.yaml Deployment/web spec.replicas
ok "--keep-going explains what renders, and fails" holds "$status:$out:$err" 2: "spec.replicas: 5" example.org
run explain app.yaml Deployment/p-web spec
fails "an Application that does not render" app.yaml: --repo

put control.yaml <<<'{ apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: { "k\e[2J": "\e[2J" } }'
run explain control.yaml ConfigMap/a data
is "no escape reaches the output" "$status:$(grep -c $'\e' <<<"$out")" 0:0

put doubling/Chart.yaml <<<'{ apiVersion: v2, name: doubling, version: 1.0.0 }'
put doubling/templates/config.yaml <<'END'
{{- define "twice" }}{{ . }}{{ . }}{{ end }}
{{- $empty := "" }}{{ range until 60 }}{{ $empty = include "twice" $empty }}{{ end }}
{ apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: { a: "b{{ $empty }}" } }
END
run explain doubling ConfigMap/a data.missing --max-memory 1G
ok "an output with more parts than can be visited" holds "$out" "data.missing is absent"
run -e 'helm.template "doubling" return helm.template("doubling")[1].data.a' --timeout 60
prints "and two such outputs, which are compared" b

done_testing
