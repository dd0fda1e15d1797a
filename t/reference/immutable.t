#!/usr/bin/env bash
# diff must call a change immutable exactly when a real API server refuses to apply it.
HERE=$(cd "$(dirname "$0")" && pwd)
if [[ ${1:-} != --server-is-up ]] && type etcd kube-apiserver kubectl openssl &>/dev/null; then
  exec "$HERE/../with-apiserver" "$HERE/immutable.t" --server-is-up
fi
# shellcheck source=t/lib.sh
source "$HERE/../lib.sh"
skip_without etcd kube-apiserver kubectl openssl

cat >side.lua <<'END'
local number = 0
for _, case in ipairs(yaml.load_all(arg[1])) do
  for _, patch in ipairs(case.patches) do
    number = number + 1
    local doc = merge.json_merge(case.resource, { metadata = { name = "case-" .. number } })
    emit(arg[2] == "new" and merge.json_merge(doc, patch) or doc)
  end
end
END
for side in old new; do
  "$GITOPS_LUA" side.lua "$HERE/immutable/cases.yaml" $side --no-validate -o $side.yaml
done

kubectl apply -f old.yaml >created.txt
is "the server takes every resource" $? 0
taken=$(kubectl apply -f new.yaml --dry-run=server 2>/dev/null)
run diff old.yaml new.yaml --no-validate --format json
flagged=$("$GITOPS_LUA" -e 'for _, change in ipairs(docs[1].changes) do
  if #tree.select(change, "fields[*].immutable") > 0 then
    io.write(table.concat(tree.select(change, "resources[*].name"), " "), " ")
  end
end' - <<<"$out")
out=

while read -r kind name; do
  if holds "$taken" "/$name "; then
    ok "$kind $name can be applied" lacks "$flagged" "$name "
  else
    ok "$kind $name is refused" holds "$flagged" "$name "
  fi
done < <("$GITOPS_LUA" -e 'for _, doc in ipairs(docs) do io.write(doc.kind, " ", doc.metadata.name, "\n") end' new.yaml)

done_testing
