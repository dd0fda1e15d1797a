#!/usr/bin/env bash
# An Application's `kustomize:` settings, against the `kustomize edit` commands that Argo CD runs.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"
skip_without kustomize

canonical() {
  "$GITOPS_LUA" -e 'local function sorted(value)
      if type(value) ~= "table" then return value end
      local plain = {}
      for key, item in pairs(value) do plain[key] = sorted(item) end
      return plain
    end
    for _, doc in ipairs(docs) do io.write(json.dump(sorted(doc)), "\n") end' -
}

# by_kustomize COMMAND...: each is the words after `kustomize edit`.
by_kustomize() (
  cp -r prod edited
  trap 'rm -r ../edited' EXIT
  cd edited || exit
  local command words
  for command in "$@"; do
    read -ra words <<<"$command"
    kustomize edit "${words[@]}" || exit
  done
  kustomize build
)

# agrees NAME SETTINGS COMMAND...
agrees() {
  application web "$(at prod "kustomize: { $2 }")" >app.yaml
  render app.yaml --no-validate
  is "$1" "$status $(canonical <<<"$out")" "0 $(by_kustomize "${@:3}" 2>/dev/null | canonical)"
}

# both_refuse NAME SETTINGS COMMAND...
both_refuse() {
  application web "$(at prod "kustomize: { $2 }")" >app.yaml
  render app.yaml --no-validate
  by_kustomize "${@:3}" >/dev/null 2>&1
  is "$1" "$status $?" "2 1"
}

mkdir .git
put base/kustomization.yaml <<<'resources: [web.yaml]'
put base/web.yaml <<'END'
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - { name: web, image: "web:1" }
        - { name: side, image: "example.com:5000/side@sha256:aa" }
        - { name: log, image: log }
END
put prod/kustomization.yaml <<'END'
resources: [../base]
namespace: shop
namePrefix: prod-
commonLabels: { env: prod }
commonAnnotations: { owner: shop }
labels: [{ pairs: { a: one } }, { pairs: { b: one } }]
replicas: [{ name: web, count: 2 }]
images:
  - { name: web, newName: example.com/web, newTag: v2 }
  - { name: log, newName: zlog }
  - { name: example.com/web, newTag: v3 }
END
put parts/one/kustomization.yaml <<<'{ kind: Component, nameSuffix: -one }'
put parts/two/kustomization.yaml <<<'{ kind: Component, nameSuffix: -two }'

agrees "empty settings" "namePrefix: '', namespace: '', images: [], replicas: [], commonLabels: {}, labelIncludeTemplates: true"
agrees "names" "namePrefix: a-, nameSuffix: -z, namespace: own" "set nameprefix a-" "set namesuffix -- -z" "set namespace own"
for image in web:5 web=other 'web=*:5' 'web=other:*' web@sha256:bb web=other:5@sha256:bb example.com:5000/side:2 zlog:2 'log=*@*'; do
  agrees "the image $image" "images: ['$image']" "set image $image"
done
agrees "the last image of a name" "images: ['web:5', 'web:6']" "set image web:5 web:6"
agrees "a variable in an image" "images: ['web:\${ARGOCD_APP_NAMESPACE}']" "set image web:shop"
both_refuse "an image that changes nothing" "images: [web]" "set image web"
agrees "replicas" "replicas: [{ name: web, count: 0 }]" "set replicas web=0"
agrees "replicas by the new name" "replicas: [{ name: prod-web, count: '7' }]" "set replicas prod-web=7"
both_refuse "replicas of nothing" "replicas: [{ name: gone, count: 1 }]" "set replicas gone=1"
agrees "labels" "commonLabels: { team: a, blank: '' }" "add label team:a blank:"
both_refuse "a label that is there" "commonLabels: { env: dev }" "add label env:dev"
agrees "by force" "commonLabels: { env: dev }, forceCommonLabels: true" "add label --force env:dev"
agrees "labels without selectors" "commonLabels: { b: two, env: dev }, labelWithoutSelector: true" "add label --without-selector b:two env:dev"
agrees "in templates" "commonLabels: { a: two }, labelWithoutSelector: true, labelIncludeTemplates: true" "add label --without-selector --include-templates a:two"
agrees "annotations" "commonAnnotations: { url: 'a:b', quoted: '\"x\"', count: '1' }" 'add annotation url:a:b quoted:"x" count:1'
both_refuse "an annotation that is there" "commonAnnotations: { owner: b }" "add annotation owner:b"
agrees "components" "components: [../parts/two, ../parts/one, ../parts/two]" "add component ../parts/two ../parts/one ../parts/two"
agrees "a glob of components" "components: ['../parts/*']" "add component ../parts/*"
both_refuse "a missing component" "components: [../gone]" "add component ../gone"

done_testing
