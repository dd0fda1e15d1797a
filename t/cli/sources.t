#!/usr/bin/env bash
# Git sources: the working tree, --fetch from local repositories, the cache and the lock file.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"

export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.com
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.com
REMOTE=$SCRATCH/remote

# publish VALUE: commits to the remote, and prints the commit.
publish() {
  config_map web "$1" | put "$REMOTE/web/config.yaml"
  git -C "$REMOTE" add -A
  git -C "$REMOTE" commit -qm "$1"
  git -C "$REMOTE" rev-parse HEAD
}

# ask_for REVISION [URL]
ask_for() {
  application web "source: { repoURL: '${2:-file://$REMOTE}', path: web, targetRevision: '$1' }" >app.yaml
}

git init -q -b main "$REMOTE"
ln -s /nowhere "$REMOTE/link"
first=$(publish one)
git -C "$REMOTE" tag -am release v1.2.0
second=$(publish two)
git -C "$REMOTE" tag v1.10.0
publish three >/dev/null

# The working tree

git clone -q "$REMOTE" clone
git -C clone remote set-url origin git@git.example.com:Shop/fleet
git -C clone worktree add -q ../linked
config_map web edited >clone/web/config.yaml
ask_for main "$REPO"
cp app.yaml clone/
cp app.yaml linked/
run render clone/app.yaml
gives "the working tree stands for its remote" data.a edited
run render linked/app.yaml
gives "and so does a linked one" data.a three
run render clone/app.yaml --repo "$REPO=linked"
gives "--repo comes first" data.a three
sed -i s/main/v1.2.0/ clone/app.yaml
run render clone/app.yaml
ok "a pinned revision warns" holds "$err" "clone/app.yaml:8: warning" "working tree"
run render app.yaml --repo "$REPO=absent"
fails "--repo needs a folder" "there is no folder absent"

# --fetch

ask_for main
run render app.yaml
fails "nothing is downloaded without --fetch" "app.yaml:8" "--fetch"
for pair in HEAD=three refs/heads/main=three v1.2.0=one '1.*=two' "$first=one" "${second:0:8}=two" main=three; do
  ask_for "${pair%=*}"
  GIT_DIR=$PWD/clone/.git run render app.yaml --fetch
  is "--fetch at ${pair%=*}" "$status $(got data.a)" "0 ${pair#*=}"
done
ok "the lock file has a version, and commits" holds "$(<gitops-lua.lock)" '"version": 1' "$first" "$second"
cp gitops-lua.lock locked

publish four >/dev/null
PATH=/nonexistent run render app.yaml
gives "a later run needs no git" data.a three
rm -r "$GITOPS_LUA_CACHE"
run render app.yaml --fetch
is "--fetch keeps to the lock" "$status $(got data.a)" "0 three"
ok "and leaves it as it is" cmp locked gitops-lua.lock

sed -i s/three/forged/ "$GITOPS_LUA_CACHE"/git/*/web/config.yaml
run render app.yaml
fails "a changed cache is refused" "gitops-lua.lock:" "does not have this digest" "--fetch"
run render app.yaml --fetch
is "--fetch mends it" "$status $(got data.a)" "0 three"
run render app.yaml --fetch --refresh
is "--refresh moves on" "$status $(got data.a)" "0 four"
run -e "fs.exists '$GITOPS_LUA_CACHE/git'"
fails "a recipe cannot look through the cache" "outside the sandbox"

put gitops-lua.lock <<<'{"version": 2}'
run render app.yaml
fails "a newer lock file" "gitops-lua.lock:1" "newer gitops-lua"
sed 's|"resolved": "|&../|' locked >gitops-lua.lock
run render app.yaml
fails "a damaged one" "gitops-lua.lock:" "damaged"
rm gitops-lua.lock

ask_for nowhere
run render app.yaml --fetch
fails "an unknown revision" "app.yaml:8: cannot download" "no such branch"
ask_for main "file://$SCRATCH/absent"
run render app.yaml --fetch
fails "an unknown repository, in git's words" "app.yaml:8: cannot download" "fatal:"
for address in '--upload-pack=touch ran' 'ext::touch ran'; do
  ask_for main "$address"
  run render app.yaml --fetch
  fails "$address is no address" "--fetch takes https"
done
ask_for main
PATH=/nonexistent run render app.yaml --fetch
fails "without git" "cannot start git"
ok "a failed run writes no lock file" test ! -e gitops-lua.lock

for name in a b c; do
  application $name "sources: [{ repoURL: 'file://$REMOTE', ref: v }, { repoURL: '$REPO', path: web, helm: { valueFiles: [\$v/web/config.yaml] } }]"
done >many.yaml
chart web
render many.yaml --fetch --jobs 3
is "workers leave a download to their parent" "$status $err" "0 fetching file://$REMOTE at HEAD"
render many.yaml --jobs 3
gives "which locks it" metadata.name "a b c"

# Submodules. This ssh runs the command here, so its addresses name local repositories.
put "$SCRATCH/local-ssh" <<'END'
#!/usr/bin/env bash
exec sh -c "${*: -1}"
END
chmod +x "$SCRATCH/local-ssh"
export GIT_SSH=$SCRATCH/local-ssh GIT_SSH_VARIANT=simple

# holder NAME ADDRESS: makes a repository with a submodule in web/.
holder() {
  git init -q -b main "$SCRATCH/$1"
  git -C "$SCRATCH/$1" -c protocol.file.allow=always submodule -q add "$2" web
  git -C "$SCRATCH/$1" commit -qm submodule
}

# ask_below ADDRESS PATH
ask_below() {
  application web "source: { repoURL: '$1', path: $2 }" >nested.yaml
}

holder middle ../remote
holder outer ../middle
publish five >/dev/null
ask_below "ssh://git.example.com$SCRATCH/outer" web/web/web
run render nested.yaml --fetch
is "submodules are downloaded, at any depth" "$status $(got data.a)" "0 four"
PATH=/nonexistent run render nested.yaml
gives "and are in the cache" data.a four
sed -i s/four/forged/ "$GITOPS_LUA_CACHE"/git/*/web/web/web/config.yaml
run render nested.yaml
fails "and in the digest" "does not have this digest"
ask_below "file://$SCRATCH/middle" web/web
run render nested.yaml --fetch
fails "a submodule cannot be a local repository" "nested.yaml:8: cannot download" "'file' not allowed"

# A git that stalls halfway through a checkout.
rm -r "$GITOPS_LUA_CACHE" gitops-lua.lock
put "$SCRATCH/bin/git" <<END
#!/bin/sh
$(command -v git) "\$@" || exit
case "\$*" in *checkout*) sleep 600 & echo \$! >"$SCRATCH/stalled"; wait ;; esac
END
chmod +x "$SCRATCH/bin/git"
PATH=$SCRATCH/bin:$PATH "$GITOPS_LUA" render app.yaml --fetch 2>/dev/null &
wait_until test -s "$SCRATCH/stalled"
kill $!
wait $!
ok "an interrupted fetch ends git's children" wait_until has_ended "$(<"$SCRATCH/stalled")"
ok "and adds nothing to the cache" test ! -e "$GITOPS_LUA_CACHE/git"
run render app.yaml --fetch
is "the next one works, and clears up" "$(got data.a) $(ls -A "$GITOPS_LUA_CACHE/partial")" "five "

done_testing
