#!/usr/bin/env bash
# diff of Applications: grouping, and what deleting one does.
# shellcheck source=t/diff.sh
source "$(dirname "$0")/../diff.sh"
skip_without git

FINALIZER=resources-finalizer.argocd.argoproj.io

# application_set "CLUSTER..." [SPEC] [METADATA]
application_set() {
  cat <<END
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: web, namespace: argocd, ${3:-} }
spec:
  ${2:-}
  generators: [{ list: { elements: [$(sed -E 's/[^ ]+/{ cluster: & },/g' <<<"$1")] } }]
  template:
    metadata: { name: "web-{{cluster}}" }
    spec:
      project: default
      destination: { name: "{{cluster}}", namespace: shop }
      $(at web)
END
}

# with METADATA: adds fields to the metadata of the Application on standard input.
with() {
  sed "s#namespace: argocd }#namespace: argocd, $1 }#"
}

# change OLD NEW [FLAG...]: commits one text of Applications, and compares another with it.
change() {
  echo "$1" | put apps/apps.yaml
  commit
  echo "$2" >apps/apps.yaml
  run diff --base main apps "${@:3}"
}

checkout fleet
chart web
put web/templates/settings.yaml <<'END'
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-settings
data:
  level: info
  own: {{ .Release.Name }}-1
  conf: |
    cluster {{ .Release.Name }}
    workers 1
END
application_set "$(echo c{1..40})" | put apps/apps.yaml
commit
sed -i 's/level: info/level: debug/; s/workers 1/workers 2/' web/templates/settings.yaml
run diff --base main apps
shows "an identical change has a count" "40 ConfigMap resources: changed on 40 clusters" "# and 30 more"
is "and is shown once, whatever the lines around it" "$(grep -cE 'debug|workers 2' <<<"$out")" 2
sed -i 's/}}-1/}}-2/' web/templates/settings.yaml
run diff --base main apps --jobs 1
is "even beside changes that differ" "$(grep -c debug <<<"$out") $(grep -c data.own <<<"$out")" "1 40"
single=$out
run diff --base main apps --jobs 3
is "the number of workers does not show" "$out" "$single"
run diff --base main apps --format json
reports "JSON lists every resource" "r.changes[1].count .. #r.changes[1].resources" 4040
run diff --base main apps --cluster c7
is "--cluster chooses on both sides" "${out##*$'\n'}" "1 resource changed"
run diff --base main apps --app nothing
fails "--app that matches nothing" "no Application matches"
run diff --base main apps --stop-at-apps
prints "--stop-at-apps compares the Applications alone" ""

change "$(application_set "dev prod")" "$(application_set "prod new")"
is "a removed Application comes first" "${out%%$'\n\n'*}" \
  "- Application/web-dev on dev: removed; deletion cascades
    it has the resources finalizer
    deletes ConfigMap/web-dev in shop
    deletes ConfigMap/web-dev-settings in shop"
shows "a new one shows with its resources" "Application/web-new in argocd (on new): added" \
  "ConfigMap/web-new in shop (web-new on new): added"

preserve="syncPolicy: { preserveResourcesOnDeletion: true }"
change "$(application_set "dev prod" "$preserve")" "$(application_set prod "$preserve")"
shows "preserveResourcesOnDeletion" "does not cascade" "has preserveResources" "leaves ConfigMap/web-dev"
change "$(application_set "dev prod")" "$(application_set prod "$preserve")"
shows "comes too late with the removal itself" "deletion cascades"
policy="syncPolicy: { applicationsSync: create-update }"
change "$(application_set "dev prod" "$policy")" "$(application_set "" "$policy")"
shows "applicationsSync keeps Applications" "does not cascade" "create-update"
change "$(application_set dev "$policy")" ""
shows "but not when the set is deleted" "deletion cascades" "ApplicationSet/web in argocd: removed"
change "$(application_set dev "$policy" "finalizers: [$FINALIZER]")" ""
shows "unless the set has a finalizer" "does not cascade"

application_set dev "$policy" "finalizers: [$FINALIZER]" | put sets/web.yaml
config_map other >sets/other.yaml
# prune_set OPTION: the parent, which has this sync option, loses the set.
prune_set() {
  application sets "$(at sets)"$'\n'"  syncPolicy: { syncOptions: [$1] }" "name: in-cluster" >apps/apps.yaml
  commit
  rm sets/web.yaml
  run diff --base main apps
  git checkout -q .
}
prune_set ""
shows "which is of no use when a parent prunes the set in the foreground" "deletion cascades"
prune_set PrunePropagationPolicy=background
shows "but is in the background" "does not cascade" "create-update"
prune_set PrunePropagationPolicy=orphan
shows "orphaned Applications stay" "does not cascade" "PrunePropagationPolicy=orphan"

config_map plain | put plain/plain.yaml
config_map spared | sed 's#spared#spared, annotations: { argocd.argoproj.io/sync-options: "Prune=false, Delete=false" }#' >plain/spared.yaml
config_map helm | sed 's#helm#helm, annotations: { helm.sh/resource-policy: keep }#' >plain/helm.yaml
plain=$(application plain "$(at plain)")
change "$plain" ""
shows "an Application without a finalizer" "does not cascade" "no resources finalizer"
change "$(with "finalizers: [$FINALIZER/background]" <<<"$plain")" "" --format json
reports "one with a finalizer, and the resources that opt out" \
  'json.dump { r.removed_applications[1].cascades, tree.select(r, "removed_applications[1].kept[*].name") }' \
  '[true,["helm","spared"]]'
change "$plain" "${plain/name: dev/name: prod}"
shows "a new destination is no deletion" "spec.destination.name" "stay there"
omits "and its resources are the same" ConfigMap
change "$plain" "$plain"$'\n'"${plain/name: dev/name: prod}"
shows "a namesake on another cluster is new" "(on prod): added" "ConfigMap/plain in shop (plain on prod): added"

pruning="$plain"$'\n  syncPolicy: { automated: { prune: true } }'
echo "$pruning" >apps/apps.yaml
commit
rm plain/plain.yaml plain/spared.yaml
run diff --base main apps
shows "a removed resource says whether it is pruned" "(plain on dev): removed; pruned automatically" \
  "removed; stays on the cluster, by Prune=false"
rm plain/helm.yaml
run diff --base main apps
shows "the last ones are not, without allowEmpty" "removed on 1 cluster; stays until a manual sync"
git checkout -q .
config_map hook | sed 's#hook#hook, annotations: { helm.sh/hook: pre-install }#' >plain/hook.yaml
commit
rm plain/hook.yaml
run diff --base main apps
shows "nor is a hook" "never pruned"

echo "{ apiVersion: v1, kind: Namespace, metadata: { name: shop,
  annotations: { argocd.argoproj.io/sync-options: Delete=confirm } } }" >plain/namespace.yaml
change "$(with "finalizers: [$FINALIZER]" <<<"$plain")" ""
shows "a Namespace takes along what would be kept, and may wait to be confirmed" \
  "deletes ConfigMap/spared in shop" "until it is confirmed"
rm plain/namespace.yaml

pinned=$(application plain "$(at plain 'targetRevision: v1.0.0')")
change "$pinned" "${pinned/v1.0.0/v1.1.0}" --format markdown
shows "a new revision of this repository is said not to be compared" "files at v1.1.0 are not compared"
git checkout -q .
config_map plain 2 >plain/plain.yaml
run diff --base main apps
shows "and an edit, that the Application is pinned" "changed; by the local files, though it is pinned to v1.0.0"
git checkout -q .

with "finalizers: [$FINALIZER]" <<<"$plain" | put children/plain.yaml
config_map other >children/other.yaml
root=$(application root "$(at children)" "name: in-cluster, namespace: argocd")
change "$root" ""
shows "a parent that does not cascade spares its children" "the deletion of root leaves the Application"
change "$(with "finalizers: [$FINALIZER]" <<<"$root")" ""
is "one that does takes them along" "$(grep -c 'deletion cascades' <<<"$out")" 2
git checkout -q .
rm children/plain.yaml
run diff --base main apps
shows "a child goes when its parent prunes" "Application/plain on dev: removed; deletion cascades" \
  "once root is synced with pruning"
git checkout -q .

echo "kind: [" >children/plain.yaml
echo "apiVersion: v1, metadata:" >>children/plain.yaml
config_map fresh >apps/fresh.yaml
run diff --base main apps
fails "an Application that fails" "children/plain.yaml:"
run diff --base main apps --keep-going
is "--keep-going gives the rest, and calls nothing removed" "$status:${out##*$'\n'}" "2:1 resource added"
git checkout -q .

echo 'emit(argo.render(yaml.load "appset.yaml"))' >fleet.lua
application_set "dev prod" >appset.yaml
commit
application_set prod >appset.yaml
sed -i s/debug/trace/ web/templates/settings.yaml
run diff --base main fleet.lua
shows "Applications that a recipe renders" "(web-dev on dev)" "removed" "(web-prod on prod): changed"

checkout platform
git remote set-url origin https://git.example.com/platform.git
cp -r "$PROJECT/recipes/platform/." .
commit
# edit SCRIPT FILE: compares the fleet after this edit alone.
edit() {
  git checkout -q .
  sed -i "$@"
  run diff --base main apps
}
edit s/2.4.1/2.5.0/ values/prod.yaml
is "one name on several clusters needs no list, and the place is the edited one" "$out" \
  "~ Deployment/shop in shop: changed on 2 clusters (london, tokyo)
  spec.template.spec.containers[name=shop].image  (values/prod.yaml:4)
-   example.com/shop:2.4.1
+   example.com/shop:2.5.0

2 resources changed"
edit s/example.com/example.org/ charts/shop/values.yaml
shows "whichever part of a value that is" "image  (charts/shop/values.yaml:4)"
edit 's/}}:{{/}}:v{{/' charts/shop/templates/deployment.yaml
shows "or the template" "image  (charts/shop/templates/deployment.yaml:17)"
edit 's/JPY/KRW/; s/$/\r/' clusters/tokyo.yaml
shows "or a generator's file" "data.currency  (clusters/tokyo.yaml:3)"
edit /replicas/d values/prod.yaml
shows "a default that comes to light has no edited place" $'spec.replicas\n'

git checkout -q .
echo '{{ fail "broken" }}' >>charts/shop/templates/settings.yaml
run diff --base main apps --keep-going
is "a fault that Applications share is told once" "$status $(grep -c broken <<<"$err")" "2 1"
run diff --base main apps --keep-going --format markdown
is "a comment starts with what is left out" "${out%%$'\n'*}" \
  "**Incomplete: 3 failures to render. In the rest, nothing changes**"
commit
run diff --base main apps --keep-going
is "even if both sides have it" "$status $(grep -c broken <<<"$err")" "2 1"
ok "and then nothing shows as added" lacks "$err" "shows as added"

done_testing
