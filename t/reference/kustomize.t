#!/usr/bin/env bash
# kustomize's accidents and its rarer fields, each built by both tools.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"
skip_without kustomize
export GITOPS_LUA

# agrees NAME KUSTOMIZATION
agrees() {
  put tree/kustomization.yaml <<<"resources: [../base]"$'\n'"$2"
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
agrees "a tag suffix" "images: [{ name: web, tagSuffix: -x }]"
agrees "replacements inside strings" "replacements: [{ sourceValue: new, targets: [{ select: { name: settings }, fieldPaths: ['data.app\\.json.b.c', 'data.[app.yaml].b.c'] }] }]"
agrees "build metadata" $'buildMetadata: [originAnnotations, transformerAnnotations]\nnamePrefix: a-\nconfigMapGenerator: [{ name: made, literals: [a=b] }]'
agrees "adding a value" "transformers: ['{ apiVersion: builtin, kind: ValueAddTransformer, metadata: { name: a }, targets: [{ fieldPath: metadata/namespace }] }']"
put tree/schema.json <<<'{"definitions": {"d": {"x-kubernetes-group-version-kind": [{"group": "apps", "version": "v1", "kind": "Deployment"}]}}}'
agrees "a schema of one's own" "openapi: { path: schema.json }"$'\n'"$(patch '{ containers: [{ name: new }] }')"

done_testing
