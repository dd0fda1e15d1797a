#!/usr/bin/env bash
# diff --base: reading a revision from Git.
# shellcheck source=t/diff.sh
source "$(dirname "$0")/../diff.sh"
skip_without git

checkout files
config_map kept | put manifests/kept.yaml
config_map moved | put manifests/moved.yaml
config_map gone | put "old folder/gone é.yaml"
commit
run diff --base main manifests "old folder"
prints "a clean checkout" ""
git mv manifests/moved.yaml manifests/renamed.yaml
run diff --base main .
prints "a renamed file" ""
rm -r "old folder"
config_map fresh | put new/fresh.yaml
config_map kept 2 >manifests/kept.yaml
state() {
  find . -type f -printf '%p %s %T@\n' | sort
}
before=$(state)
run diff --base HEAD .
shows "removed, untracked and edited files" "gone: removed" "fresh: added" "kept: changed"
is "the checkout and its index are untouched" "$(state)$(ls -A "$TMPDIR")" "$before"
run diff --base HEAD "old folder" new/fresh.yaml
shows "paths that one side lacks" "gone: removed" "fresh: added"
run diff --base HEAD 'old*/*.yaml' "$PWD/manifests"
shows "globs and absolute paths" "gone: removed" "kept: changed"
run diff --base HEAD manifests manifest
fails "a path that both lack" "manifest:" "did you mean"
cd new || exit 1
run diff --base HEAD . ../manifests
shows "from a folder that the base lacks" "fresh: added" "(../manifests/kept.yaml:5)"
cd ..
ln -s "$PWD" ../link
run diff --base HEAD "$SCRATCH/work/link/manifests"
shows "through a link to the checkout" "kept: changed"
GIT_DIR=/nowhere GIT_INDEX_FILE=/nowhere run diff --base HEAD manifests
shows "in a hook of another repository" "kept: changed"

run diff --base nope .
fails "an unknown revision" "no revision 'nope'"
run diff --base "--output=$SCRATCH/made" .
fails "one that looks like an option" "no revision '--output="
ok "stays text" test ! -e "$SCRATCH/made"
git update-ref refs/remotes/origin/release HEAD
run diff --base release .
fails "a branch that only the remote has" "did you mean 'origin/release'"
commit
git checkout -q -b topic HEAD~
config_map topic | put manifests/topic.yaml
run diff --base main... .
is "A... is where the branch began" "${out##*$'\n'}" "1 resource added"
git clone -q --depth 1 -b main "file://$PWD" ../shallow
git worktree add -q ../linked main
cd ../linked || exit 1
run diff --base HEAD~ .
shows "a linked worktree" "kept: changed"
cd ../shallow || exit 1
run diff --base HEAD~ .
fails "a shallow clone gets the remedy" "shallow" "git fetch --unshallow" "fetch-depth: 0"
cd ..
config_map a >loose.yaml
run diff --base main loose.yaml
fails "no checkout" "in no Git checkout"

git -C files config uploadpack.allowFilter true
git clone -q --filter=blob:none -b main "file://$PWD/files" partial
cd partial || exit 1
run diff --base HEAD~ manifests
ok "a partial clone downloads nothing unasked" holds "$err" "manifests/kept.yaml" "--fetch"
run diff --base HEAD~ manifests --fetch
shows "but does with --fetch" "kept: changed"

checkout sources
chart charts/web
echo "colour: red" | put values/web.yaml
application web "$(at charts/web 'helm: { valueFiles: [/values/web.yaml] }')" | put apps/web.yaml
echo 'emit { kind = "Note", text = require "lib" .. fs.read "note.txt" .. params.tag }' | put tools/note.lua
echo 'return "lib-1"' >tools/lib.lua
echo -n " note-1 " >tools/note.txt
echo "tag: tag-1" >params.yaml
commit
sed -i s/red/blue/ values/web.yaml
sed -i s/-1/-2/ tools/lib.lua tools/note.txt params.yaml
run diff --base main apps
shows "an Application of this repository reads the base's files" '"red"' '"blue"'
run diff --base main apps --repo "$REPO=." --jobs 2
shows "also through --repo" '"red"' '"blue"'
run diff --base main tools/note.lua --values params.yaml --no-validate
shows "so does a recipe" "-   lib-1 note-1 tag-1" "+   lib-2 note-2 tag-2"
echo "tag: local" >untracked.yaml
run diff --base main tools/note.lua --values untracked.yaml --no-validate
shows "a file of a flag need not be in Git" "-   lib-1 note-1 local"
git checkout -q .
git clone -q . ../other && git -C ../other remote set-url origin "$REPO"
sed -i s/red/green/ ../other/values/web.yaml
run diff apps ../other/apps
shows "each of two checkouts is its own repository" '"red"' '"green"'
echo "charts/web/charts/" >.gitignore
chart charts/web/charts/part
sed -i 's/name: {{/name: part-{{/' charts/web/charts/part/templates/config.yaml
run diff --base main apps
prints "what Git ignores is on both sides" ""

checkout overlays
config_map shared | put base/shared.yaml
echo "resources: [shared.yaml]" >base/kustomization.yaml
echo "{ resources: [../base], configMapGenerator: [{ name: env, envs: [.env] }] }" | put prod/kustomization.yaml
echo "LEVEL=info" >prod/.env
commit
config_map shared 2 >base/shared.yaml
echo "LEVEL=debug" >prod/.env
run diff --base main prod
is "a kustomization is built from the base's files" "$(grep -cxE -- '-   ("1"|info)' <<<"$out"):$err" 2:

checkout links
config_map linked | put shared/real.yaml
config_map private | put ../outside/private.yaml
mkdir manifests
ln -s ../shared/real.yaml manifests/file.yaml
ln -s shared folder
commit
config_map linked 2 >shared/real.yaml
run diff --base main manifests
shows "a link to a file leads to the base's" '-   "1"'
run diff --base main folder/
shows "and one to a folder" '-   "1"'
ln -s ../../outside/private.yaml manifests/out.yaml
ln -s loop.yaml manifests/loop.yaml
commit
rm manifests/out.yaml manifests/loop.yaml
run diff --base main manifests
omits "a link at the base cannot leave the sandbox" ConfigMap/private
ok "which is said, as is a loop" holds "$err" "outside the sandbox" "Too many levels"
config_map real >manifests/out.yaml
run diff --base main manifests/out.yaml
shows "nor can a path that was such a link" "ConfigMap/real: added"

checkout endings
chart web
echo 'file: {{ .Files.Get "text.txt" | quote }}' | sed 's/^/  /' >>web/templates/config.yaml
printf 'one\ntwo\n' >web/text.txt
echo '*.txt eol=crlf' >.gitattributes
git config core.safecrlf false
commit
rm web/text.txt
git checkout -q .
run diff --base main web
prints "line ends that the checkout converts are no difference" ""

checkout whole
git remote set-url origin https://git.example.com/platform.git
cp -r "$PROJECT/recipes/platform/." .
chart packed
mkdir -p charts/shop/charts tools
sed -i 's/name: {{/name: packed-{{/' packed/templates/config.yaml
ln -s ../values tools/values
echo 'return fs.glob "values/*.yaml"' >tools/lib.lua
echo 'emit { kind = "Note", metadata = { name = json.dump { require "lib", fs.exists "lib.lua",
  yaml.load "values/dev.yaml", #helm.template "../packed", #kustomize.build "../logs/prod" } } }' >tools/note.lua
tar czf charts/shop/charts/packed.tgz packed
commit
cp -r . ../copy
git rm -qr .
mkdir apps logs tools
touch tools/note.lua
for path in apps logs tools/note.lua; do
  want=$(cd ../copy && "$GITOPS_LUA" diff $path ../whole/$path --format json 2>/dev/null | grep -v '"home"')
  run diff --base main $path --format json
  is "the base gives what a checkout of it does: $path" "$status:$(grep -v '"home"' <<<"$out")" "1:$want"
done

cd ../copy || exit 1
git checkout -q -b topic
sed -i s/JPY/KRW/ clusters/tokyo.yaml
commit
git sparse-checkout set --sparse-index apps values
run diff --base HEAD .
prints "what a sparse checkout leaves out is not removed" ""
sed -i s/2.4.1/2.5.0/ values/prod.yaml
run diff --base main apps
shows "and is compared as it is in the index" "KRW" "(clusters/tokyo.yaml:3)" "shop:2.5.0"

# filtered NAME: with data.yaml and gone.yaml under a filter, changes the one and removes the other.
filtered() {
  config_map data >data.yaml
  config_map gone >gone.yaml
  commit
  ok "$1: Git holds another text" lacks "$(git cat-file blob main:data.yaml | tr -d '\0')" ConfigMap
  run diff --base main .
  prints "$1: a clean checkout" ""
  config_map data 2 >data.yaml
  rm gone.yaml
  run diff --base main .
  shows "$1: the base is read as a checkout has it" '-   "1"' "gone: removed" "(data.yaml:5)"
  git rm -q gone.yaml
  run diff --base main .
  shows "$1: even where the index lacks the file" "gone: removed"
}
checkout rot13
git config filter.rot13.clean "tr a-zA-Z n-za-mN-ZA-M"
git config filter.rot13.smudge "tr a-zA-Z n-za-mN-ZA-M"
echo '*.yaml filter=rot13' >.gitattributes
filtered "any filter"
if command -v git-crypt >/dev/null; then
  checkout encrypted
  git-crypt init 2>/dev/null
  echo '*.yaml filter=git-crypt' >.gitattributes
  filtered git-crypt
else
  skip "git-crypt is not on PATH"
fi
if command -v git-lfs >/dev/null; then
  checkout large
  git remote remove origin
  { git lfs install --local && git lfs track '*.yaml'; } >/dev/null
  filtered LFS
  git clone -q "file://$PWD" ../large-clone
  cd ../large-clone || exit 1
  git lfs install --local >/dev/null
  config_map data 2 | tee data.yaml >gone.yaml
  run diff --base main data.yaml
  ok "LFS downloads nothing unasked" holds "$err" "data.yaml" "LFS with --fetch"
  run diff --base main data.yaml --fetch
  shows "but does with --fetch" '-   "1"'
else
  skip "git-lfs is not on PATH"
fi

checkout module
config_map inner | put inner.yaml
commit
checkout outer
git submodule -q add "$SCRATCH/work/module" vendor
commit
config_map inner 2 >vendor/inner.yaml
run diff --base main .
shows "a submodule is read at the base's commit" '-   "1"'

checkout broken
chart web
echo '{{ fail "broken chart" }}' >web/templates/bad.yaml
config_map plain | put plain/a.yaml
{ application web "$(at web)" && application gone "$(at plain)"; } | put apps/apps.yaml
echo "a: [" >apps/syntax.yaml
config_map Invalid_Name >apps/invalid.yaml
commit
run diff --base main apps
fails "a working tree that does not render" "apps/syntax.yaml:"
rm web/templates/bad.yaml apps/syntax.yaml
application web "$(at web)" >apps/apps.yaml
config_map valid-name >apps/invalid.yaml
run diff --base main apps
shows "a base that does not render blocks nothing" "Application/gone on dev: removed" \
  "ConfigMap/web in shop (web on dev): added" "ConfigMap/valid-name: added"
ok "and is reported" holds "$err" "broken chart" "apps/syntax.yaml:" "does not render at main"
omits "its Applications are not new" "Application/web"
omits "and its findings are not repeated" "invalid.yaml"

checkout upstream
config_map remote | put manifests/a.yaml
commit
upstream=$PWD
checkout locked
application web "source: { repoURL: '$upstream', path: manifests }" >web.yaml
run render web.yaml --fetch
commit
(cd "$upstream" && config_map remote 2 >manifests/a.yaml && commit)
run diff --base main web.yaml
prints "both sides use what is locked" ""
run diff --base main web.yaml --fetch --refresh
shows "--refresh moves the working tree alone" '-   "1"' '+   "2"'
run diff --base main web.yaml
shows "each side has its own lock file" '-   "1"' '+   "2"'

done_testing
