#!/usr/bin/env bash
# What the command-line tests share. Each runs in an empty folder of its own, and prints TAP.
set -uo pipefail

PROJECT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
GITOPS_LUA=${GITOPS_LUA:-$PROJECT/build/gitops-lua}
SCRATCH=$(mktemp -d)
count=0
trap 'cd /; rm -rf "$SCRATCH"' EXIT
mkdir "$SCRATCH/work"
cd "$SCRATCH/work" || exit 1

# skip_without TOOL...: skips the whole file unless all are on PATH.
skip_without() {
  local tool
  for tool in "$@"; do
    command -v "$tool" >/dev/null && continue
    echo "1..0 # SKIP $tool is not on PATH; ./build.sh tools installs it"
    exit 0
  done
}

# skip REASON: stands for tests that cannot run here.
skip() {
  count=$((count + 1))
  echo "ok $count # SKIP $1"
}

# put PATH: writes standard input to a file, making its folder.
put() {
  mkdir -p "$(dirname "$1")"
  cat >"$1"
}

# run ARG...: runs gitops-lua, and sets status, out and err.
run() {
  "$GITOPS_LUA" "$@" >"$SCRATCH/out" 2>"$SCRATCH/err"
  status=$?
  out=$(<"$SCRATCH/out")
  err=$(<"$SCRATCH/err")
}

# ok NAME COMMAND...: passes if the command succeeds.
ok() {
  count=$((count + 1))
  if "${@:2}"; then
    echo "ok $count - $1"
  else
    echo "not ok $count - $1"
    printf '%s\n' "${*:2}" "status: ${status-}" "out: ${out-}" "err: ${err-}" | sed 's/^/# /' >&2
  fi
}

# is NAME GOT WANT
is() {
  ok "$1" test "$2" = "$3"
}

# holds TEXT PART...: whether the text has each part.
holds() {
  local part
  for part in "${@:2}"; do
    [[ $1 == *"$part"* ]] || return 1
  done
}

lacks() {
  ! holds "$@"
}

# prints NAME WANT: the last run succeeded quietly, with this output.
prints() {
  is "$1" "$status:$out:$err" "0:$2:"
}

failed_with() {
  [[ $status == "$1" && -z $out ]] && holds "$err" "${@:2}"
}

# fails NAME PART...: the last run exited 2 with no output, and its message has each part.
fails() {
  ok "$1" failed_with 2 "${@:2}"
}

done_testing() {
  echo "1..$count"
}
