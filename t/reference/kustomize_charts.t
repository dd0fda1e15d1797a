#!/usr/bin/env bash
# helmCharts, built by us and by `kustomize build --enable-helm`.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"
skip_without kustomize helm
export GITOPS_LUA

# agrees NAME KUSTOMIZATION
agrees() {
  put tree/kustomization.yaml <<<"$2"
  out=$("$PROJECT/t/reference/compare-kustomize" tree)
  is "$1" "$out" "1 same"
}

mkdir .git
put tree/charts/web/Chart.yaml <<<'{ apiVersion: v2, name: web, version: 1.0.0 }'
put tree/charts/web/values.yaml <<'END'
tag: "1"
size: 1000000
debug: yes
blank:
nested: { a: 1, b: 2 }
env: [{ name: A, value: a }]
END
put tree/own.yaml <<<'{ nested: { a: 5, c: null }, tag: 2.0 }'
put tree/more.yaml <<<'{ nested: { b: null, d: 4 } }'
put tree/charts/web/crds/crd.yaml <<<'{ apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: { name: a.example.com } }'
put tree/charts/web/templates/all.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  values: {{ toJson .Values | quote }}
  namespace: {{ .Release.Namespace }}
  served: {{ .Capabilities.APIVersions.Has "example.com/v1" | quote }}
  old: {{ semverCompare "<1.25" .Capabilities.KubeVersion.Version | quote }}
  on: off
  day: 2024-03-01
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-hook
  namespace: elsewhere
  annotations: { helm.sh/hook: pre-install, helm.sh/hook-weight: "1" }
spec:
  containers: [{ name: a, image: web, envFrom: [{ configMapRef: { name: {{ .Release.Name }} } }] }]
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-test
  annotations: { helm.sh/hook: test }
END

agrees "defaults" 'helmCharts: [{ name: web }]'
agrees "two releases, renamed" '{ namePrefix: a-, helmCharts: [{ name: web, releaseName: one }, { name: web, releaseName: two }] }'
agrees "the kustomization's namespace" '{ namespace: shop, helmCharts: [{ name: web }] }'
agrees "the chart's namespace" '{ namespace: shop, helmCharts: [{ name: web, namespace: own }] }'
agrees "CRDs, without tests" 'helmCharts: [{ name: web, includeCRDs: true, skipTests: true }]'
agrees "no hooks" 'helmCharts: [{ name: web, skipHooks: true }]'
agrees "capabilities" 'helmCharts: [{ name: web, kubeVersion: "1.24.0", apiVersions: [example.com/v1] }]'
agrees "a name template" "helmCharts: [{ name: web, nameTemplate: '{{ lower \"ABC\" }}' }]"
agrees "the order of Helm" '{ sortOptions: { order: fifo }, helmCharts: [{ name: web, includeCRDs: true }] }'
agrees "files of values" 'helmCharts: [{ name: web, valuesFile: own.yaml, additionalValuesFiles: [more.yaml] }]'
inline='valuesInline: { tag: 3, nested: { a: null, e: [1] }, env: [{ name: B }], blank: null }'
for way in override merge replace; do
  agrees "inline values that $way" "helmCharts: [{ name: web, valuesMerge: $way, $inline }]"
  agrees "and a file" "helmCharts: [{ name: web, valuesMerge: $way, valuesFile: own.yaml, $inline }]"
done
agrees "an inline value beside the defaults" 'helmCharts: [{ name: web, valuesInline: { extra: 1 } }]'
agrees "a patch" "{ helmCharts: [{ name: web }], patches: [{ target: { kind: ConfigMap }, patch: '- { op: add, path: /metadata/annotations/a, value: b }' }] }"
agrees "the old field" 'helmChartInflationGenerator: [{ chartName: web, releaseName: one, values: own.yaml }]'
agrees "the plugin" "{ namespace: shop, generators: ['{ apiVersion: builtin, kind: HelmChartInflationGenerator, metadata: { name: a }, name: web }'] }"

put tree/aliases.yaml <<'END'
tag: &tag "2"
one: &one { a: 5, e: { f: 6 } }
image: { tag: *tag }
two: *one
nested: { <<: *one, g: 7 }
listed: { <<: [*one] }
env: [{ name: *tag }]
END
agrees "aliases in a file" 'helmCharts: [{ name: web, valuesFile: aliases.yaml }]'
for way in override merge; do
  agrees "beside inline values that $way" "helmCharts: [{ name: web, valuesMerge: $way, valuesFile: aliases.yaml, valuesInline: { nested: { e: { h: 8 } } } }]"
done
run render tree
ok "are lost with a warning" holds "$err" "aliases.yaml:3: warning" "drops 'tag'"
cp tree/aliases.yaml tree/charts/web/values.yaml
put tree/kustomization.yaml <<<'helmCharts: [{ name: web, valuesMerge: merge, valuesInline: { two: { a: 9 } } }]'
is "an inline value cannot merge with a chart's alias" "$("$PROJECT/t/reference/compare-kustomize" tree)" "1 refused by both"
agrees "and one that overrides it" 'helmCharts: [{ name: web, valuesInline: { image: { tag: "3" }, two: { a: 9 }, nested: { a: 9 } } }]'
run render tree
ok "is lost with a warning" holds "$err" "kustomization.yaml:1: warning" "cannot set 'tag'" "values.yaml:3"

mv tree base
agrees "an overlay's namespace" '{ namespace: top, resources: [../base] }'
put base/kustomization.yaml <<<'helmCharts: [{ name: web }]'
agrees "reaches a base's chart" '{ namespace: top, resources: [../base] }'
put base/kustomization.yaml <<<'{ namespace: low, helmCharts: [{ name: web }] }'
agrees "unless the base has one" '{ namespace: top, resources: [../base] }'
put base/kustomization.yaml <<<'{ kind: Component, helmCharts: [{ name: web }] }'
agrees "a component's chart" '{ namespace: top, components: [../base] }'

done_testing
