#!/usr/bin/env bash
# The real kustomize runs gitops-lua as a KRM function.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"
skip_without kustomize

PATH=$(dirname "$GITOPS_LUA"):$PATH

build() {
  GITOPS_LUA=kustomize run build --enable-alpha-plugins --enable-exec "$1"
}

# as ROLE LUA: builds base/ with that code as a generator or a transformer.
as() {
  put base/kustomization.yaml <<END
namePrefix: a-
resources: [pod.yaml]
configMapGenerator: [{ name: settings, literals: [level=info] }]
$1: [function.yaml]
END
  put base/function.yaml <<END
apiVersion: gitops-lua/v1
kind: Recipe
metadata:
  name: test
  annotations: { config.kubernetes.io/function: "exec: { path: gitops-lua, args: [krm] }" }
spec: { code: '$2' }
END
  build overlay
}

put overlay/kustomization.yaml <<<'{ nameSuffix: -z, resources: [../base] }'
put base/pod.yaml <<'END'
apiVersion: v1
kind: Pod
metadata: { name: web }
spec:
  containers: [{ name: web, image: web, envFrom: [{ configMapRef: { name: settings } }] }]
END

build "$PROJECT/recipes/krm"
gives "the example" 'spec.template.spec.containers[1].resources.limits.memory' "nil 256Mi"

as transformers ''
untouched=$out
ok "what is valid passes" holds "$status:$out" "0:" "name: a-settings-z-"
as transformers 'for _, doc in ipairs(docs) do doc.metadata.annotations = nil end'
prints "hashes and references outlive a recipe that clears annotations" "$untouched"

as transformers 'k8s.annotations(docs, { team = "blue" })'
gives "an edit arrives, with no annotation of kustomize's" metadata.annotations '{"team": "blue"} {"team": "blue"}'
as transformers 'local copy = tree.copy(k8s.one(docs, { kind = "Pod" })) copy.metadata.name = "copy" emit(copy)'
is "a copy is added" "$status:$(got metadata.name | cut -d' ' -f2-)" "0:a-web-z copy-z"
as transformers 'k8s.reject(docs, { kind = "ConfigMap" })'
gives "a resource is dropped" kind Pod
as generators 'assert(#docs == 0) emit { apiVersion = "v1", kind = "ServiceAccount", metadata = { name = "made" } }'
gives "a generator" kind "ServiceAccount ConfigMap Pod"

as transformers 'finding(k8s.one(docs, { kind = "Pod" }), "pin the image", "spec.containers[1].image")'
ok "a finding stops the build" failed_with 1 "Pod/a-web: spec.containers[1].image: pin the image"
as transformers 'error "no way"'
ok "and so does an error" failed_with 1 "spec.code:1: no way"

done_testing
