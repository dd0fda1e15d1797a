#!/usr/bin/env bash
# ApplicationSets with what only the command line gives: clusters, repositories and warnings.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

# expand GENERATOR [MORE_SPEC] [FLAG...]: prints the names. The generator is on line 6.
expand() {
  put set.yaml <<END
kind: ApplicationSet
metadata: { name: set, namespace: argocd }
spec:
  goTemplate: true
  generators:
  - $1
  template:
    metadata: { name: "{{ .name | default .path.path }}" }
    spec:
      project: default
      destination: { name: here }
      sources: [{ repoURL: r, path: a }]
${2-}
END
  run "${@:3}" -e 'for _, app in ipairs(argo.expand(docs[1])) do io.write(app.metadata.name, " ") end' set.yaml
}

warns() {
  ok "$1" holds "$status:$err" "0:" "${@:2}"
}

put ../clusters.yaml <<'END'
kind: List
items:
- kind: Secret
  metadata:
    name: east
    namespace: argocd
    labels: { argocd.argoproj.io/secret-type: cluster, env: prod }
  data: { name: ZWFzdA==, server: aHR0cHM6Ly9lYXN0, config: bWFkZS11cC10b2tlbg== }
- kind: Secret
  metadata:
    name: lab
    labels: { argocd.argoproj.io/secret-type: cluster }
  stringData: { name: lab, server: "https://lab" }
END
clusters=(--cluster-secrets ../clusters.yaml)

expand 'clusters: {}' '' "${clusters[@]}"
prints "clusters come from a List outside the root" "east lab in-cluster "
expand 'clusters: {}'
warns "without the flag, only the local cluster is known" "set.yaml:6: warning" "--cluster-secrets"
expand 'clusters: { selector: { matchLabels: { env: prod } } }'
fails "and a selector is an error, not an empty fleet" "set.yaml:6:" "--cluster-secrets FILE"
expand 'clusters: { selector: { matchLabels: { env: prd } } }' '' "${clusters[@]}"
warns "a generator that finds nothing warns" "set.yaml:6: warning" "gives no elements"
expand '{}'
warns "so does a set that an operator is to fill in" "set.yaml:6: warning" "holds no generator"

run "${clusters[@]}" -e 'json.dump(argo.clusters { labels = { env = "prod" } })'
prints "argo.clusters selects by label, and gives no credentials" \
  '[{"metadata":{"labels":{"argocd.argoproj.io/secret-type":"cluster","env":"prod"},"annotations":{}},"name":"east","nameNormalized":"east","project":"","server":"https://east"}]'
run "${clusters[@]}" -e '#argo.clusters() .. argo.clusters({ name = "l*" })[1].server'
prints "or by name" "3https://lab"
run "${clusters[@]}" -e 'json.dump(argo.clusters { name = "none" })'
prints "no clusters are still a list" "[]"
run "${clusters[@]}" -e 'argo.clusters { labels = { ["a/b/c"] = "prod" } }'
fails "a selector's key is checked" "must be a valid label name"
run "${clusters[@]}" -e 'argo.clusters { labels = { env = "https://east" } }'
fails "and so is its value" "no valid label value"

sed 's/ZWFzdA==/not base64!/' ../clusters.yaml >bad.yaml
expand 'clusters: {}' '' --cluster-secrets bad.yaml
fails "data that is not base64 is refused" "bad.yaml:8:" "data.name is not base64"
expand 'clusters: {}' '' --cluster-secrets absent.yaml
fails "and so is a missing file" "absent.yaml"

git='git: { repoURL: "https://example.com/r.git", directories: [{ path: "apps/*" }, { path: "apps/*/*" }] }'
expand "$git"
fails "a repository that is not here says how to supply it" "set.yaml:6:" "--repo https://example.com/r.git=DIR"
mkdir -p apps/{a/x,a-b,empty/too,.hidden}
touch apps/{a/x,a-b,.hidden}/file
ln -s a apps/link
git init -q . && git remote add origin git@example.com:r.git
expand "$git"
prints "the working tree serves its remote, without what Git would not have as folders" \
  "apps/a apps/a/x apps/a-b "
expand 'git: { repoURL: "https://example.com/r.git", files: [{ path: "../*.yaml" }] }'
fails "files outside the repository are refused" "set.yaml:6:" "outside the repository"

one='list: { elements: [{ name: a }] }'
expand "$one" '      syncPolicy: { automated: { selfheal: true } }'
warns "a field that Argo CD drops warns" "set.yaml:13: warning" "did you mean 'selfHeal'"
expand "$one" '  templatePatch: "spec: { sources: [{ repoURL: r, ref: x }] }"'
warns "a patch that drops fields warns" "set.yaml:13: warning" "set.yaml:12" 'patch = "keyed"'
expand "$one" '  templatePatch: "spec: { sources: [{ repoURL: new }, { repoURL: r, path: a, ref: x }] }"'
prints "one that restates them does not" "a "
expand "$one" '  templatePatch: "spec: { project: other }"'
warns "a patch of the project warns" "set.yaml:13: warning" "project"
# shellcheck disable=SC2016 # The directive is no variable.
expand "$one" '  templatePatch: "spec: { syncPolicy: { $patch: replace, automated: {} } }"'
warns "a replacement of nothing warns" "Argo CD drops spec.syncPolicy"

expand "$one" '      info: [{ name: site, value: "{{ .site }}" }]'
warns "a missing parameter warns" "set.yaml:13: warning: spec.info[1].value holds <no value>" \
  "missingkey=error" 'for the element {name: "a"} from set.yaml:6'
expand 'merge: { mergeKeys: [name], generators: [clusters: {}, clusters: {}] }' \
  '      info: [{ name: site, value: "{{ .site }}" }]' "${clusters[@]}"
is "and names a cluster's place once" "$(grep -o -m1 'from ../clusters.*' <<<"$err")" "from ../clusters.yaml:3"

# substitute TAG VALUE: expands a set without goTemplate, with these in its path and its Helm values.
substitute() {
  put set.yaml <<END
kind: ApplicationSet
spec:
  generators: [{ list: { elements: [{ cluster: a }, { cluster: b }] } }]
  template:
    metadata: { name: "{{ cluster }}" }
    spec:
      source: { repoURL: r, path: "$1", helm: { values: "legend: '$2'" } }
END
  run -e '#argo.expand(docs[1])' set.yaml
}
substitute '{{ clustr }}' ''
warns "so does a tag that is left" "set.yaml:7: warning" "{{ clustr }}" "did you mean 'cluster'"
is "once for a field" "$(grep -c warning <<<"$err")" 1
substitute '{{ .cluster }}' ''
warns "and Go's syntax without goTemplate" "set.yaml:7: warning" "set goTemplate: true"
substitute web '{{ pod }} {{ .Release.Name }}'
prints "another tool's tags do not" 2

# Applications share the strings and patches that repeat. Each collection ends that, so t/lua, which
# collects at every binding, cannot test it.
put set.yaml <<'END'
kind: ApplicationSet
spec:
  goTemplate: true
  generators:
  - matrix:
      generators:
      - list:
          elements:
          - { site: a, path: shop }
          - { site: b, path: shop }
      - list: { elements: [{ copy: one }, { copy: two }] }
  template:
    metadata: { name: "{{ .site }}-{{ .copy }}", labels: { path: "{{ .path }}" } }
    spec:
      source: { repoURL: r, helm: { valueFiles: [a.yaml] } }
  templatePatch: |
    spec:
      source:
        path: {{ .path }}
        helm: { valueFiles: [b.yaml], valuesObject: { list: [{ size: 1 }] } }
END
run -e 'for _, app in ipairs(argo.expand(docs[1])) do
  io.write(tree.origin(app, "spec.source.path").value_from.line, " ") end' set.yaml
prints "patches of the same text each point at their own element" "9 9 10 10 "
put apart.lua <<'END'
local function edit_first(app)
  if app.metadata.name == "a-one" then
    app.metadata.labels.path = "edited"
    app.spec.source.helm.valueFiles[2] = "edited.yaml"
    app.spec.source.helm.valuesObject.list[1].size = "edited"
  end
end
local apps = argo.expand(yaml.load "set.yaml", { mutate = edit_first, patch = arg[1] })
local helm = apps[2].spec.source.helm
io.write(json.dump { apps[2].metadata.labels, helm.valueFiles, helm.valuesObject })
END
for mode in "" keyed; do
  run apart.lua ${mode:+"$mode"}
  prints "an edit of one Application leaves the next alone ${mode:+(keyed)}" \
    '[{"path":"shop"},["b.yaml"],{"list":[{"size":1}]}]'
done

done_testing
