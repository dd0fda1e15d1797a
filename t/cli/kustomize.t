#!/usr/bin/env bash
# What the reference cases cannot show of kustomize.build: origins, messages, sources and render.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"

mkdir .git
put base/kustomization.yaml <<<'resources: [web.yaml]'
put base/web.yaml <<'END'
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1 # enough for tests
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - name: web
          image: web:1
          args: [yes]
END
put prod/kustomization.yaml <<'END'
resources: [../base]
images: [{ name: web, newTag: v2 }]
commonLabels: { env: prod }
patches:
  - target: { name: web }
    patch: |
      - { op: replace, path: /spec/replicas, value: 3 }
END
run -e 'local doc = kustomize.build("prod")[1]
  for _, path in ipairs { "metadata.name", "spec.template.spec.containers[1].image", "metadata.labels.env", "spec.replicas" } do
    local origin = tree.origin(doc, path)
    io.write(origin.file, ":", origin.line, " ")
  end'
prints "values know the line that set them" "base/web.yaml:4 prod/kustomization.yaml:2 prod/kustomization.yaml:3 prod/kustomization.yaml:7 "
run render prod
ok "comments survive, and a yes that is text gets quotes" holds "$out" "replicas: 3 # enough for tests" '["yes"]'

# refuses NAME KUSTOMIZATION PART...
put top/kustomization.yaml <<<'resources: [../middle]'
put middle/kustomization.yaml <<<$'resources:\n- ../bad'
refuses() {
  put bad/kustomization.yaml <<<"$2"
  run render top
  fails "$1" "${@:3}" "included from middle/kustomization.yaml:2" "included from top/kustomization.yaml:1"
}
refuses "an unknown field" $'resources: []\nnamePrefx: a' "bad/kustomization.yaml:2:" "namePrefix"
refuses "a missing file" $'resources:\n- gone.yaml' "bad/kustomization.yaml:2: cannot read bad/gone.yaml"
refuses "a patch that fails as the layer's last step" \
  $'resources: [../base]\npatches:\n- target: { kind: Deployment }\n  patch: "- { op: remove, path: /gone }"' \
  "bad/kustomization.yaml:4:"
refuses "a cycle" $'resources:\n- ../top' "bad/kustomization.yaml:2:" cycle
refuses "a duplicate" $'resources:\n- ../base\n- ../prod' "bad/kustomization.yaml:3: Deployment/web" base/web.yaml:1
put bad/plugin.yaml <<<'{ apiVersion: example.com/v1, kind: Sops, metadata: { name: keys } }'
refuses "a plugin" 'generators: [plugin.yaml]' "bad/plugin.yaml:1: Sops keys" "exec or container plugin"
refuses "a remote base that is not here" "resources: ['$REPO//base']" "bad/kustomization.yaml:1:" --fetch

put remote/kustomization.yaml <<<"{ resources: ['$REPO//base?ref=main'], namePrefix: far- }"
render remote
gives "a remote base comes from its source" metadata.name far-web

export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.com
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.com
REMOTE=$SCRATCH/remote.git
git init -q -b main "$REMOTE"
cp -r base prod "$REMOTE"
put "$REMOTE/kustomization.yaml" <<<'{ resources: [base], nameSuffix: -top }'
put "$REMOTE/part/kustomization.yaml" <<<'{ kind: Component, nameSuffix: -part }'
put "$REMOTE/chain/kustomization.yaml" <<<"resources: ['file://$REMOTE//prod?ref=v1']"
put "$REMOTE/astray/kustomization.yaml" <<<'resources: [../..]'
git -C "$REMOTE" add -A
git -C "$REMOTE" commit -qm one
git -C "$REMOTE" tag v1
sed -i s/v2/v3/ "$REMOTE/prod/kustomization.yaml"
git -C "$REMOTE" commit -qam two

# fetches KUSTOMIZATION
fetches() {
  put remote/kustomization.yaml <<<"$1"
  run render remote --fetch
}
IMAGE='spec.template.spec.containers[1].image'
for pair in "//prod=v3" "//prod?ref=v1=v2" "/prod?version=v1&timeout=9s=v2" "//chain=v2"; do
  fetches "resources: ['file://$REMOTE${pair%=*}']"
  is "--fetch gets the base at ${pair%=*}" "$status $(got "$IMAGE")" "0 web:${pair##*=}"
done
run render remote
gives "and the cache keeps it" "$IMAGE" web:v2
fetches "{ resources: ['git::file://$REMOTE'], components: ['file://$REMOTE//part'] }"
is "a repository's root, and a remote component" "$(got metadata.name)" web-top-part
fetches "resources: ['file://$REMOTE//gone']"
fails "a folder that the repository lacks" "remote/kustomization.yaml:1:" "no folder gone"
fetches "resources: ['file://$REMOTE//base?ref=gone']"
fails "a revision that it lacks" "remote/kustomization.yaml:1:" gone
fetches "resources: ['file://$REMOTE//astray']"
fails "a remote base stays in its repository" "astray/kustomization.yaml:1:" "included from remote/kustomization.yaml:1"

put loose/kustomization.yaml <<<'resources: [../base/web.yaml]'
run render loose
fails "a file outside the kustomization's folder" "loose/kustomization.yaml:1:" "--load-restrictor none"
run render loose --load-restrictor none
gives "unless the restriction is lifted" metadata.name web

rmdir .git
run render prod
fails "outside a checkout, a base needs a flag" "prod/kustomization.yaml:1: cannot read base" "add --allow-read ."
run render prod --allow-read .
gives "and that flag is enough" metadata.name web
mkdir .git

chart helm/charts/web
put helm/charts/web/values.yaml <<<'{ a: 1, b: 1 }'
put helm/kustomization.yaml <<<'{ namespace: shop, helmCharts: [{ name: web, releaseName: one, valuesInline: { b: 2 } }] }'
render helm
gives "a chart gets its values" data.values '{"a":1,"b":2}'
gives "and the kustomization's namespace" data.about "1.0.0 shop"

# render_source PATH SETTINGS
render_source() {
  application web "$(at "$1" "kustomize: { $2 }")" >app.yaml
  render app.yaml
}
put extra/kustomization.yaml <<<'{ kind: Component, commonAnnotations: { extra: here } }'
render_source prod "namePrefix: a-, nameSuffix: -z, namespace: own, images: ['web=example.com/web:*'],
    replicas: [{ name: web, count: '5' }], components: [../extra, ../gone], ignoreMissingComponents: true,
    commonLabels: { of: \$ARGOCD_APP_NAME }, labelWithoutSelector: true, commonAnnotations: { cost: \$5 },
    patches: [{ target: { kind: Deployment }, patch: '- { op: add, path: /spec/paused, value: true }' }]"
gives "a source's names" metadata.name a-web-z
is "its namespace, replicas and patches" "$(got metadata.namespace) $(got spec.replicas) $(got spec.paused)" "own 5 true"
is "its images" "$(got 'spec.template.spec.containers[1].image')" example.com/web:v2
is "its labels" "$(got metadata.labels.of) $(got spec.selector.matchLabels.of)" "web nil"
is "its annotations and components" "$(got metadata.annotations.cost) $(got metadata.annotations.extra)" "\$5 here"
render_source prod "commonLabels: { env: dev }"
fails "a label that the file has" "app.yaml:8:" prod/kustomization.yaml:3 forceCommonLabels
render_source prod "commonLabels: { env: dev }, forceCommonLabels: true"
gives "unless it is forced" spec.selector.matchLabels.env dev

put keyless/pod.yaml <<<'{ apiVersion: v1, kind: Pod, metadata: { name: p }, spec: { containers: [{ image: a }] } }'
sed 's/image: a/image: b/' keyless/pod.yaml >keyless/patch.yaml
put keyless/kustomization.yaml <<<'{ resources: [pod.yaml], patches: [{ path: patch.yaml }] }'
run -e '#kustomize.build("keyless")[1].spec.containers'
is "an item without its merge key is not doubled by a patch item without one" "$out" 1

put parts/debug/kustomization.yaml <<'END'
{ apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, replicas: [{ name: absent, count: 1 }] }
END
put parts/common/Chart.yaml <<<'{ apiVersion: v2, name: common, version: 1.0.0, type: library }'
put parts/app/kustomization.yaml <<<'configMapGenerator: [{ name: app }]'
run render parts
ok "a folder's Components and library charts are not built alone" holds "$status:$err:$out" "0::" "name: app-"

done_testing
