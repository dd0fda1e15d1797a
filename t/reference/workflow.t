#!/usr/bin/env bash
# The scripts of the example workflow, with the real gh and a stand-in for GitHub on a local socket.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"
skip_without git curl gh

WORKFLOW=$PROJECT/recipes/ci/github-workflow.yaml
export RUNNER_TEMP=$SCRATCH/runner GITHUB_PATH=$SCRATCH/path GITHUB_STEP_SUMMARY=$SCRATCH/summary
export GITHUB_REPOSITORY=shop/fleet APPS=apps/
mkdir "$RUNNER_TEMP"

# step JOB NAME: runs its script as a runner does.
step() {
  "$GITOPS_LUA" -e "tree.get(docs[1], 'jobs.$1.steps[name=$2].run')" "$WORKFLOW" >"$SCRATCH/step"
  GITOPS_LUA=bash run --noprofile --norc -eo pipefail "$SCRATCH/step"
}

commit() {
  git add --all
  git -c user.name=test -c user.email=test@example.com commit -q --allow-empty -m change
}

mkdir -p "$SCRATCH/package/bin"
ln -s "$GITOPS_LUA" "$SCRATCH/package/bin/gitops-lua"
tar -czf "$SCRATCH/package.tar.gz" -C "$SCRATCH" package
export GITOPS_LUA_URL=file://$SCRATCH/package.tar.gz
GITOPS_LUA_SHA256=$(sha256sum </dev/null | cut -c-64) step diff "Install gitops-lua"
ok "a tarball with another digest is refused" test "$status" = 1 -a ! -e "$RUNNER_TEMP/bin"
GITOPS_LUA_SHA256=$(sha256sum <"$SCRATCH/package.tar.gz" | cut -c-64) step diff "Install gitops-lua"
prints "the right one is installed" ""
PATH=$(<"$GITHUB_PATH"):$PATH

cp -r "$PROJECT/recipes/platform" "$SCRATCH/origin"
cd "$SCRATCH/origin" || exit 1
git init -q && commit
# shellcheck disable=SC2016
echo '  note: $(id)' >>charts/shop/templates/settings.yaml
commit
git clone -q --depth 2 "file://$PWD" "$SCRATCH/work"
cd "$SCRATCH/work" || exit 1
git remote set-url origin https://git.example.com/platform.git

for shard in 1 2 3 4; do
  SHARD=$shard/4 step render Render
  is "shard $shard renders" "$status" 0
done
run render apps/ -o "$SCRATCH/whole/"
ok "together they are the fleet" diff -r "$SCRATCH/whole" "$RUNNER_TEMP/rendered"

step diff Compare
ok "a difference is no failure, and is in the summary" \
  holds "$status:$(<"$GITHUB_STEP_SUMMARY")" "0:" "\$(id)"

export GH_CONFIG_DIR=$SCRATCH/gh XDG_STATE_HOME=$SCRATCH/gh GH_HOST=github.localhost GH_TOKEN=none
export GH_NO_UPDATE_NOTIFIER=1 DO_NOT_TRACK=1 NUMBER=7
MARK=$("$GITOPS_LUA" -e 'docs[1].jobs.comment.steps[2].env.MARK' "$WORKFLOW")
export MARK
put "$GH_CONFIG_DIR/config.yml" <<<"{ version: '1', http_unix_socket: $SCRATCH/socket }"
put "$SCRATCH/comments.json" <<END
[{"id": 1, "user": {"login": "author"}, "body": "$MARK"},
 {"id": 2, "user": {"login": "github-actions[bot]"}, "body": "of another workflow"}]
END
"$PROJECT/t/reference/serve-comments" "$SCRATCH/socket" "$SCRATCH/comments.json" &
server=$!
wait_until test -S "$SCRATCH/socket"

comments() {
  "$GITOPS_LUA" -e 'table.concat(tree.select(docs[1], "[*].body"), "|")' "$SCRATCH/comments.json"
}

for round in added replaced; do
  (cd "$RUNNER_TEMP" && step comment Comment)
  is "its own comment is $round, and no other" "$(comments)" \
    "$MARK|of another workflow|$MARK"$'\n'"$(<"$RUNNER_TEMP/diff.md")"
  commit
  step diff Compare
done
kill "$server"
is "no difference is no failure either" "$status" 0

echo '{' >apps/shop.yaml
step diff Compare
ok "a side that does not render fails the job" test "$status" != 0

done_testing
