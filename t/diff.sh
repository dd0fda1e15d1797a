#!/usr/bin/env bash
# What the tests of `diff` share.
# shellcheck source=t/render.sh
source "$(dirname "${BASH_SOURCE[0]}")/render.sh"

export GIT_ALLOW_PROTOCOL=file
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.com
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.com

# checkout NAME: makes an empty clone of $REPO, and enters it.
checkout() {
  mkdir "$SCRATCH/work/$1"
  cd "$SCRATCH/work/$1" || exit 1
  git init -q -b main
  git remote add origin "$REPO"
}

commit() {
  git add -A
  git commit -q --allow-empty -m Change
}

differs_with() {
  [[ $status == 1 ]] && holds "$out" "$@"
}

# shows NAME PART...: the last run found differences, and its output has each part.
shows() {
  ok "$1" differs_with "${@:2}"
}

# omits NAME PART: the last run found differences, and said this nowhere.
omits() {
  ok "$1" test "$status" = 1 -a "${out/"$2"/}${err/"$2"/}" = "$out$err"
}

# reports NAME EXPRESSION WANT: the value of an expression over `r`, the last run's JSON.
reports() {
  is "$1" "$("$GITOPS_LUA" -e "local r = docs[1] io.write(tostring($2))" - <"$SCRATCH/out")" "$3"
}
