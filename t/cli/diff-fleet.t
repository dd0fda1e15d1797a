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
shows "an identical change has a count" "ConfigMap: changed 40 times, on 40 clusters" "# and 30 more"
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

done_testing
