#!/usr/bin/env bash
# The reference, `help` and the definitions cover all that a recipe can reach; and `gitops-lua init`.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

BUILD=$(dirname "$GITOPS_LUA")

ok "docs/api.md is current; ./build.sh docs rewrites it" diff "$PROJECT/docs/api.md" "$BUILD/api.md"

# The names come from the running program, so that what the extraction misses is noticed.
modules=$(sed -n '/^local MODULES/,/^}/s/^  \([a-z0-9_]*\) = true,/\1/p' "$PROJECT/stdlib/recipe/globals.lua")
stages=$(sed -n '/^local BUILT_IN/,/^}/p' "$PROJECT/stdlib/pipeline.lua" | grep -o '"[a-z_]*"' | tr -d '"')
put names_test.lua <<END
test("names", function()
  for name in ([[$modules test]]):gmatch "%S+" do
    print(name)
    for member, value in pairs(_G[name]) do
      if type(value) == "function" then print(name .. "." .. member) end
    end
  end
  for stage in ([[$stages docs emit]]):gmatch "%S+" do print("Pipeline:" .. stage) end
  print "emit\nfinding\nparams.declare"
end)
END
run test names_test.lua
names=$err
ok "the running program lists its API" holds "$names" yaml.load_all argo.render test.equal Pipeline:namespace

undescribed=$(
  for name in $names $(grep -o '^### text\..*' "$BUILD/api.md" | cut -c5-); do
    # A heading, perhaps a signature, and then a sentence.
    awk -v name="$name" '/^#/ { is_own = $2 == name } is_own && /^[A-Z`].*[.:a-z]$/ { found = 1 } END { exit !found }' \
      "$BUILD/api.md" || echo "$name"
  done
)
is "each public function has a description" "$undescribed" ""

undefined=$(for name in $names; do grep -qrE "^(function $name\(|$name = )" "$BUILD/definitions" || echo "$name"; done)
is "and a definition" "$undefined" ""

run init
prints "init writes into the working folder" \
  $'wrote recipe.lua\nwrote recipe_test.lua\nwrote .luarc.json\nwrote .gitops-lua/definitions/'
ok "the definitions are those that the build makes" diff -r .gitops-lua/definitions "$BUILD/definitions"
run recipe.lua --set replicas=3
ok "the starter runs" holds "$status:$err:$out" "0::" "replicas: 3" "kind: ConfigMap"
run test recipe_test.lua
ok "and passes its test" holds "$status:$out" "0:1..2"

echo "-- mine" | tee recipe.lua >.gitops-lua/definitions/json.lua
echo "{}" >.luarc.json
echo "-- outdated" >>.gitops-lua/definitions/yaml.lua
run init --dry-run
ok "--dry-run notices outdated definitions" failed_with 1 "definitions/yaml.lua: would be written"
run init
is "the user's files are kept" "$(cat recipe.lua .gitops-lua/definitions/json.lua .luarc.json)" $'-- mine\n-- mine\n{}'
ok "with advice" holds "$out" 'kept .luarc.json; add ".gitops-lua/definitions" to its workspace.library'
ok "while generated ones are updated" cmp -s {.gitops-lua,"$BUILD"}/definitions/yaml.lua
rm recipe.lua recipe_test.lua
run init
ok "a starter that was removed stays so" test ! -e recipe.lua

mkdir linked
ln -s elsewhere.lua linked/recipe.lua
run init linked
is "a link that leads nowhere is not written through" "$status:$(ls linked)" "0:recipe.lua"
run init "new/my shop"
ok "missing folders are made" test -f "new/my shop/recipe.lua"
run init .luarc.json
fails "a file is no folder" ".luarc.json is a file"

done_testing
