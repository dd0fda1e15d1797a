#!/usr/bin/env bash
# The lines that messages give for YAML inside a string which a template has written.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"

for name in web apps; do
  put $name/Chart.yaml <<<"{ apiVersion: v2, name: $name, version: 1.0.0 }"
done
put web/templates/service.yaml <<'END'
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  type: {{ .Values.type }}
  ports: [{ port: {{ .Values.port }} }]
END

# spec INDENT: prints the eight lines of an Application's spec that lead to its values, and then those.
spec() {
  sed "s/^/$1/" <<END
spec:
  project: default
  destination: { name: dev, namespace: shop }
  source:
    repoURL: $REPO
    path: web
    helm:
      values: |
$(sed 's/^/        /')
END
}

# points NAME REPEATED FIRST TYPE PORT: the places of a key that repeats, and of two wrong values.
points() {
  ok "$1" failed_with 1 "$2: warning: the key 'port' repeats the one at $3;" \
    $'"Wrong" [value]\n  the value is from '"$4"$'\n' $'70000 [ports]\n  the value is from '"$5"
}

printf 'more: { a: 1, b: 2, c: 3, d: 4, port: 80 }\nport: 70000\n' >apps/values.yaml
put apps/templates/web.yaml <<END
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web, namespace: argocd }
$(spec '' <<<$'{{- toYaml .Values.more | nindent 8 }}\ntype: Wrong\nport: {{ .Values.port }}')
END
render apps
points "in a chart of Applications" apps/templates/web.yaml:{14,12,13} apps/values.yaml:2

# application_set IS_GO MORE VALUES: the values start on line 21.
application_set() {
  put set.yaml <<END
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: set, namespace: argocd }
spec:
  goTemplate: $1
  generators:
  - list:
      elements:
      - port: "70000"
        more: $2
  template:
    metadata: { name: web }
$(spec '    ' <<<"$3")
END
}

application_set true '[a, b, c, d, e, f]' $'{{- range .more }}\n{{ . }}: 1\n{{- end }}\ntype: Wrong\nport: 80\nport: {{ .port }}'
render set.yaml
points "after a range in an ApplicationSet" set.yaml:{26,25,24,9}
run explain --repo "$REPO=." set.yaml Service/web spec.type
ok "also where a history is kept" holds "$err" "set.yaml:26: warning: the key 'port' repeats the one at set.yaml:25;"

application_set false '"a: 1\nb: 2\nc: 3"' $'{{more}}\ntype: Wrong\nport: 80\nport: {{port}}'
render set.yaml
points "after a parameter of several lines" set.yaml:{24,23,22,9}

done_testing
