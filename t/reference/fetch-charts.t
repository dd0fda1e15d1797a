#!/usr/bin/env bash
# --fetch with the real helm, from a chart repository and an OCI registry on loopback.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"
skip_without helm

export HELM_CONFIG_HOME=$SCRATCH/helm HELM_CACHE_HOME=$SCRATCH/helm HELM_DATA_HOME=$SCRATCH/helm
export DOCKER_CONFIG=$SCRATCH/docker
SERVED=$SCRATCH/served

publish() {
  helm package -d "$SERVED" made/web >/dev/null
  helm repo index "$SERVED"
}

# ask_for URL VERSION
ask_for() {
  application web "source: { repoURL: '$1', chart: web, targetRevision: '$2' }" >app.yaml
}

for version in 1.2.0 1.10.0; do
  chart made/web $version
  publish
done
"$PROJECT/t/reference/serve-charts" "$SERVED" "$SCRATCH/port" &
server=$!
trap 'kill $server 2>/dev/null; cd /; rm -rf "$SCRATCH"' EXIT
wait_until test -s "$SCRATCH/port"
HOST=127.0.0.1:$(<"$SCRATCH/port")

for address in "http://$HOST" "$HOST/charts"; do
  for pair in 1.2.0=1.2.0 '1.*=1.10.0'; do
    ask_for "$address" "${pair%=*}"
    run render app.yaml --fetch
    is "${pair%=*} from ${address/$HOST/HOST}" "$status $(got data.about)" "0 ${pair#*=} shop"
  done
done
ok "the lock file has the digest" grep -q "sha256:$(sha256sum <"$SERVED/web-1.2.0.tgz" | cut -c-64)" gitops-lua.lock
ask_for "http://$HOST" 7.0.0
run render app.yaml --fetch
fails "a version that is not there" "app.yaml:8: cannot download the chart web 7.0.0"

ask_for "http://$HOST/private" 1.2.0
run render app.yaml --fetch
fails "a repository that wants a password" "401"
ask_for "http://shop:hunter2@$HOST/private" 7.0.0
run render app.yaml --fetch
ok "a password in an address stays out of messages" lacks "$err" hunter2
helm repo add private "http://$HOST/private" --username shop --password hunter2 >/dev/null
ask_for "http://$HOST/private" 1.2.0
run render app.yaml --fetch
is "helm's own credentials work" "$status $(got data.about)" "0 1.2.0 shop"

put umbrella/Chart.yaml <<END
{ apiVersion: v2, name: umbrella, version: 1.0.0, dependencies: [{ name: web, version: ~1.2, repository: "oci://$HOST/charts" }] }
END
application web "$(at umbrella)" >umbrella.yaml
render umbrella.yaml --fetch
is "a chart's dependencies" "$status $(got data.about)" "0 1.2.0 shop"

put made/web/values.yaml <<<'changed: true'
publish
rm -r "$GITOPS_LUA_CACHE"/charts/*/web-1.10.0.tgz
ask_for "http://$HOST" '1.*'
run render app.yaml --fetch
fails "a version that was published again" "gitops-lua.lock:" "not what it was" "--refresh"
run render app.yaml --fetch --refresh
is "--refresh accepts it" "$status $(got data.values)" '0 {"changed":true}'

kill $server
render umbrella.yaml
gives "later runs need no network" data.about "1.2.0 shop"
echo >>"$(echo "$GITOPS_LUA_CACHE"/charts/*/web-1.2.0.tgz)"
render umbrella.yaml
fails "and verify the cache" "does not have this digest"

done_testing
