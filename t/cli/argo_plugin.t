#!/usr/bin/env bash
# The config management plugin: the manifest's own commands, in the environment of Argo CD's sidecar.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"

PATH=$(dirname "$GITOPS_LUA"):$PATH
WORK=$PWD

# sidecar FIELD FOLDER [NAME=VALUE...]: runs a command of the manifest in a folder, as `run` does.
sidecar() {
  local words
  mapfile -t words < <("$GITOPS_LUA" -e "local step = docs[1].spec.$1
    for _, word in ipairs(merge.deep(step.command, step.args or tree.list(), { lists = 'append' })) do
      io.write(word, '\n')
    end" "$PROJECT/recipes/argo-plugin/plugin.yaml")
  cd "$2" || exit 1
  GITOPS_LUA="env" run -i PATH="$PATH" ARGOCD_APP_NAME=web ARGOCD_APP_NAMESPACE=shop \
    ARGOCD_APP_SOURCE_PATH="$2" ARGOCD_APP_SOURCE_REPO_URL="$REPO" "${@:3}" "${words[@]}"
  cd "$WORK" || exit 1
}

# Discovery

put apps/a/gitops.lua </dev/null
put apps/b/recipe.lua </dev/null
put apps/c/deeper/gitops.lua </dev/null
sidecar discover.find apps/a
prints "gitops.lua is claimed" gitops.lua
sidecar discover.find apps/b
prints "recipe.lua alone is not" ""
sidecar discover.find apps/b ARGOCD_APP_PARAMETERS=null
prints "but it is under an empty plugin block" recipe.lua
sidecar discover.find apps/c ARGOCD_APP_PARAMETERS=null
prints "a recipe further down is not" ""
sidecar generate apps/c
fails "generating without a recipe" "has no gitops.lua"

# Parameters

put apps/web/gitops.lua <<'END'
params.declare {
  replicas = { default = 1, help = "pods" },
  debug = { default = false },
  tag = { type = "string", required = true },
  ports = { default = { 80 } },
  limits = { default = { pods = 2, tier = "1", deep = { on = true } } },
  hosts = { type = "list" },
  REGION = { default = "eu" },
}
emit {
  apiVersion = "v1", kind = "ConfigMap",
  metadata = { name = os.getenv "ARGOCD_APP_NAME", namespace = os.getenv "ARGOCD_APP_NAMESPACE" },
  data = {
    params = json.dump(params),
    env = ("%s %s %s"):format(os.getenv "ARGOCD_ENV_REGION", os.getenv "ARGOCD_ENV_NONE", os.getenv "KUBE_VERSION"),
  },
}
END
parameters='[{"name":"replicas","string":"3"},{"name":"debug","string":"true"},{"name":"tag","string":"1.10"},
  {"name":"ports","array":["81","82"]},{"name":"hosts","array":["1"]},
  {"name":"limits","map":{"pods":"4","tier":"2","a.b":"5","deep":"{\"on\":false}"}}]'
sidecar generate apps/web ARGOCD_APP_PARAMETERS="$parameters" ARGOCD_ENV_REGION=us-1.31.2 KUBE_VERSION=1.31.2
gives "strings, arrays, maps and variables take their declared types" data.params \
  '{"REGION":"us-1.31.2","replicas":3,"debug":true,"tag":"1.10","ports":[81,82],"hosts":["1"],"limits":{"a.b":"5","deep":{"on":false},"pods":4,"tier":"2"}}'
gives "os.getenv gives the build environment" data.env "us-1.31.2 nil 1.31.2"
generated=$out

application web "$(at apps/web "plugin: { env: [{ name: REGION, value: us-\$KUBE_VERSION }], parameters: ${parameters//$'\n'/} }")" >app.yaml
render app.yaml --kube-version v1.31.2-gke.1
prints "render shows what the plugin gives" "# Application: dev/web"$'\n'"$generated"

application web "$(at apps/web "plugin: { parameters: [{ name: tag, string: a }, { name: replicas, string: many }] }")" >app.yaml
render app.yaml
fails "render names the line of a bad parameter" "app.yaml:8: the parameter 'replicas' (pods) must be an integer, not 'many'"
sidecar generate apps/web ARGOCD_APP_PARAMETERS='[{"name":"replica","string":"3"}]'
fails "a misspelt parameter" "ARGOCD_APP_PARAMETERS:1:" "did you mean 'replicas'"
sidecar generate apps/web ARGOCD_APP_PARAMETERS='[{"name":'
fails "parameters that are no JSON" "ARGOCD_APP_PARAMETERS:1:"
sidecar generate apps/web
fails "a missing parameter" "'tag' is required; add it to the parameters"

sidecar parameters.dynamic apps/web
is "the declarations are announced, though one is lacking" "$status:$out" '0:[{"name":"REGION","collectionType":"string","string":"eu"},{"name":"debug","collectionType":"string","itemType":"boolean","string":"false"},{"name":"hosts","collectionType":"array"},{"name":"limits","collectionType":"map","map":{"deep":"{\"on\":true}","pods":"2","tier":"1"}},{"name":"ports","array":["80"],"collectionType":"array"},{"name":"replicas","collectionType":"string","itemType":"number","string":"1","tooltip":"pods"},{"name":"tag","collectionType":"string","required":true}]'
put apps/early/gitops.lua <<<'params.declare { tag = { default = "v" .. os.getenv "ARGOCD_APP_REVISION" } }'
sidecar parameters.dynamic apps/early
prints "the variables that Argo CD leaves out here are empty" '[{"name":"tag","collectionType":"string","string":"v"}]'
sidecar parameters.dynamic apps/a
prints "a recipe that declares nothing" "[]"
put apps/greedy/gitops.lua <<<'return ("x"):rep(2 ^ 26)'
cd apps/greedy || exit 1
run argo-plugin parameters --max-memory 16M
fails "a lack of memory announces nothing" "--max-memory"
cd ../.. || exit 1

# Charts

put charts/probe/Chart.yaml <<<'{ apiVersion: v2, name: probe, version: 1.0.0 }'
put charts/probe/templates/config.yaml <<'END'
{ apiVersion: v1, kind: ConfigMap, metadata: { name: probe }, data: {
  seen: "{{ .Capabilities.KubeVersion.Version }} {{ .Capabilities.APIVersions.Has "example.com/v1/Gate" }}" } }
END
put apps/chart/gitops.lua <<<'emit(helm.template "../../charts/probe")'
sidecar generate apps/chart KUBE_VERSION=1.30.4 KUBE_API_VERSIONS=v1,example.com/v1,example.com/v1/Gate
gives "the cluster's version and APIs reach a chart" data.seen "v1.30.4 true"
sidecar generate apps/chart KUBE_VERSION= KUBE_API_VERSIONS=
gives "and may be empty" data.seen "v1.36.0 false"
application web "$(at apps/chart)" >app.yaml
render app.yaml --kube-version 1.30.4 --api-versions example.com/v1,example.com/v1/Gate
gives "render takes them as flags" data.seen "v1.30.4 true"

put apps/parent/gitops.lua <<<'emit(argo.render(yaml.load "../../app.yaml"))'
sidecar generate apps/parent KUBE_VERSION=1.30.4
gives "the copy stands for the source's repository, with no .git" data.seen "v1.30.4 false"

# The sandbox

config_map other >"$SCRATCH/other.yaml"
put apps/nosy/gitops.lua <<<'emit(yaml.load "../../../other.yaml")'
sidecar generate apps/nosy
fails "nothing above the copy is readable" "other.yaml" "--allow-read"
sidecar generate apps/nosy ARGOCD_APP_SOURCE_PATH=teams/blue/apps/nosy
fails "nor when the copy starts below the repository's root" "other.yaml" "--allow-read"
put apps/nosy/gitops.lua <<<'print(os.getenv "GIT_ASKPASS")'
sidecar generate apps/nosy GIT_ASKPASS=program
fails "nor are the sidecar's own variables" "--allow-env GIT_ASKPASS"

mkdir -p _cmp_server/1
cp -r apps charts _cmp_server/1
ln -s apps/chart _cmp_server/1/linked
sidecar generate _cmp_server/1/linked ARGOCD_APP_SOURCE_PATH=linked
gives "a source's folder may be a link" metadata.name probe

put apps/bad/gitops.lua <<<'emit { apiVersion = "v1", kind = "ConfigMap", metadata = { name = "Web" } }'
sidecar generate apps/bad
ok "an invalid resource fails the generation" failed_with 1 "gitops.lua:1: Application web: ConfigMap/Web"
put apps/bad/gitops.lua <<<'pipeline { k8s.config_map { name = "web" } }'
sidecar generate apps/bad
fails "so does a forgotten emit, which would prune everything" "gitops.lua emits nothing"
application web "$(at apps/bad)" >app.yaml
render app.yaml
fails "in render too" "apps/bad/gitops.lua emits nothing"
put apps/bad/gitops.lua <<<'emit {}'
sidecar generate apps/bad
prints "but an empty list may be meant" ""
put forgetful.lua <<<'argo.render(yaml.load "app.yaml")'
run forgetful.lua --repo "$REPO=." -o out.yaml
fails "a source's emit is not that of the recipe that renders it" "nothing was emitted"
put apps/bad/gitops.lua <<<'emit { replicas = 3 }'
sidecar generate apps/bad
fails "a document that is no resource" "gitops.lua:1:" "without a kind"
run argo-plugin generate --set a=1
fails "a parameter by flag" "takes its parameters from Argo CD"
run argo-plugin build
fails "an unknown step" "discover, parameters or generate"

# The sidecar

run "$PROJECT/recipes/argo-plugin.lua"
cp "$SCRATCH/out" patched.yaml
run "$PROJECT/recipes/argo-plugin.lua" "$PWD/patched.yaml"
prints "patching twice adds nothing" "$(<patched.yaml)"

done_testing
