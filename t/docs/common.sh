#!/usr/bin/env bash
# The files that the manual's examples take for granted.

put() {
  mkdir -p "./$(sed -n 's,/[^/]*$,,p' <<<"$1")"
  cat >"$1"
}

# mock NAME: a program that prints standard input, whatever it is asked.
mock() {
  cat >~/"$1.out"
  printf '#!%s\ncat ~/%s.out\n' "$BASH" "$1" >~/bin/"$1"
  chmod +x ~/bin/"$1"
}

recipes=$PROJECT/recipes
mkdir -p manifests charts vendor overlays
cp -r "$recipes" .
cp "$recipes/bump/web.yaml" .
cp "$recipes/bump/web.yaml" manifests/
cp "$recipes/install/upstream.yaml" install.yaml
cp "$recipes/install/upstream.yaml" vendor/install.yaml
cp -r "$recipes/install/overrides" .
cp -r "$recipes/chart-patch/web" charts/
cp "$recipes/chart-patch/overrides.yaml" "$recipes/chart-patch/web/values.yaml" .
cp -r "$recipes"/overlay/* overlays/
put prod.yaml <<<$'image: example.com/web\nreplicas: 2'
put teams.yaml <<<'[{ name: web, replicas: 2 }]'
put nginx.conf <<<'events {}'
put database.yaml <<<'{ apiVersion: v1, kind: Secret, metadata: { name: db }, stringData: { password: hunter22 } }'

put app.yaml <<'END'
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: "{{ .name }}", namespace: argocd }
spec:
  project: default
  destination: { name: prod, namespace: shop }
  source: { repoURL: https://git.example.com/shop.git, path: charts/web }
END

put appset.yaml <<'END'
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: web
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - list:
        elements: [{ cluster: prod, region: eu }]
  template:
    spec:
      project: default
      destination:
        name: "{{ .cluster }}"
        namespace: shop
      source: { repoURL: https://git.example.com/shop.git, path: charts/web }
    metadata:
      name: "web-{{ .cluster }}"
END

put secrets.yaml <<'END'
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Secret
    metadata:
      name: prod
      namespace: argocd
      labels: { argocd.argoproj.io/secret-type: cluster, env: prod, region: eu }
    data: { name: cHJvZA==, server: aHR0cHM6Ly9wcm9kLmV4YW1wbGUuY29t, config: e30= }
END
echo --cluster-secrets secrets.yaml >~/flags

git init -q
git remote add origin https://git.example.com/shop.git
