#!/usr/bin/env bash
# The Git files generator picks the files that `git ls-files` does, which is what Argo CD runs.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"
skip_without git

for file in top.json a/x.json a/b/x.json a/b/c/y.yaml a-b/x.json .hidden/x.json 'a/[b]/x.json'; do
  echo '{}' | put "repo/$file"
done
git -C repo init -q && git -C repo add .
put "$SCRATCH/recipe.lua" <<'END'
local git = { repoURL = "https://example.com/r.git", files = { { path = arg[1] } } }
local template = { metadata = { name = "{{path}}/{{path.filename}}" } }
for _, app in ipairs(argo.expand { spec = { generators = { { git = git } }, template = template } }) do
  io.write(app.metadata.name:gsub("^%./", ""), "\n")
end
END

for pattern in . a a/ a/x.json a/x.json/ ./a//b a/b/../x.json '*' '*.json' '*/x.json' 'a*' 'a/*/' 'a/*' \
  '**/x.json' 'a/**/x.json' 'a/**' 'a/?/x.json' 'a/[b]/x.json' 'a/[b]' 'a/[!c]/*' 'a/\[b\]/*' \
  '*.{json,yaml}' 'absent/*' a/b/c/y; do
  run --repo https://example.com/r.git=repo "$SCRATCH/recipe.lua" "$pattern"
  is "$pattern" "$status:$out" "0:$(git -C repo ls-files -- "$pattern")"
done

done_testing
