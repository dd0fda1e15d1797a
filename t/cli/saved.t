#!/usr/bin/env bash
# Each kind of input, saved in each way that people save files, gives the result of a clean one.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"

put manifest.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata:
  name: plain
data:
  text: |
    één
    two
  last: word
END
put recipe.lua <<'END'
-- Reads each kind of file that a recipe can name.
local docs = yaml.load_all "manifest.yaml"
k8s.override(docs, yaml.load_all "override.json")
docs[1].data.given, docs[1].data.lines = params.given .. require "module", [[
één
]]
emit(docs)
emit(k8s.config_map { name = "built", env_files = { "overlay/settings.env" } })
END
put module.lua <<<'return "é"'
put override.json <<<$'{\n  "kind": "ConfigMap", "metadata": { "name": "plain" }, "data": { "more": "é" }\n}'
put params.yaml <<<'given: é'

put web/Chart.yaml <<<$'apiVersion: v2\nname: web\nversion: 1.0.0'
put web/values.yaml <<<$'own: é\ngiven: none'
put web/values.schema.json <<<'{"properties": {"own": {"const": "é"}}}'
put web/.helmignore <<<'ignored.yaml'
put web/templates/ignored.yaml <<<'{{ fail "this file is ignored" }}'
put web/templates/_helpers.tpl <<<$'{{- define "name" -}}\nweb\n{{- end }}'
put web/templates/config.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "name" . }}
data:
  {{- range $key, $value := .Values }}
  {{ $key }}: é {{ $value }}
  {{- end }}
END
put web/crds/crd.yaml <<<$'apiVersion: v1\nkind: Namespace\nmetadata:\n  name: early'
put web/charts/part/Chart.yaml <<<$'apiVersion: v2\nname: part\nversion: 1.0.0'

put overlay/kustomization.yaml <<'END'
resources: [resource.yaml]
patches: [{ path: patch.yaml }, { path: operations.json, target: { name: plain } }]
replacements: [{ path: replacement.yaml }]
transformers: [transformer.yaml]
configMapGenerator:
- name: settings
  envs: [settings.env]
END
cp manifest.yaml overlay/resource.yaml
put overlay/patch.yaml <<<$'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: plain }\ndata:\n  patched: é'
put overlay/operations.json <<<$'[\n  { "op": "add", "path": "/data/added", "value": "é" }\n]'
put overlay/replacement.yaml <<<$'source: { name: plain }\ntargets: [{ select: { name: plain }, fieldPaths: [data.last] }]'
put overlay/transformer.yaml <<<$'apiVersion: builtin\nkind: AnnotationsTransformer\nmetadata: { name: a }
fieldSpecs: [{ path: metadata/annotations, create: true }]\nannotations:\n  note: é'
put overlay/settings.env <<<$'FIRST=é\n# note\nLAST=two'

put clusters.yaml <<'END'
apiVersion: v1
kind: Secret
metadata:
  name: dev
  labels: { argocd.argoproj.io/secret-type: cluster, tier: test }
stringData:
  name: dev
  server: https://dev.example.com
END
put teams/a/team.yaml <<<'team: één'
put teams/b/team.json <<<'{"team": "twee"}'
put set.yaml <<END
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: web, namespace: argocd }
spec:
  generators:
  - matrix:
      generators:
      - clusters: { selector: { matchLabels: { tier: test } } }
      - git: { repoURL: '$REPO', revision: HEAD, files: [{ path: teams/*/team.* }] }
  template:
    metadata: { name: '{{name}}-{{path.basename}}' }
    spec:
      project: default
      destination: { server: '{{server}}', namespace: '{{path.basename}}' }
      $(at web "helm: { valueFiles: [../params.yaml], parameters: [{ name: team, value: '{{team}}' }] }")
END
put web/.argocd-source.yaml <<<$'helm:\n  parameters: [{ name: overridden, value: é }]'
mkdir plain
cp manifest.yaml plain/
application plain "$(at plain)" >plain.yaml
put crd.yaml <<'END'
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: things.example.com }
spec:
  group: example.com
  names: { kind: Thing, plural: things }
  scope: Namespaced
  versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }]
END
put thing.yaml <<<'{ apiVersion: example.com/v1, kind: Thing, metadata: { name: a } }'

git init -q -b main "$SCRATCH/remote"
cp -r plain "$SCRATCH/remote"
git -C "$SCRATCH/remote" add -A
git -C "$SCRATCH/remote" -c user.name=test -c user.email=test@example.com commit -qm plain
application remote "source: { repoURL: 'file://$SCRATCH/remote', path: plain }" >remote.yaml
run render remote.yaml --fetch
run render manifest.yaml -o out/

# Each of these saves standard input in one way.
crlf() { sed 's/$/\r/'; }
bom() { printf '\xEF\xBB\xBF' && cat; }
utf_16() { crlf | bom | iconv -f UTF-8 -t UTF-16LE; }
utf_16_big_endian() { bom | iconv -f UTF-8 -t UTF-16BE; }
unmarked_utf_16() { iconv -f UTF-8 -t UTF-16LE; }
no_final_newline() { head -c -1; }
comment_documents() { printf -- '# header\n---\n# nothing\n---\n' && cat && printf -- '---\n# end\n'; }
list() { "$GITOPS_LUA" -e 'io.write(yaml.dump { apiVersion = "v1", kind = "List", items = docs })' -; }
kubectl_json() {
  "$GITOPS_LUA" -e 'io.write(json.dump({ apiVersion = "v1", items = docs, kind = "List",
    metadata = { resourceVersion = "" } }, { indent = 4 }))' -
}
powershell_json() { kubectl_json | utf_16; }

TEXT=(crlf bom utf_16 utf_16_big_endian no_final_newline)
RESOURCES=("${TEXT[@]}" comment_documents list kubectl_json powershell_json)

# command_is ARG...: the command that the checks below it run.
command_is() {
  command=("$@")
  run "$@"
  clean=$out
  is "$*" "$status:$err" "0:"
}

# run_with FILE WAY
run_with() {
  cp "$1" "$SCRATCH/clean"
  "$2" <"$SCRATCH/clean" >"$1"
  run "${command[@]}"
  cp "$SCRATCH/clean" "$1"
}

# same FILE WAY...
same() {
  local way
  for way in "${@:2}"; do
    run_with "$1" "$way"
    prints "$1: $way" "$clean"
  done
}

command_is recipe.lua --values params.yaml --format json
same manifest.yaml "${TEXT[@]}" comment_documents
same params.yaml "${TEXT[@]}" comment_documents
for file in recipe.lua module.lua override.json overlay/settings.env; do
  same "$file" "${TEXT[@]}"
done

command_is render manifest.yaml --format json
same manifest.yaml "${RESOURCES[@]}"
for name in manifest.yml MANIFEST.YAML manifest.YML; do
  put "named/$name" <manifest.yaml
  run render named --format json
  prints "a folder's $name" "$clean"
  rm -r named
done

command_is render web --format json
for file in Chart.yaml values.yaml values.schema.json crds/crd.yaml charts/part/Chart.yaml; do
  same "web/$file" "${TEXT[@]}"
done
for file in web/.helmignore web/templates/{_helpers.tpl,config.yaml}; do
  same "$file" crlf bom no_final_newline
  run_with "$file" utf_16
  fails "$file: UTF-16 fails as in Helm, and is named" "$file:1: warning: this file is UTF-16"
done

command_is render overlay --format json
same overlay/resource.yaml "${RESOURCES[@]}"
run_with overlay/resource.yaml unmarked_utf_16
fails "UTF-16 without its mark is named" "if the file is UTF-16 or UTF-32, save it as UTF-8"
same overlay/patch.yaml "${TEXT[@]}" comment_documents
for file in kustomization.yaml operations.json replacement.yaml transformer.yaml settings.env; do
  same "overlay/$file" "${TEXT[@]}"
done

command_is render set.yaml plain.yaml --repo "$REPO=." --cluster-secrets clusters.yaml --format json --jobs 1
for file in set.yaml clusters.yaml plain/manifest.yaml; do
  same "$file" "${RESOURCES[@]}"
done
for file in teams/a/team.yaml teams/b/team.json params.yaml web/.argocd-source.yaml; do
  same "$file" "${TEXT[@]}"
done

command_is render thing.yaml --schema crd.yaml
same crd.yaml "${RESOURCES[@]}"
command_is render remote.yaml
same gitops-lua.lock "${TEXT[@]}"
command_is render manifest.yaml -o out/
same out/.gitops-lua-index "${TEXT[@]}"

done_testing
