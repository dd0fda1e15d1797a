#!/usr/bin/env bash
# What lua-language-server makes of recipes, with the settings and definitions of `gitops-lua init`.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"
skip_without lua-language-server

# diagnose FOLDER: sets status and out.
diagnose() {
  lua-language-server --check="$1" --checklevel=Information --logpath="$SCRATCH/log" \
    --metapath="$SCRATCH/meta" >"$SCRATCH/out" 2>&1
  status=$?
  out=$(tr '\r' '\n' <"$SCRATCH/out" | sed 's/\x1b\[[0-9;]*m//g')
}

# flags NAME LINE PART: that line of wrong.lua has such a problem.
flags() {
  ok "$1" holds "$(grep "wrong.lua:$2:" <<<"$out")" "$3"
}

run init shipped
cp -r "$PROJECT/recipes" shipped/
put shipped/required.lua <<<'emit(require("yaml").parse_all "a: 1")'
diagnose shipped
ok "the starter and every shipped recipe have no problem" holds "$status:$out" "0:" "no problems found"

run init mistaken
put mistaken/wrong.lua <<'END'
yaml.load_all("manifests", { optinal = true })
helm.template("chart", { value = { replicas = 1 } })
pipeline(docs):replicas({ knd = "Deployment" }, 3)
k8s.annotations(docs, {}, { template = true })
k8s.override(docs, {}, { optional = true, key = {} })
merge.deep({}, {}, { lists = "apend" })
pipeline(docs):namespace(3)
yaml.lod "app.yaml"
emitt(docs)
END
diagnose mistaken
# shellcheck disable=SC2016
flags "a misspelt option" 1 'Cannot assign `boolean` to `"no such field"`.'
flags "one whose value is a table" 2 "no such field"
flags "a misspelt selector, in a stage" 3 "no such field"
flags "an option of a type without a name" 4 "no such field"
is "one beside an inherited option" "$(grep -c "wrong.lua:5:" <<<"$out")" 1
flags "a misspelt word" 6 "Cannot assign"
flags "a wrong argument" 7 "parameter"
flags "a misspelt function" 8 "Undefined field"
flags "a misspelt global" 9 "Undefined global"

done_testing
