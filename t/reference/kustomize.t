#!/usr/bin/env bash
# kustomize's accidents and its rarer fields, each built by both tools.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"
skip_without kustomize
export GITOPS_LUA

# agrees NAME KUSTOMIZATION
agrees() {
  put tree/kustomization.yaml <<<$'resources:\n- ../base\n'"$2"
  out=$("$PROJECT/t/reference/compare-kustomize" tree)
  is "$1" "$out" "1 same"
}

# patch POD_SPEC: prints a field that patches the Deployment.
patch() {
  echo "patches: [{ patch: '{ apiVersion: apps/v1, kind: Deployment, metadata: { name: web }, spec: { template: { spec: $1 } } }' }]"
}

mkdir .git
put base/kustomization.yaml <<<'{ resources: [all.yaml], commonLabels: { tier: one } }'
put base/all.yaml <<'END'
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations: { old: 1.10 }
spec:
  paused:
  template:
    spec:
      containers:
        - name: web
          image: web:1
          env: [{ name: A, value: a }, { name: B, value: b }, { name: A, value: c }]
          ports: [{ containerPort: 80, protocol: TCP }, { containerPort: 81 }]
        - { name: side, image: side }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data:
  on: off
  <<: { on: lost, day: 2024-03-01 }
  app.json: '{"b": {"c": "d"}, "a": 1}'
  app.yaml: |
    b:
      c: d # why
  old.yaml: |
    on: yes
    day: 2024-03-01
    y: 1
  folded: >
    one

    two
      three
    four
END

agrees "scalars and merge keys" ""
agrees "a port without its protocol" "$(patch '{ containers: [{ name: web, ports: [{ containerPort: 80, name: a }, { containerPort: 81, protocol: TCP }, { containerPort: 82 }] }] }')"
agrees "a repeated key" "$(patch '{ containers: [{ name: web, env: [{ name: A, value: x }] }] }')"
agrees "an item without its key" "$(patch '{ containers: [{ name: side }, { image: x }] }')"
agrees "replacing a keyed item" "$(patch "{ containers: [{ name: web, \$patch: replace, image: x }] }")"
agrees "a shared label, and a null annotation" "patches: [{ target: { kind: Deployment }, patch: '{ kind: Any, metadata: { name: any, labels: { tier: two }, annotations: { old: null } } }' }]"
agrees "a pointer without its slash" "patches: [{ target: { name: web|settings }, patch: '- { op: add, path: spec/extra, value: yes }' }]"
agrees "images in turn, by pattern, dot and tag" "images: [{ name: b, newTag: z }, { name: w.b, newName: b }, { name: 'b:1', newName: c }, { name: 's.*', newTag: v2 }]"
agrees "a tag suffix" "images: [{ name: web, tagSuffix: -x }]"
agrees "replacements inside strings" "replacements: [{ sourceValue: new, targets: [{ select: { name: settings }, fieldPaths: ['data.app\\.json.b.c', 'data.[app.yaml].b.c'] }] }]"
agrees "and what only YAML 1.1 reads otherwise" "replacements: [{ sourceValue: 'no', targets: [{ select: { name: settings }, fieldPaths: ['data.[old.yaml].on', 'data.[old.yaml].new'], options: { create: true } }] }]"
agrees "an empty value in new fields" "replacements: [{ sourceValue: '', targets: [{ select: { name: settings }, fieldPaths: [metadata.annotations.new, 'data.[app.json].new'], options: { create: true } }] }]"
agrees "a number for a list, and for a new item" "replacements: [{ sourceValue: '7', targets: [{ select: { name: web }, fieldPaths: [spec.template.spec.containers.0.ports, 'spec.new.[=a]'], options: { create: true } }] }]"
agrees "build metadata" $'buildMetadata: [originAnnotations, transformerAnnotations]\nnamePrefix: a-\nconfigMapGenerator: [{ name: made, literals: [a=b] }]'
agrees "adding a value" "transformers: ['{ apiVersion: builtin, kind: ValueAddTransformer, metadata: { name: a }, targets: [{ fieldPath: metadata/namespace }] }']"
put tree/schema.json <<<'{"definitions": {"d": {"x-kubernetes-group-version-kind": [{"group": "apps", "version": "v1", "kind": "Deployment"}]}}}'
agrees "a schema of one's own" "openapi: { path: schema.json }"$'\n'"$(patch '{ containers: [{ name: new }] }')"
agrees "an item without its key, in a new list" "$(patch '{ containers: [{ name: side, env: [{ name: A }, { value: b }] }] }')"
agrees "a directive for a list that is not there" "$(patch "{ volumes: [{ name: a }, { \$patch: replace }] }")"
agrees "a shared label that gets two values" "patches: [{ patch: '{ apiVersion: apps/v1, kind: Deployment, metadata: { name: web }, spec: { selector: { matchLabels: { tier: a } }, template: { metadata: { labels: { tier: b } } } } }' }]"
agrees "clearing annotations" "configMapGenerator: [{ name: made }]
patches: [{ patch: '{ apiVersion: v1, kind: ConfigMap, metadata: { name: made, annotations: null } }' }]"
put tree/plain.yaml <<<'{ apiVersion: v1, kind: Secret, metadata: { name: plain, annotations: { internal.config.kubernetes.io/needsHashSuffix: enabled } }, stringData: { a: b } }'
agrees "a hash for what no generator made" "- plain.yaml"
agrees "a second document" $'---\nnamePrefix: a-'
agrees "and one inside a new item" "$(patch "{ containers: [{ name: new, env: [{ name: A }, { \$patch: replace }] }] }")"
agrees "a cloud account" "generators: ['{ apiVersion: builtin, kind: IAMPolicyGenerator, metadata: { name: a }, cloud: gke, kubernetesService: { name: k, namespace: shop }, serviceAccount: { name: g, projectId: p } }']"

# both_refuse NAME KUSTOMIZATION
both_refuse() {
  put tree/kustomization.yaml <<<$'resources:\n- ../base\n'"$2"
  out=$("$PROJECT/t/reference/compare-kustomize" tree)
  is "$1" "$out" "1 refused by both"
}

both_refuse "brackets around what is not JSON" "patches: [{ target: { name: web }, patch: '[{ op: remove, path: /spec }]' }]"

# plugin FIELD KIND SETTINGS: prints a field that configures a built-in plugin.
plugin() {
  echo "$1: ['{ apiVersion: builtin, kind: $2, metadata: { name: a }, $3 }']"
}
put tree/pause.yaml <<<'{ apiVersion: apps/v1, kind: Deployment, metadata: { name: web }, spec: { paused: true } }'
agrees "the plugin for strategic patches" "$(plugin transformers PatchStrategicMergeTransformer 'paths: [pause.yaml]')"
both_refuse "and without a patch" "$(plugin transformers PatchStrategicMergeTransformer 'paths: []')"
agrees "the plugin for JSON patches" "$(plugin transformers PatchJson6902Transformer 'target: { kind: Deployment, name: web }, jsonOp: "- { op: add, path: /spec/replicas, value: 2 }"')"
agrees "the plugin for hashes" $'configMapGenerator: [{ name: made, literals: [a=b] }]\n'"$(plugin transformers HashTransformer 'other: 1')"
agrees "the plugin for Secrets" "$(plugin generators SecretGenerator 'literals: [a=b]')"
agrees "adding a part to a path" "$(plugin transformers ValueAddTransformer 'value: x, targets: [{ selector: { name: web }, fieldPath: metadata/labels/tier, filePathPosition: 2 }]')"
agrees "adding to items of lists" "$(plugin transformers ValueAddTransformer 'value: "7", targets: [{ selector: { name: web }, fieldPath: "spec/template/spec/containers/[name=new]/image" }, { selector: { name: web }, fieldPath: spec/template/spec/containers/0/ports/-/hostPort }]')"
both_refuse "and across a list" "$(plugin transformers ValueAddTransformer 'value: x, targets: [{ selector: { name: web }, fieldPath: spec/template/spec/containers/image }]')"
for selector in ' tier in ( one , two ) , !old ' 'tier notin (one,two),tier'; do
  agrees "the selector '$selector'" "patches: [{ target: { labelSelector: '$selector' }, patch: '{ kind: Any, metadata: { name: any, annotations: { a: b } } }' }]"
done
both_refuse "a set within a set" "patches: [{ target: { labelSelector: 'tier in ((one,two),three)' }, patch: '{ kind: Any, metadata: { name: any } }' }]"
agrees "a blank value to add" "$(plugin transformers ValueAddTransformer 'value: " ", targets: [{ fieldPath: " metadata /annotations/a\\/b\\/c" }]')"
put tree/nulls.yaml <<<'{ apiVersion: example.com/v1, kind: Nulls, metadata: { name: nulls }, spec: { word: null, sign: ~, bare: , map: { a: b }, number: 1.25 } }'
# add_to_nulls FIELDS: prints the fields that add a value to that object.
add_to_nulls() {
  echo "- nulls.yaml"
  plugin transformers ValueAddTransformer "value: x, targets: [{ selector: { name: nulls }, $1 }]"
}
for field in word sign bare; do
  agrees "adding a part to the null '$field'" "$(add_to_nulls "fieldPath: spec/$field, filePathPosition: 2")"
done
agrees "adding below a null" "$(add_to_nulls 'fieldPath: "spec/word/[a=b]/c"')"
both_refuse "but not with a *" "$(add_to_nulls 'fieldPath: spec/word/*')"
both_refuse "or a step that is malformed" "$(add_to_nulls 'fieldPath: "spec/word/[a]"')"
agrees "a part of a number in place of a map" "- nulls.yaml
replacements: [{ source: { name: nulls, fieldPath: spec.number, options: { delimiter: ., index: 1 } }, targets: [{ select: { name: nulls }, fieldPaths: [spec.map, metadata.name] }] }]"
both_refuse "a plugin that is not built in" "$(plugin transformers LabelsTransformer 'labels: { a: b }')"
both_refuse "a prefix without field specs" "$(plugin transformers PrefixSuffixTransformer 'prefix: a-')"

# replacement PATH [OPTIONS]: prints a field that sets a part of the Deployment's containers.
replacement() {
  echo "replacements: [{ sourceValue: new, targets: [{ select: { name: web }, fieldPaths: ['spec.template.spec.containers.$1'], options: { ${2:-} } }] }]"
}
agrees "a replacement in every item" "$(replacement '*.image')"
agrees "a replacement that makes its item" "$(replacement '[name=side].env.[name=C].value' 'create: true')"
both_refuse "a replacement past the end of a list" "$(replacement 5.image)"
both_refuse "a replacement by key in a list" "$(replacement image)"
both_refuse "a replacement with an empty step" "$(replacement 0..image)"
both_refuse "a replacement through a scalar" "$(replacement '*.image.tag' 'create: true')"
both_refuse "a replacement that empties a name" "replacements: [{ sourceValue: '', targets: [{ select: { name: web } }] }]"
both_refuse "a replacement whose source is missing" "replacements: [{ source: { name: none }, targets: [{ select: { name: web } }] }]"

# validator LABELS
validator() {
  echo "validators: ['{ apiVersion: builtin, kind: LabelTransformer, metadata: { name: a }, labels: { $1 }, fieldSpecs: [{ path: metadata/labels, create: true }] }']"
}
agrees "a validator that changes nothing" "$(validator 'tier: one')"
agrees "a validator's own label" "$(validator 'validated-by: us')"
both_refuse "a validator that changes something" "$(validator 'tier: two')"

put tree/prefix.yaml <<<'namePrefix: [{ kind: ConfigMap, path: metadata/name }]'
agrees "a spec that repeats a base's default" $'configurations: [prefix.yaml]\nnamePrefix: a-'
cp base/all.yaml tree/
put tree/kustomization.yaml <<<'{ resources: [all.yaml], configurations: [prefix.yaml], namePrefix: a- }'
is "and without a base, takes its place" "$("$PROJECT/t/reference/compare-kustomize" tree)" "1 same"

put tree/user.yaml <<<'{ apiVersion: example.com/v1, kind: User, metadata: { name: user }, spec: { a: settings, b: settings, c: settings, d: settings } }'
put tree/references.yaml <<'END'
nameReference:
  - { kind: ConfigMap, version: v1, fieldSpecs: [{ kind: User, path: spec/a }] }
  - { kind: ConfigMap, version: v1, fieldSpecs: [{ kind: Other, path: spec/b }, { kind: User, path: spec/b }] }
  - { kind: ConfigMap, version: v1, fieldSpecs: [{ kind: Other, path: spec/c }, { path: spec/c }] }
  - { kind: ConfigMap, fieldSpecs: [{ kind: User, path: spec/d }] }
END
agrees "several entries for the references to one kind" $'- user.yaml\nconfigurations: [references.yaml]\nnamePrefix: a-'

put tree/blanks.yaml <<'END'
apiVersion: example.com/v1
kind: Blanks
metadata: { name: blanks, labels: { bare: } }
spec:
  empty: ""
  block:
    bare:
  flow: { bare: , stated: null }
  none: {}
  list: []
END
# copy FROM TO...: prints a replacement within that object.
copy() {
  local paths
  printf -v paths "'spec.%s'," "${@:2}"
  echo "- source: { kind: Blanks, fieldPath: spec.$1 }"
  echo "  targets: [{ select: { kind: Blanks }, fieldPaths: [$paths], options: { create: true } }]"
}
agrees "empty values inside braces" "- blanks.yaml
replacements:
$(copy block flow.copied)
$(copy empty block.new flow.new none.deeper.new 'list.[name=a].new')"

put tree/hive.yaml <<'END'
apiVersion: example.com/v1
kind: Hive
metadata: { name: hive }
spec: { config: { name: settings }, other: { map: settings }, selector: {}, notes: {}, queen: bee, odd: {} }
END
put tree/definitions.yaml <<'END'
example.com/v1.Hive:
  Schema:
    properties: { apiVersion: {}, kind: {}, metadata: {}, spec: { $ref: example.com/v1.HiveSpec } }
example.com/v1.HiveSpec:
  Schema:
    properties:
      config: { x-kubernetes-object-ref-api-version: v1, x-kubernetes-object-ref-kind: ConfigMap }
      other:
        x-kubernetes-object-ref-api-version: v1
        x-kubernetes-object-ref-kind: ConfigMap
        x-kubernetes-object-ref-name-key: map
      selector: { x-kubernetes-label-selector: "" }
      notes: { x-kubernetes-annotation: "" }
      queen: { x-kubernetes-identity: "" }
      odd: { x-kubernetes-annotation: true }
END
agrees "crds" $'- hive.yaml\ncrds: [definitions.yaml]\nnamePrefix: a-\ncommonLabels: { a: b }\ncommonAnnotations: { c: d }'
both_refuse "a manifest under crds" "crds: [hive.yaml]"

put tree/quotes.yaml <<<'{ apiVersion: v1, kind: ConfigMap, metadata: { name: quotes }, data: { a: "1", b: "x", c: x } }'
# set_data MAP: prints a patch for that ConfigMap.
set_data() {
  echo "{ patch: '{ apiVersion: v1, kind: ConfigMap, metadata: { name: quotes }, data: $1 }' }"
}
agrees "quotes outlast several patches" "- quotes.yaml
patches: [$(set_data '{ a: 2, b: z, c: z }'), $(set_data '{ a: 3, b: true, c: 3 }')]"
put part/kustomization.yaml <<<'{ kind: Component, replacements: [{ sourceValue: z, targets: [{ select: { name: quotes }, fieldPaths: [data.b, data.c] }] }] }'
agrees "and a replacement" "- quotes.yaml
components: [../part]
patches: [$(set_data '{ b: 3, c: 3 }')]"

put part/kustomization.yaml <<<'{ kind: Component, resources: [crew.yaml], openapi: { path: schema.yaml } }'
put part/crew.yaml <<<'{ apiVersion: example.com/v1, kind: Crew, metadata: { name: crew }, spec: { containers: [{ name: a }] } }'
put part/schema.yaml <<'END'
definitions:
  crew:
    x-kubernetes-group-version-kind: [{ group: example.com, version: v1, kind: Crew }]
    properties: { spec: { $ref: "#/definitions/io.k8s.api.core.v1.PodSpec" } }
paths:
  /hives: { get: { x-kubernetes-group-version-kind: { group: example.com, version: v1, kind: Hive } } }
  /crews: { get: &crew { x-kubernetes-group-version-kind: { group: example.com, version: v1, kind: Crew } } }
  /namespaces/{namespace}/crews: { get: *crew }
END
LATE_SCHEMA="components: [../part]
namespace: shop
patches:
- { target: { kind: Deployment }, patch: '{ kind: Any, metadata: { name: any }, spec: { template: { spec: { containers: [{ name: new }] } } } }' }
- { target: { kind: Crew }, patch: '{ kind: Any, metadata: { name: any }, spec: { containers: [{ name: new }] } }' }"
agrees "a component's schema takes the place of the built-in one" "$LATE_SCHEMA"
agrees "but not after a custom kind, whose scope it can change" "- hive.yaml
$LATE_SCHEMA
- patch: '{ apiVersion: example.com/v1, kind: Hive, metadata: { name: hive }, spec: { queen: wasp } }'"
put other/kustomization.yaml <<<'{ resources: [hive.yaml], namespace: shop }'
cp tree/hive.yaml other/
run -e 'kustomize.build "tree"; io.write(kustomize.build("other")[1].metadata.namespace)'
is "in that build alone" "$out" shop
put other/kustomization.yaml <<<"{ resources: [quotes.yaml], patches: [$(set_data '{ a: b }')] }"
cp tree/quotes.yaml other/
agrees "nor after a patch" $'- ../other\n'"$LATE_SCHEMA"

done_testing
