#!/usr/bin/env bash
# Secrets stay out of all that a run says.
# shellcheck source=t/lib.sh
source "$(dirname "$0")/../lib.sh"

export PASSWORD="made-up\$ \"pass\", it's"$'\t'"<secret>"

with_password() {
  run --allow-env PASSWORD -e "local password = secret.env 'PASSWORD'; $1" "${@:2}"
}

hides() {
  ok "$1" holds "$out$err" "<redacted>"
  ok "$1, wholly" test -z "$(grep -E 'made-up|pass[\\"]|secret>|bWFkZS11c|ZGUtdXA|YWRlLXVw' <<<"$out$err")"
}

with_password 'print("a " .. password .. " b")'
is "print redacts a secret inside other text" "$err" "a <redacted> b"
with_password 'error("bad: " .. password)'
hides "an error"
with_password 'print({ a = password, b = password .. "\n." }, json.dump(password), ("%q"):format(password))'
hides "quoted forms"
with_password 'print(text.b64enc(password), text.b64enc("u:" .. password), text.b64enc("u" .. password))'
hides "base64, also of a longer text"
with_password 'print(argo.parameters { a = password }, text.toJson(password))'
hides "a Helm parameter, and Go's JSON"
for values in '{ [password] = 1.5 }' '{ a = "db:" .. password }' '{ a = password }, { variables = true }'; do
  PASSWORD="{made-up.a,b=[\$c" with_password "print(argo.parameters($values))"
  hides "argo.parameters($values)"
done
with_password 'print("db://app:" .. text.urlquery(password) .. "@db")'
hides "a part of a URL"

with_password 'emit(k8s.secret { name = "db", literals = { url = "db://" .. password } })'
is "a Secret is emitted whole, and quietly" "$status:$err:$(sed -n 's/^  url: //p' <<<"$out" | base64 -d)" \
  "0::db://$PASSWORD"
with_password 'emit(k8s.config_map { name = "db", literals = { url = password } })'
ok "anywhere else it warns" holds "$status:$err" "0:" "ConfigMap/db holds a secret in data.url"
echo 'kind: Thing' >thing.yaml
with_password 'docs[1].token = password' -w thing.yaml
ok "and so does writing it to a file" holds "$status:$err" "0:" "holds a secret in token"

run -e 'secret.env "PASSWORD"'
fails "a variable must be allowed" "--allow-env PASSWORD"
run --allow-env ABSENT -e 'secret.env "ABSENT"'
fails "and set" "ABSENT is not set"

printf '\xEF\xBB\xBFmade-up\r\n' >line.txt
run -e 'io.write("[", secret.file "line.txt", "]")'
prints "a one-line file loses what its editor added" "[made-up]"
printf 'made-up one\nmade-up two\n' >key.pem
run -e 'local key = secret.file "key.pem"; assert(#key == 24); print { a = { b = key } }'
hides "a file of many lines, indented"

put secret.yaml <<'END'
kind: Secret
metadata:
  name: dev
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"data":{"token":"bWFkZS11cA=="}}'
data:
  token: bWFkZS11cA== # was made-up-too
stringData:
  name: dev
END
run -e 'print(docs)' secret.yaml
hides "a Secret's data, by position"
ok "while its name still prints" holds "$err" "name: dev" "token: <redacted>"
run -e 'local token = secret.key(docs[1], "token"); assert(token == "made-up"); print(token)' secret.yaml
hides "a key of a Secret"
run -e 'secret.key(docs[1], "tokne")' secret.yaml
fails "a missing key is an error" "secret.yaml:1:" "did you mean 'token'"

put leak_test.lua <<'END'
local doc = yaml.load "secret.yaml"
test("a value", function() test.equal(doc, merge.deep(doc, { data = { token = "made-up" } })) end)
test("a whole Secret", function() test.equal({ doc }, tree.list()) end)
test("a string", function() test.equal(secret.env "PASSWORD", "other") end)
END
run --allow-env PASSWORD test leak_test.lua
hides "failures of tests"
ok "which still say what differs" holds "$status:$out" "1:" "data.token" "# - other"

put applied.yaml <<'END'
apiVersion: v1
kind: Secret
metadata:
  name: applied
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"data":{"a":"aHVudGVyMjI="},"kind":"Secret"}'
data: { a: aHVudGVyMjI= }
END
for value in 'docs[1].metadata' '{ taken = docs[1].data }' '{ { docs[1].data } }'; do
  run -e "print($value)" applied.yaml
  ok "print($value) marks the data" holds "$status:$err" "0:" "<redacted>"
  ok "and does not show it" lacks "$err" aHVudGVyMjI
done

done_testing
