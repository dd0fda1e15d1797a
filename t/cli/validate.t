#!/usr/bin/env bash
# Validation as a user meets it: on emit, in check, with -w, and through its flags.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

# finds NAME PART...: the last run exited 1 with no output, and its message has each part.
finds() {
  ok "$1" failed_with 1 "${@:2}"
}

put web.yaml <<'END'
apiVersion: apps/v1
kind: Deployment
metadata: { name: web, namespace: shop }
spec:
  replicas: 2
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - name: app
          image: web:1
          volumeMounts: [{ name: config, mountPath: /etc/web }]
      volumes: [{ name: config, emptyDir: {} }]
END
sed 's/replicas:/replica:/; s/Mounts: \[{ name: config/Mounts: [{ name: confg/' web.yaml >bad.yaml

run check web.yaml
prints "a valid file passes in silence" ""
run check bad.yaml
is "every finding, with its place, resource and path" "$status:$out:$err" "1::\
bad.yaml:5: Deployment/web in shop: spec.replica: unknown field; did you mean 'replicas'? [unknown-field]
bad.yaml:13: Deployment/web in shop: spec.template.spec.containers[1].volumeMounts[1].name: \
the pod has no volume 'confg'; did you mean 'config'? [mounts]"
run check - <bad.yaml
finds "standard input" "(standard input):5:"
run check bad.yaml --format json --skip-rule mounts
is "JSON is one object to a line" "$status:$(python3 -c '
import json, sys
print([(f["file"], f["line"], f["column"], f["rule"], f["path"]) for f in map(json.loads, sys.stdin)])' <<<"$out")" \
  "1:[('bad.yaml', 5, 3, 'unknown-field', 'spec.replica')]"
mkdir empty
run check empty
fails "nothing to check is no success" "no YAML or JSON file"
echo 'a: [' >broken.yaml
run check broken.yaml bad.yaml
fails "a file that cannot be read hides no finding in another" "broken.yaml:2: invalid YAML" "[mounts]"
echo 'replicas: 1' >values.yaml
run check values.yaml
ok "no resource at all is a warning" holds "status $status $err" "status 0" "no resource in values.yaml"
put overlay/kustomization.yaml <<<'{ patches: [{ path: ./a.yaml }], patchesStrategicMerge: [b.yaml] }'
for name in a b c; do sed '/selector/d' web.yaml >overlay/$name.yaml; done
run check overlay
is "a kustomization's patches are passed over" "$status ${err%%:*} $(wc -l <<<"$err")" "1 overlay/c.yaml 1"
for mark in true false; do
  put marked/$mark.yaml <<END
{ apiVersion: v1, kind: ConfigMap, data: { nested: { a: 1 } },
  metadata: { name: values, annotations: { config.kubernetes.io/local-config: "$mark" } } }
END
done
printf '%s\n' --- '[a]' --- text --- 'metadata: [a]' --- 'metadata: { annotations: a }' >marked/odd.yaml
run check marked
is "and so is local configuration" "$status ${err%%:*} $(wc -l <<<"$err")" "1 marked/false.yaml 1"
run check web.yaml --kube-version latest
fails "a bad version" "--kube-version takes"

sed 's/emptyDir: {}/&, secret: { secretName: a }, image: { reference: a }/' web.yaml >image.yaml
run check image.yaml
ok "a volume that the server drops only warns" holds "status $status $err" "status 0" "warning" "has both"
run check image.yaml --kube-version 1.35
finds "but not where image volumes are on" "has both"

sed 's/image: web:1/&\n          env: [{ name: A, value: 1 }]/; s/ labels: { app: web/ labels: { v: 1, app: wbe/' bad.yaml >mixed.yaml
run check mixed.yaml
finds "a wrong type hides no other finding" "env[1].value: expected a string" "[selectors]" "[mounts]"
sed 's/volumes: .*/volumes: { name: config }/; s/ labels: { app: web/ labels: { app: 1/' web.yaml >mixed.yaml
run check mixed.yaml
is "and causes none" "$(grep -o '[a-z]*]$' <<<"$err" | paste -sd' ')" "type] type]"

on_terminal() {
  python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$GITOPS_LUA" "$@" </dev/null | tr -d '\r'
}
ok "a terminal gets the line and a caret" holds "$(on_terminal check bad.yaml)" "
     5 |   replica: 2
       |   ^
"

# Emitting

put scale.lua <<'END'
local web = yaml.load "web.yaml"
web.spec.replicas = "3"
emit(web)
END
run scale.lua -o out.yaml
finds "a recipe's own value is blamed on its line" "scale.lua:2: " "remove the quotes" "at scale.lua:3"
ok "and nothing is written" test ! -e out.yaml
run scale.lua --no-validate
ok "--no-validate" holds "$status:$out" "0:" 'replicas: "3"'
run -e 'emit({ a = 1 }, { kind = "Cat" }, { apiVersion = "v1", kind = "Pod", name = "x" })'
is "other maps, and references, are no resources" "$status:$err" "0:"
run -e 'emit(docs, docs)' web.yaml
finds "a resource emitted twice" "is also defined at web.yaml:3" "[duplicate]"
cp web.yaml twin.yaml
run check web.yaml twin.yaml
prints "two files may define the same one" ""
run -e 'for _, f in ipairs(k8s.validate(docs)) do io.write(f.file, ":", f.line, " ", f.path, "\n") end' bad.yaml
prints "k8s.validate returns findings, and fails nothing" "bad.yaml:5 spec.replica
bad.yaml:13 spec.template.spec.containers[1].volumeMounts[1].name"
run -e '#k8s.validate { apiVersion = "v1", kind = "Service", metadata = { name = "a" }, spec = { ports = {} } }'
prints "it takes plain tables, and an empty one as a list" 1
run check - <<<'{ apiVersion: v1, kind: List, items: [{ apiVersion: v1, kind: Namespace, metadata: { name: A } }] }'
finds "the items of a List" "Namespace/A: metadata.name"
run check - <<<'{ kind: Namespace, metadata: { name: a } }'
finds "a manifest needs its apiVersion" "apiVersion: is required"
run check - <<<'{ apiVersion: v1, kind: Namespace, metadata: { name: "a\nb\e[2J" } }'
finds "a name cannot break the line" 'Namespace/a\x0Ab\x1B[2J'

put secret.yaml <<'END'
apiVersion: v1
kind: Secret
metadata: { name: db }
data: { password: made-up-phrase }
stringData: { pin: 48151623 }
END
shown=$(on_terminal check secret.yaml; on_terminal -e 'finding(docs[1].data, "no")' secret.yaml)
ok "a Secret's findings name its keys" holds "$shown" data.password stringData.pin "no [policy]"
ok "and no value" lacks "$shown" made-up
ok "nor a number" lacks "$shown" 48151623

# Switching rules off

run check bad.yaml --skip-rule unknown-field,mounts
prints "for a run" ""
run check bad.yaml --skip-rule mount
finds "a misspelt rule skips nothing" "did you mean 'mounts'?" "[mounts]"
sed 's|namespace: shop|annotations: { gitops-lua/skip-rules: "mounts, unknown-field" }|' bad.yaml >waived.yaml
run check waived.yaml
prints "for a resource" ""

# Policy

put policy.lua <<'END'
local web = yaml.load(arg[1])
finding(web.spec.template.spec.containers[1], "pin a digest", "image", { rule = "digests" })
emit(web)
END
run policy.lua bad.yaml
finds "a policy is reported with the rest" "[mounts]" \
  "bad.yaml:12: Deployment/web in shop: spec.template.spec.containers[1].image: pin a digest [digests]
  at policy.lua:2"
run policy.lua web.yaml --no-validate
finds "--no-validate leaves it on" "pin a digest"
sed -i 's/"mounts,/"digests, mounts,/' waived.yaml
run policy.lua waived.yaml
is "a resource can waive it" "$status:$err" "0:"
run -e 'finding(docs[1].spec.replicas, "too few")' web.yaml
fails "a scalar has no place" "pass its parent, and a path"

# Editing in place

cp bad.yaml old.yaml
run -w -e 'k8s.prefix(docs, "new-"); table.insert(docs[1].spec.template.spec.containers, 1, { name = "a", image = "a" })' old.yaml
prints "-w passes over the findings that a file had" ""
cp old.yaml before.yaml
run -w -e 'docs[1].spec.minReadySeconds = -1' old.yaml
is "and reports only the new ones" "$status:$err" \
  "1:-e:1: Deployment/new-web in shop: spec.minReadySeconds: expected at least 0, found -1 [workloads]"
ok "and then writes nothing" cmp -s old.yaml before.yaml

# Versions and other kinds

put budget.yaml <<<'{ apiVersion: policy/v1beta1, kind: PodDisruptionBudget, metadata: { name: a } }'
run check budget.yaml
finds "a removed version" "removed in Kubernetes 1.25; use policy/v1"
run check budget.yaml --kube-version v1.24.9
is "passes for an older cluster" "$status" 0
run check bad.yaml --kube-version 1.40 --skip-rule mounts
ok "a newer cluster may know more fields" holds "$status:$err" "0:bad.yaml:5: warning: "
run check - <<<'{ apiVersion: v1, kind: Deployment, metadata: { name: a } }'
finds "a kind in the wrong group" "Deployment is in apps/v1"
run check - <<<'{ apiVersion: v1, kind: Configmap, metadata: { name: a } }'
finds "a misspelt kind" "did you mean 'ConfigMap'?"
run check - <<<'{ apiVersion: argoproj.io/v1alpha1, kind: Applicationset, metadata: { name: a } }'
finds "a misspelt kind of Argo CD" "did you mean 'ApplicationSet'?"
run check - <<<'{ apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: { name: a } }'
is "but no other kind of its group" "$status" 0

put routes.yaml <<'END'
{ apiVersion: example.com/v1, kind: Route, metadata: { name: a }, spec: { host: a, extra: {}, weight: x } }
---
{ apiVersion: example.com/v2, kind: Route, metadata: { name: b } }
END
run check routes.yaml
is "kinds without a schema are counted in one note" "$status:$err" \
  "0:gitops-lua: note: no schema for 2 resources (Route.example.com); give CRDs with --schema"
run check routes.yaml --schema "$PROJECT/t/reference/apiserver/crd.yaml"
finds "--schema takes CRDs" "spec.weight: expected an integer" "has no version 'v2'; it has v1"
run check routes.yaml --schema web.yaml
fails "and refuses other files" "holds no CustomResourceDefinition"

put openapi.json <<'END'
{ "swagger": "2.0", "definitions": {
  "io.k8s.apimachinery.pkg.api.resource.Quantity": { "type": "string" },
  "io.k8s.api.core.v1.ResourceQuota": {
    "x-kubernetes-group-version-kind": [{ "group": "", "version": "v1", "kind": "ResourceQuota" }],
    "type": "object",
    "properties": { "apiVersion": {}, "kind": {}, "metadata": {}, "novelty": { "type": "boolean" },
      "spec": { "$ref": "#/definitions/io.k8s.api.core.v1.ResourceQuotaSpec" } } },
  "io.k8s.api.core.v1.ResourceQuotaSpec": { "type": "object", "properties": { "hard": {
    "additionalProperties": { "$ref": "#/definitions/io.k8s.apimachinery.pkg.api.resource.Quantity" } } } } } }
END
run check --schema openapi.json - <<<'{ apiVersion: v1, kind: ResourceQuota, metadata: { name: a }, novelty: true, spec: { hard: { pods: -1 } } }'
is "an OpenAPI document replaces a schema, and the rules still apply" "$err" \
  "(standard input):1: ResourceQuota/a: spec.hard.pods: may not be negative [resources]"

put odd-openapi.yaml <<'END'
swagger: "2.0"
definitions:
  io.k8s.api.core.v1.Container: { required: [name, other] }
  io.k8s.api.core.v1.Pod: { required: true, x-kubernetes-group-version-kind: [1, {}] }
END
run check web.yaml --schema odd-openapi.yaml
prints "a damaged definition of another kind does no harm" ""

# Secrets for registries

check_login() {
  run check - <<<"{ apiVersion: v1, kind: Secret, metadata: { name: a },
    type: kubernetes.io/dockerconfigjson, data: { .dockerconfigjson: '$1' } }"
}
check_login "$(base64 <<<'{"auths": {}}')"
prints "a login in base64, as kubectl makes it" ""
check_login "$(base64 <<<'user:made-up')"
finds "one that is no JSON" "must hold a JSON object"
check_login '{"auths": {}}'
is "one that is no base64 has one finding" "$status $(wc -l <<<"$err")" "1 1"

# Argo CD

put app.yaml <<'END'
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web }
spec:
  project: default
  destination: { name: a, server: b }
  sources:
    - { repoURL: a, chart: web, helm: { valueFiles: [$value/web.yaml] }, directory: { recurse: false } }
    - { repoURL: b, ref: values }
    - { repoURL: c }
END
run check app.yaml
finds "Argo CD's own conditions" "has both server and name" "targetRevision: is required" \
  "no source has the ref 'value'; did you mean 'values'?" "app.yaml:10: " "needs one of path, chart, ref"
ok "empty settings choose no tool" lacks "$err" "one tool"

rule_names() {
  grep -rhoE '(rules:[a-z_]+\(|^  )"[a-z-]+",( "[a-z]+\.v| TYPES| APPL| spec| version|$)' "$PROJECT/stdlib/validate/rules" |
    cut -d'"' -f2 | sort -u
}
unlisted=$(for name in $(rule_names); do
  grep -q "\`$name\`" "$PROJECT/docs/validation.md" && grep -q "\"$name\"" "$PROJECT/stdlib/validate/rule_set.lua" ||
    echo "$name"
done)
is "every rule is listed and documented" "$unlisted:$(($(rule_names | wc -l) > 30))" ":1"

done_testing
