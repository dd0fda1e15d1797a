#!/usr/bin/env bash
# What the tests of `render` share.
# shellcheck source=t/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

export GITOPS_LUA_CACHE=$SCRATCH/cache TMPDIR=$SCRATCH/tmp
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
mkdir "$TMPDIR"
REPO=https://git.example.com/shop/fleet.git

# application NAME SOURCE [DESTINATION]: prints one. SOURCE is a line of its spec, the eighth.
application() {
  cat <<END
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: $1, namespace: argocd }
spec:
  project: default
  destination: { ${3:-name: dev, namespace: shop} }
  $2
END
}

# at PATH [FIELDS]: prints a source in $REPO.
at() {
  echo "source: { repoURL: '$REPO', path: '$1', ${2:-} }"
}

# config_map NAME [VALUE]
config_map() {
  printf -- '---\napiVersion: v1\nkind: ConfigMap\nmetadata: { name: %s }\ndata: { a: "%s" }\n' "$1" "${2:-1}"
}

# chart FOLDER [VERSION]: makes one whose ConfigMap holds its values as JSON.
chart() {
  put "$1/Chart.yaml" <<<"{ apiVersion: v2, name: ${1##*/}, version: ${2:-1.0.0} }"
  put "$1/templates/config.yaml" <<'END'
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  values: {{ toJson .Values | quote }}
  about: {{ .Chart.Version }} {{ .Release.Namespace }}
END
}

render() {
  run render --repo "$REPO=." "$@"
}

# got PATH: prints that field of each document of the last run, with spaces between.
got() {
  "$GITOPS_LUA" -e "local t = {} for i, d in ipairs(docs) do t[i] = tostring(tree.get(d, '$1')) end
    io.write(table.concat(t, ' '))" - <"$SCRATCH/out"
}

# gives NAME PATH WANT: the last run succeeded quietly, and its documents have these at PATH.
gives() {
  is "$1" "$status:$(got "$2"):$err" "0:$3:"
}

# files_in FOLDER: prints all but the indexes.
files_in() {
  (cd "$1" && find . -type f ! -name .gitops-lua-index | cut -c3- | LC_ALL=C sort | paste -sd' ')
}

# wait_until COMMAND...
wait_until() {
  local _
  for _ in {1..600}; do
    "$@" && return
    sleep 0.05
  done
  return 1
}

has_ended() {
  [[ ! -e /proc/$1 || $(cut -d' ' -f3 "/proc/$1/stat" 2>/dev/null) == Z ]]
}
