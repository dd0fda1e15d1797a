#!/usr/bin/env bash
# diff A B: how resources, lists and strings are compared, and the formats.
# shellcheck source=t/diff.sh
source "$(dirname "$0")/../diff.sh"

# compare OLD NEW [FLAG...]: compares two texts.
compare() {
  echo "$1" >a.yaml
  echo "$2" >b.yaml
  run diff a.yaml b.yaml "${@:3}"
}

# pod SPEC [METADATA]: prints a Deployment with these fields in its pod's spec.
pod() {
  echo "{ apiVersion: apps/v1, kind: Deployment, metadata: { name: web, ${2:-} }, spec: {
    selector: { matchLabels: { app: web } },
    template: { metadata: { labels: { app: web } }, spec: { $1 } } } }"
}

app() {
  pod "containers: [{ name: app, image: web, $1 }]" "${2:-}"
}

widget() {
  echo "{ apiVersion: example.com/v1, kind: Widget, metadata: { name: w }, spec: $1 }"
}

secret() {
  echo "{ apiVersion: v1, kind: Secret, metadata: { name: db, ${2:-} }, $1 }"
}

# Resources

compare "$(config_map a && config_map b)" "$(config_map b && config_map a)"
prints "the order of resources is no difference" ""
compare "$(config_map a && config_map b)" "$(config_map c && config_map b 2)"
is "removed, changed and added" "$status:$out:$err" '1:- ConfigMap/a: removed

~ ConfigMap/b: changed
  data.a  (b.yaml:10)
-   "1"
+   "2"

+ ConfigMap/c: added
+ apiVersion: v1
+ kind: ConfigMap
+ metadata:
+   name: c
+ data:
+   a: "1"

1 resource removed, 1 resource changed, 1 resource added:'
compare "$(widget 1)" "$(widget 1 | sed s,/v1,/v2,)"
shows "another version is the same resource" "Widget/w: changed" "example.com/v2"
compare "$(widget 1)" "$(widget 1 | sed s,example.com,example.org,)"
shows "another group is not" "Widget/w (a.yaml): removed" "Widget/w (b.yaml): added"
compare "$(widget '{ a: 1 }')" "$(widget '{ a: "1" }')"
shows "a change of type shows" $'-   1\n+   "1"'
compare "$(widget '{ a: false }')" "$(widget '{ b: null }')"
shows "so do false and null" "-   false" "+   null"
compare "$(config_map app-5f7k9m2b4c)" "$(config_map app-tt8h6g2d9k 2)"
shows "a generated ConfigMap is followed across its new name" "metadata.name" "data.a"
compare "replicas: 1" "replicas: 2"
is "files of values compare too" "$status:${out%%$'\n'*}:$err" "1:~ document: changed:"
compare "$(app 'imagePullPolicy: Always')" "$(app 'imagePullPolicy: Sometimes')"
ok "what is new is validated" holds "$status:$err" "1:b.yaml:3:" "Sometimes"
compare "$(app 'imagePullPolicy: Sometimes')" "$(app 'imagePullPolicy: Sometimes')"
prints "what has not changed is not" ""

labelled=$(app '' 'labels: { chart: v1.0 }' && echo --- && secret 'type: Opaque' 'labels: { chart: v1.0 }')
compare "$labelled" "${labelled//v1.0/v1.1}"
shows "a label that changes on several kinds shows once" "~ 2 resources: changed" \
  $'+   v1.1\n# Deployment/web\n# Secret/db\n\n2 resources'

for side in old new; do
  for overlay in dev prod; do
    config_map web "$overlay" | put "$side/$overlay/web.yaml"
  done
done
config_map web canary | put new/canary/web.yaml
config_map web live | put new/prod/web.yaml
run diff old new/
shows "resources of one identity pair by their place" "(canary/web.yaml): added" \
  $'(prod/web.yaml): changed\n  data.a  (new/prod/web.yaml:5)\n-   prod\n+   live'
config_map web canary | put old/canary/web.yaml
config_map web | tee old/{dev,prod}/web.yaml >/dev/null
config_map web 2 | tee new/{dev,prod}/web.yaml >/dev/null
run diff old new
shows "and share a change without repeating their name" "ConfigMap/web: changed in 2 places" \
  $'\n# dev/web.yaml\n# prod/web.yaml\n'

# Lists

compare "$(app 'env: [{ name: A, value: a }, { name: B, value: b }]')" \
  "$(app 'env: [{ name: C, value: c }, { name: B, value: x }, { name: A, value: a }]')"
shows "items pair by key" "containers[name=app].env[name=B].value" "env[name=C]"
omits "and their order is no difference" reordered
# shellcheck disable=SC2016
refers='{ name: B, value: "$(A)" }'
compare "$(app "env: [{ name: A, value: a }, $refers]")" "$(app "env: [$refers, { name: A, value: a }]")"
shows "unless a variable refers to another" "env  (reordered"
one='{ name: one, image: a }' two='{ name: two, image: b }'
compare "$(pod "containers: [$one, $two]")" "$(pod "containers: [$two, $one]")"
prints "containers have no order" ""
compare "$(pod "initContainers: [$one, $two]")" "$(pod "initContainers: [$two, $one]")"
shows "init containers have" "initContainers  (reordered" $'-   - one\n-   - two\n+   - two\n+   - one'
compare "$(widget "[$one, $two]")" "$(widget "[$two, $one]")"
shows "so has a list without a schema" "reordered"
compare "$(app '' 'finalizers: [a.io/a, a.io/b]')" "$(app '' 'finalizers: [a.io/b, a.io/a]')"
prints "a set has none" ""
compare "$(app 'args: [a, b]')" "$(app 'args: [b, a]')"
shows "arguments have" "args["
compare "$(app 'args: [a, --level=1, c, d]')" "$(app 'args: [new, a, --added, --level=2, c, d]')" --format json
reports "an insertion does not shift the rest" \
  'json.dump(tree.select(r, "changes[*].fields[*].new"))' '["--level=2","new","--added"]'
ports() {
  app "ports: [{ containerPort: 53, name: tcp }, { containerPort: 53, name: udp, protocol: $1 }]"
}
compare "$(ports UDP)" "$(ports SCTP)"
shows "a key that repeats gives way to the name" "ports[name=udp].protocol"
compare "$(widget '[{ name: "a]b", v: 1 }]')" "$(widget '[{ name: "a]b", v: 2 }]')"
shows "a path is quoted as needed" 'spec[name="a]b"].v'
run diff a.yaml b.yaml --ignore 'spec[name="a]b"].v'
prints "so that --ignore takes it" ""

crd='{ apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: { name: widgets.example.com }, spec: { group: example.com, scope: Namespaced,
  names: { kind: Widget, plural: widgets }, versions: [{ name: v1, served: true, storage: true,
  schema: { openAPIV3Schema: { type: object, properties: { spec: { type: object, properties: {
    zone: { type: string, x-kubernetes-validations: [{ rule: self == oldSelf }] },
    parts: { type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id],
      items: { type: object, x-kubernetes-preserve-unknown-fields: true } } } } } } } }] } }'$'\n---\n'
compare "$crd$(widget '{ zone: a, parts: [{ id: 1, v: 1 }, { id: 2 }] }')" \
  "$crd$(widget '{ zone: b, parts: [{ id: 2 }, { id: 1, v: 2 }] }')"
shows "a CRD gives keys and immutable fields" "spec.parts[id=1].v" "! spec.zone  (immutable"
compare "$(app '')" "$(app '' | sed 's/app: web/app: shop/g')"
shows "a selector is immutable" "! spec.selector.matchLabels.app  (immutable" \
  $'\n  spec.template.metadata.labels.app'

# Strings

text() {
  echo 'apiVersion: v1
kind: ConfigMap
metadata: { name: c }
data:
  conf: |'
  sed 's/^/    /'
}
compare "$(seq 20 | text)" "$(seq 20 | sed 's/^10$/ten/' | text)"
shows "a multi-line string shows the lines that changed" \
  $'@@ -8,5 +8,5 @@\n    8\n    9\n-   10\n+   ten\n    11\n    12\n\n'
compare "$(widget '"a\nb\n"')" "$(widget '"a\nb"')"
shows "and a lost line break" "no line break at the end"
compare "$(widget '"a\n"')" "$(widget '"a\r\e[2J\n"')"
shows "control characters stay text" 'a\x0D\x1B[2J'
put old.lua <<<'emit { kind = "Bytes", text = "a\n\xFF1\n" }'
sed s/1/2/ old.lua >new.lua
run diff old.lua new.lua
shows "so do bytes that are not UTF-8" '+   \xFF2'
long=$(seq -s, 2000)
compare "$(widget "'$long'")" "$(widget "'${long/,1000,/,changed,}'")"
ok "a long line is cut to its change" test "${#out}" -lt 400 -a "${out/999,changed,1001/}" != "$out"
compare "$(echo "a"$'\n'"$long" | text)" "$(echo "a"$'\n'"${long/,1000,/,changed,}" | text)" --format markdown
shows "also inside a multi-line string" "999,1000,1001" "999,changed,1001" "data.conf  (b.yaml:7)"
compare "$(widget '"a\n"')" "$(widget '"a\u200B\u202E\u009Bé\n"')"
shows "characters that would not show are spelt out" 'a\u200B\u202E\u009Bé'

# Secrets

compare "$(secret 'data: { same: c2FtZQ==, gone: b2xkLXZhbHVl }, stringData: { key: "old-value\nx" }')" \
  "$(secret 'data: { same: c2FtZQ==, fresh: bmV3LXZhbHVl }, stringData: { key: "new-value\nx" }')"
for format in text json markdown; do
  run diff a.yaml b.yaml --format $format
  shows "$format names a Secret's keys that changed" data.gone data.fresh stringData.key
  ok "$format shows nothing else of it" test -z "$(grep -E 'value|ZhbHVl|same' <<<"$out$err")"
done
applied='annotations: { kubectl.kubernetes.io/last-applied-configuration: hidden-text }'
compare "$(secret 'type: Opaque')" "$(secret 'stringData: { key: hidden-text }' "$applied")"
omits "whole maps are hidden" hidden-text
compare "" "$(secret 'stringData: { key: hidden-text } ')"
omits "so is a new Secret" hidden-text
compare "$(widget "[$(secret 'stringData: { a: { b: hidden-1 } }')]")" \
  "$(widget "[$(secret 'stringData: { a: { b: hidden-2 } }')]")"
omits "and one inside another resource" hidden-
for side in old new; do
  echo "$side-token-value" >$side.txt
  echo "emit { apiVersion = 'v1', kind = 'ConfigMap', metadata = { name = 'c' },
    data = { url = 'x?' .. secret.file '$side.txt' } }" >$side.lua
done
run diff old.lua new.lua
omits "the secrets of both recipes are redacted" token-value
printf 'first-line\n%s-line\n' old >old.txt
printf 'first-line\n%s-line\n' new >new.txt
for format in text json markdown; do
  run diff old.lua new.lua --format $format
  omits "$format redacts one of several lines" -line
done
compare "$(secret 'type: Opaque')" "$(secret 'stringdata: { key: hidden-text }')"
omits "a misspelt field of data is hidden" hidden-text
compare "" "{ apiVersion: v1, kind: SecretList, items: [{ metadata: { name: a }, data: { key: aGlkZGVu } }] }"
omits "so are the items of a SecretList" aGlkZGVu
run diff a.yaml b.yaml --ignore kind
fails "--ignore cannot disguise a Secret" "cannot take out the kind"

TAB=$'\t'
# with_values SUFFIX: prints an Application whose passwords and other values end in SUFFIX.
with_values() {
  cat <<END
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web }
spec:
  project: default
  destination: { name: dev }
  source:
    repoURL: $REPO
    path: web
    helm:
      parameters: [{ name: db.rootPassword, value: hidden-$1 }, { name: db.user, value: user-$1 }]
      valuesObject:
        auth: { password: hidden-$1, existingSecret: name-$1, api_key: 777777$1, token: "<path:vault-$1>" }
        privateKey: "hidden-first\\nhidden-$1"
        odd: { password: ",hidden-$1", passphrase: "true hidden-$1", token: [hidden-$1] }
        twice: [{ value: hidden-$1, name: A_TOKEN }, { value: hidden-again-$1, name: A_TOKEN }, { value: sound-$1 }]
      values: |
        privateKey: |
          hidden-first

          hidden-$1
        tag: tag-$1
        db: { host: host-$1, "password": "hidden-$1" }
        password: hidden-same
        usePassword: true # switch-$1
        env:
          - name: ADMIN_TOKEN
            value: hidden-$1
          - { name: DB_PASSWORD, value: hidden-$1 }
          - name: COLOUR
            value: colour-$1
          - "name": "QUOTED_TOKEN"
            "value": "hidden-$1"
        client-secret: hidden-$1
        oidc.api.key: hidden-$1
        rootPassword: "}hidden-$1"
        passphrase: folded over
          hidden-line-$1
        emptyPassword: "" # empty-$1
        below:
          password:
            # why
            hidden-$1
            hidden-more-$1
          token:
            |
            hidden-$1
          passphrase:
            "hidden-$1: or not"
          apiKey:
          - hidden-$1
          - hidden-more-$1
          example.com/privateKey: |
            hidden-$1
          spacedPassword :${TAB}hidden-$1
          dbPassword:
            existingSecret: map-$1
            value: hidden-$1
          nullPassword:
          after: after-$1
          laterPassword:
            {{ .later$1 }}
        backwards:
          - value: hidden-$1
            name: FIRST_TOKEN
          - value: shape-$1
            name: SHAPE
          - value: |
              - name: hidden-$1
        # note: all on lines of their own
            name:
              BLOCK_TOKEN
          - name: BELOW_TOKEN
            value:
              hidden-below-$1
          - { value: hidden-$1, name: FLOW_TOKEN }
          - {value: 'hidden-$1
              hidden-wrapped-$1',
            name: WRAPPED_TOKEN}
          - { value: size-$1, name: SIZE }
        json: |
          [{"value": "smell-$1", "name": "SMELL"}, {"value": "hidden-$1", "name": "LINE_TOKEN"}]
          [
            {
              "value": "hidden-$1",
              "name": "JSON_TOKEN"
            },
            {
              "value": "taste-$1",
              "name": "TASTE"
            }
          ]
END
}
for format in text json markdown; do
  for old in "$(with_values 1)" ""; do
    compare "$old" "$(with_values 2)" --stop-at-apps --format $format
    is "$format hides the passwords of an Application" "$(grep -c 'hidden-\|777777' <<<"$out$err")" 0
    shows "and nothing else" user-2 name-2 vault-2 tag-2 host-2 switch-2 empty-2 colour-2 \
      map-2 after-2 later2 shape-2 size-2 smell-2 taste-2 sound-2
  done
done
compare "$(with_values 1)" "$(with_values 1 | sed s/hidden-same/hidden-other/)" --stop-at-apps
shows "one that changes still shows as a change" $'-   password: <redacted>\n+   password: <redacted>'

# Recipes and templates

cat >count.lua <<'END'
params.runs = (params.runs or 0) + 1
string.runs = (rawget(string, "runs") or 0) + 1
fs.write("written.txt", "text")
emit { kind = "Count", params = params.runs, string = string.runs, given = params.given }
END
run diff count.lua count.lua --allow-write . --no-validate --values <(echo "given: 1")
prints "the sides share no state, and both get a pipe's values" ""
ok "a recipe's files are not written" test ! -e written.txt

chart noisy
put noisy/templates/noise.yaml <<'END'
{{ $ca := genCA "ca" 365 }}{{ $cert := genSignedCert "web" nil (list "web") 365 $ca }}
apiVersion: v1
kind: ConfigMap
metadata: { name: noise }
data:
  all: {{ list (randAlphaNum 16) uuidv4 (randInt 1 1000000) (now | unixEpoch) now | toJson | quote }}
  keys: {{ list $ca.Cert $cert.Cert $cert.Key (genPrivateKey "rsa") | toJson | sha256sum }}
  passwords: {{ list (htpasswd "a" "b") (bcrypt "c") (encryptAES "d" "e") | toJson | quote }}
END
cp -r noisy noisier
sed -i '1i {{ if and (randAlpha 5) (genCA "other" 1) }}{{ end }}' noisier/templates/noise.yaml
run diff noisy noisier
prints "chance and the clock make no noise, even after a new call" ""
SOURCE_DATE_EPOCH=1700000000 run diff <(config_map a) noisy
shows "the clock stands at SOURCE_DATE_EPOCH" 1700000000
SOURCE_DATE_EPOCH='' run diff <(config_map a) noisy
shows "or else at the start of 2000" 946684800

# --ignore

compare "$(pod "containers: [$one, $two]")" \
  "$(pod "containers: [${one/a /c }, ${two/b /d }]" 'annotations: { a.io/sum: x }')" \
  --ignore 'spec.template.spec.containers[*].image' --ignore 'metadata.annotations["a.io/sum"]'
prints "--ignore repeats, takes [*], and leaves no empty map behind" ""
run diff a.yaml b.yaml --ignore 'spec.template.spec.containers[name=one]' --ignore metadata.name.x
shows "the rest still shows" "containers[name=two].image" "metadata.annotations"
compare "$(app '' 'namespace: dev')" "$(app '' 'namespace: prod')" --ignore metadata.namespace
prints "a part of the identity can be ignored" ""
run diff a.yaml b.yaml --ignore 'spec[oops'
fails "a bad path" "spec[oops" "not closed"
run diff a.yaml b.yaml --ignore /spec/replicas
fails "a JSON pointer, which would match nothing" "JSON pointer" "spec.replicas"

# Formats

compare "$(config_map a)" "$(config_map a 2)" --format json
reports "JSON" 'json.dump(r.changes[1].fields, { sort_keys = true })' \
  '[{"new":"2","old":"1","origin":"b.yaml:5","path":"data.a"}]'
run diff a.yaml a.yaml --format json
reports "JSON without differences" "#r.changes .. #r.removed_applications" 00
run diff a.yaml a.yaml --format markdown
prints "Markdown without differences" "**No changes**"
run diff a.yaml b.yaml -o report.md
ok "-o takes the format from the name" grep -q '^```diff' report.md

# outside_fences: prints the HTML that GitHub's parser makes of the last run, without its code.
outside_fences() {
  cmark-gfm --unsafe -e table -e autolink -e strikethrough "$SCRATCH/out" | sed '/^<pre>/,/<\/pre>$/d'
}
# shellcheck disable=SC2016
markup='"```\n````\r```\n@team </details> | <img src=x>\n"'
compare "$(widget '"a\n"')" "$(widget "$markup")
---
$(config_map "$markup")" --format markdown
shows "Markdown has the text" "@team </details> |"
if command -v cmark-gfm >/dev/null; then
  is "and only inside fences" "$(outside_fences)" '<p><strong>1 resource changed, 1 resource added</strong></p>
<h4>Warnings</h4>
<h4>Resources</h4>'
else
  skip "cmark-gfm is not on PATH"
fi

compare "" "$(seq 50000 | sed 's/$/ é/' | text && config_map small)" --format markdown
ok "a large resource is cut to fit" test "$(wc -c <"$SCRATCH/out")" -le 65536 -a "${#out}" -gt 50000
shows "which is said, and spares the small one" "more lines, left out" "Left out to fit" "ConfigMap/small"
compare "" "$(for n in {1..2000}; do config_map "c$n"; done)" --format markdown
ok "so are many" test "$(wc -c <"$SCRATCH/out")" -le 65536
is "and those left out are counted" \
  "$(($(grep -c ': added' <<<"$out") + $(grep -oP 'the last \K\d+' <<<"$out")))" 2000

if command -v script >/dev/null; then
  compare "$(config_map a)" "$(config_map a 2)"
  on_terminal() {
    env TERM=xterm "$@" script -qec "'$GITOPS_LUA' diff a.yaml b.yaml" /dev/null </dev/null
  }
  ok "a terminal gets colour" holds "$(on_terminal NO_COLOR=)" $'\e[31m-   "1"'
  ok "but not with NO_COLOR" lacks "$(on_terminal NO_COLOR=1)" $'\e[31m'
fi

# Usage

run diff - <(config_map a 2) < <(config_map a)
shows "a side may be standard input or a pipe" "data.a"
mkdir empty
run diff empty empty
ok "nothing on either side warns" holds "$status:$err" "0:" "neither side"
run diff a.yaml
fails "one path" "two paths"
run diff - -
fails "standard input twice" "only one side"
run diff missing.yaml a.yaml
fails "a missing old side" "missing.yaml"
compare "a: [" "a: 1"
fails "a broken old side" "a.yaml:"
compare "a: 1" "a: ["
fails "a broken new side" "b.yaml:"
run render a.yaml --format markdown
fails "diff's flags elsewhere" "go with: gitops-lua diff"

done_testing
