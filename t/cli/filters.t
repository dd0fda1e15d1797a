#!/usr/bin/env bash
# gitops-lua krm and post-render, without the tools that call them.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"

# list CONFIG: prints a ResourceList with that functionConfig.
list() {
  cat <<END
apiVersion: config.kubernetes.io/v1
kind: ResourceList
functionConfig: $1
items:
- apiVersion: v1
  kind: Service
  metadata:
    name: web # the front
    annotations:
      internal.config.kubernetes.io/path: base/web.yaml
      internal.config.kubernetes.io/index: '2'
  spec:
    ports:
    - port: 80
END
}

# code LUA: runs it as a KRM function.
code() {
  run krm < <(list "{ kind: Recipe, spec: { code: '$1' } }")
}

# KRM

list '{}' >in.yaml
run krm <in.yaml
prints "without a recipe, a list comes back byte for byte" "$(<in.yaml)"

put port.lua <<<'params.declare { port = { default = 1 } } docs[1].spec.ports[1].port = params.port'
for config in '{ kind: ConfigMap, data: { port: "81" } }' '{ kind: Ports, spec: { port: 81 } }'; do
  run krm port.lua < <(list "$config")
  prints "parameters from $config" "$(list "$config" | sed 's/port: 80/port: 81/')"
done
run krm --set port=82 < <(list '{ kind: Recipe, spec: { file: port.lua, params: { port: 81 } } }')
gives "a flag wins over the configuration" 'items[1].spec.ports[1].port' 82
run krm port.lua --set port=83 <<<'{"kind": "ResourceList", "items": [{"apiVersion": "v1", "kind": "Service",
  "metadata": {"name": "web"}, "spec": {"ports": [{"port": 80}]}}]}'
gives "JSON is read too" 'items[1].spec.ports[1].port' 83

code 'docs[1].spec.ports[1].port = 70000'
is "a finding fails the function, which still answers" "$status:$(got 'items[1].kind')" 1:Service
is "the result names the resource, the field from 0, and the file" \
  "$(got 'results[1].severity') $(got 'results[1].resourceRef.name') $(got 'results[1].field.path') $(got 'results[1].file.path') $(got 'results[1].file.index') $(got 'results[1].tags.rule')" \
  "error web spec.ports[0].port base/web.yaml 2 ports"
ok "and is on standard error too" holds "$err" "Service/web: spec.ports[1].port"
code 'finding(docs[1].spec, "name the port", "ports[1]")'
is "a recipe's own finding" "$status:$(got 'results[1].message'):$(got 'results[1].field.path')" "1:name the port:spec.ports[0]"
run krm <<<'{ kind: ResourceList, results: [{ message: earlier }], items: [{ apiVersion: v1, kind: Secret }] }'
is "earlier results stay" "$status:$(got 'results[1].message'):$(got 'results[2].resourceRef.kind')" 1:earlier:Secret
run krm <<<'{ kind: ResourceList, items: [{ apiVersion: v1, kind: Secret, metadata: { annotations: { config.kubernetes.io/local-config: "true" } } }] }'
gives "local configuration is not validated" results nil

path='items[1].metadata.annotations["internal.config.kubernetes.io/path"]'
code 'docs[1].metadata = { name = "shop" }'
gives "tracking annotations outlive their metadata" "$path" base/web.yaml
code 'docs[1].metadata = { name = "shop" } emit(docs)'
gives "also if it is emitted" "$path" base/web.yaml
gives "which adds no second copy" 'items[2]' nil
code 'emit(k8s.config_map { name = "more" })'
is "emit adds to the items" "$(got 'items[1].kind') $(got 'items[2].kind')" "Service ConfigMap"
code 'docs = {}'
gives "every item may be dropped" items "[]"
code 'docs = docs[1]'
fails "docs that is no list" "must stay a list"
code 'docs[1].spec.nothing.here = 1'
fails "a recipe that fails" "spec.code:1:"

put "$SCRATCH/outside.lua" </dev/null
run krm < <(list '{ kind: Recipe, spec: { file: ../outside.lua } }')
fails "the configuration opens no file outside the root" "--allow-read"
run krm port.lua < <(list '{ kind: Recipe, spec: { file: port.lua } }')
fails "two recipes" "(standard input):3:" "give one recipe"
run krm < <(list '{ kind: Recipe, spec: { fille: port.lua } }')
fails "a misspelt field" "did you mean 'file'"
run krm < <(config_map a)
fails "plain manifests" "reads one ResourceList"
run krm <<<'{ kind: ResourceList, items: 1 }'
fails "items that are no list" "items must be a list"
run krm <<<$'kind: ResourceList\nitems:\n  - text'
fails "an item that is no resource" "(standard input):3: an item must be a resource"
run krm < <(list port.lua)
fails "a configuration that is no map" "(standard input):3: functionConfig must be a map"
run krm < <(list '{ kind: Recipe, spec: port.lua }')
fails "nor its spec" "(standard input):3: spec must be a map"

# Post-renderer

{ config_map a && echo "# Source: b.yaml" && config_map b; } >in.yaml
put edit.lua <<<'k8s.one(docs, { name = "b" }).data.a = params.a'
run post-render edit.lua --set-string a=2 <in.yaml
prints "only what the recipe edits changes" "$(sed '$s/"1"/"2"/' in.yaml)"
run post-render edit.lua --set a=2 <in.yaml
ok "an invalid result prints nothing" failed_with 1 "ConfigMap/b: data.a"
run post-render edit.lua in.yaml </dev/null
fails "a path" "uses only standard input and output"

done_testing
