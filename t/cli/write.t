#!/usr/bin/env bash
# -w, -o and --dry-run.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

put edit/a.yaml <<<$'# licence\n---\nname: a1\n---\nname: a2'
put edit/b.json <<<$'{\n    "name": "b"\n}'
put edit/c.yaml <<<'name:   c'
chmod 640 edit/b.json
untouched=$(stat -c %i edit/c.yaml)

run -w --dry-run -e 'docs[3].list = { 1 }' edit
ok "--dry-run names what would change" failed_with 1 "edit/b.json: would be written"
run -w --dry-run -e 'docs[3].name = "b"' edit
prints "and passes if nothing would" ""

run -w -e 'docs[3].list = { 1 } table.remove(docs, 1)' edit
is "a removed document leaves the header" "$(<edit/a.yaml)" $'# licence\n---\nname: a2'
is "JSON stays JSON" "$(<edit/b.json)" $'{\n    "name": "b",\n    "list": [\n        1\n    ]\n}'
is "the mode stays" "$(stat -c %a edit/b.json)" 640
is "an unchanged file is not touched" "$(stat -c %i edit/c.yaml)" "$untouched"

put theirs.yaml <<<'a: 1'
if chmod 666 theirs.yaml && chown 1234:1234 theirs.yaml 2>/dev/null && unshare --map-root-user true 2>/dev/null; then
  unshare --map-root-user "$GITOPS_LUA" -w -e 'docs[1].a = 2' theirs.yaml
  is "a container edits a file whose owner it does not know" "$? $(<theirs.yaml)" "0 a: 2"
else
  skip "a file of an unknown owner takes root and user namespaces"
fi

put move.lua <<<'docs[3] = { name = "new" } docs[4] = { name = "last" } docs[1] = merge.deep(docs[1], { k = 1 })'
run -w move.lua edit
is "a merge returns to its file" "$(<edit/a.yaml)" $'# licence\n---\nname: a2\nk: 1'
is "new documents replace and follow" "$(<edit/c.yaml)" $'name: new\n---\nname: last'
run -w -e 'docs[1] = nil' edit
fails "a hole in docs" "table.remove"

printf '  {"a": 1} {"b": 2}\n\n' >spaced.json
run -w --dry-run -e '' spaced.json
prints "blanks around JSON values are no change" ""

put layers/base.yaml <<<'a: 1'
put layers/prod.yaml <<<'b: 2'
run -w -e 'docs[2] = merge.deep(docs[1], docs[2])' layers
is "a merge onto another document stays in its own file" "$(<layers/base.yaml)|$(<layers/prod.yaml)" $'a: 1|a: 1\nb: 2'
run -e 'docs[1].a = 2' -o layers/base.yaml layers/base.yaml
fails "-o with nothing emitted empties no file" "nothing was emitted"
put list.yaml <<<$'# clusters\n- a: 1\n- a: 2'
run --allow-write . -e 'yaml.save("saved.yaml", yaml.load "list.yaml")'
ok "a document that is a list is saved as one" cmp list.yaml saved.yaml

ln -s edit/a.yaml link.yaml
run -w -e 'docs[1].k = 2' link.yaml
ok "a link is followed" test -L link.yaml -a "$(tail -n 1 edit/a.yaml)" = "k: 2"
printf 'a: é\r\n' | iconv -f UTF-8 -t UTF-16 >wide.yaml
run -w -e 'docs[1].b = 1' wide.yaml
is "UTF-16 stays UTF-16" "$(iconv -f UTF-16 -t UTF-8 wide.yaml)" $'a: é\r\nb: 1\r'
for order in BE LE; do
  printf '\xef\xbb\xbfa: é😀\n' | iconv -f UTF-8 -t UTF-16$order >wide.yaml
  run -w -e 'docs[1].b = utf8.codepoint(docs[1].a, 3)' wide.yaml
  is "and UTF-16$order its surrogate pairs" "$(iconv -f UTF-16 -t UTF-8 wide.yaml)" $'a: é😀\nb: 128512'
done
for units in '\x3d\xd8' '\x3d\xd8a\0' '\0\xde\0\xde' 'a'; do
  printf '\xff\xfe%b' "$units" >wide.yaml
  run -e docs wide.yaml
  fails "$units is no UTF-16" "wide.yaml:1: this file is not valid UTF-16LE"
done

put big/1.yaml <<<'k: 1'
put big/2.yaml <<<'k: 2'
(
  ulimit -f 1
  export GCOV_PREFIX=$PWD # The limit would also cut short the counts of a build for coverage.
  trap '' XFSZ
  run -w -e 'docs[1].k = 0 docs[2].k = ("x"):rep(5000)' big
)
is "a write that fails changes no file, and leaves none" "$(cat big/* && find big -type f | wc -l)" $'k: 1\nk: 2\n2'

run -e '{ a = 1 }' -o new/out.json
is "-o FILE" "$out$(<new/out.json)" $'{\n  "a": 1\n}'
mkfifo pipe
run -e '{ a = 1 }' -o pipe
fails "-o replaces only regular files" "not a regular file"

put fleet.lua <<'END'
for _, name in ipairs(arg) do
  emit { apiVersion = "example.com/v1", kind = "Thing", metadata = { name = name, namespace = "shop" } }
end
END
listing() {
  find out -type f -printf '%P\n' | LC_ALL=C sort | xargs
}
put out/mine.yaml <<<'a: 1'
run fleet.lua a b c -o out/
is "-o DIR/" "$(listing)" ".gitops-lua-index mine.yaml shop_thing_a.yaml shop_thing_b.yaml shop_thing_c.yaml"
run fleet.lua a b c -o out/ --dry-run --skip-rule no-schema
prints "a second run changes nothing" ""
echo "# edited" >>out/shop_thing_c.yaml
run fleet.lua a -o out/
is "stale files go, unless they were edited" "$(listing)" ".gitops-lua-index mine.yaml shop_thing_a.yaml shop_thing_c.yaml"
run fleet.lua a c -o out/
fails "a file that is not ours is not overwritten" "shop_thing_c.yaml is in the way"

rm -r out
run -e '{ kind = "X", metadata = { name = "../../a b" } }' -o out/
is "a name stays text" "$(listing)" ".gitops-lua-index x_%2E.%2F..%2Fa%20b.yaml"
put out/.gitops-lua-index <<<'{"version": 2}'
run fleet.lua a -o out/
fails "an index from a later release" "newer gitops-lua"
put out/.gitops-lua-index <<<'{"version": 1, "files": {"../fleet.lua": ""}}'
run fleet.lua a -o out/
fails "an index that points outside" "../fleet.lua"

put guarded/scalar.yaml <<<'text'
run -w -e 'docs[1] = nil' guarded/scalar.yaml
fails "-w refuses a document that is a scalar" "scalar.yaml:1" "only maps and lists"
run -w -e 'docs[1] = nil'
fails "-w needs paths" "-w needs the files"
run -w -e 'docs[1] = nil' - <<<'a: 1'
fails "-w refuses standard input" "cannot write to standard input"
put guarded/out/.gitops-lua-index <<<'[]'
run -e 'emit { a = 1 }' -o guarded/out/
fails "a damaged index stops -o" "this is no output index" "empty its folder"
put guarded/out/.gitops-lua-index <<<'{"version": 1}'
run -e 'emit { a = 1 }' -o guarded/out/
fails "and so does one without files" "lists no files"
run --allow-write guarded -e 'fs.write("guarded/new", "a") fs.write("guarded/new/b", "b")'
fails "one name cannot become a file and a folder" "guarded/new: it is a folder"
ok "and neither is made" test ! -e guarded/new

done_testing
