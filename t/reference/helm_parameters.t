#!/usr/bin/env bash
# Helm reads what argo.parameters writes as the values that it was given.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"
skip_without helm

printf 'apiVersion: v2\nname: echo\nversion: 1.0.0\n' | put chart/Chart.yaml
echo 'values: {{ toJson .Values }}' | put chart/templates/values.yaml
put values.yaml <<'END'
"a.b": { "c,d": x, "e=f": y, "g[0]": z, 'h\i': w }
strings: ["0", "007", "-5", "+5", "1.10", "1e3", "True", "NULL", "", "9223372036854775808", " 1"]
text: ["a,b", 'a\,b', 'ends\', "{a,b}", "{", "k=v", "$HOME $$", "two\nlines", "é"]
typed: [0, -5, true, null]
nested: [[a, b], [{ c: [d] }]]
END

# Argo CD reads $$ as $. It would also escape each bare comma, of which there must be none.
# shellcheck disable=SC2016 # The dollar is Lua's.
mapfile -d '' flags < <("$GITOPS_LUA" -e '
  for _, parameter in ipairs(argo.parameters(docs[1])) do
    assert(not ("," .. parameter.value):find "[^\\],")
    io.write(parameter.forceString and "--set-string=" or "--set=", parameter.name, "=")
    io.write(parameter.value:gsub("%$(.?)", "%1"), "\0")
  end' values.yaml)
helm template chart "${flags[@]}" >rendered.yaml
run -e 'tree.diff(docs[1], docs[2].values)' values.yaml rendered.yaml
prints "every value arrives as it was" "[]"

done_testing
