#!/usr/bin/env bash
# The real helm, version 3 or 4, runs gitops-lua as its post-renderer.
# shellcheck source=t/render.sh
source "$(dirname "$0")/../render.sh"
skip_without helm

PATH=$(dirname "$GITOPS_LUA"):$PATH
export HELM_DATA_HOME=$SCRATCH/helm HELM_CACHE_HOME=$SCRATCH/helm HELM_CONFIG_HOME=$SCRATCH/helm
export HELM_PLUGINS=$SCRATCH/helm/plugins KUBECONFIG=/dev/null
CHART=$PROJECT/recipes/chart-patch/web

renderer=(--post-renderer gitops-lua)
if [[ $(helm version --short) == v3.* ]]; then
  renderer+=(--post-renderer-args post-render)
else
  helm plugin install "$PROJECT/recipes/helm-post-renderer" >/dev/null
fi

# template ARG...: renders the chart, with these arguments for the post-renderer.
template() {
  GITOPS_LUA=helm run template shop "$CHART" "${renderer[@]}" "${@/#/--post-renderer-args=}"
}

template "$PROJECT/recipes/krm/limits.lua" --set=memory=1Gi
gives "a recipe edits the chart's output" 'spec.template.spec.containers[1].resources.limits.memory' 1Gi

put more.lua <<<'docs[1].metadata.annotations = { team = "blue" } emit(k8s.config_map { name = "more" })'
template more.lua
is "it may add a resource" "$status:$(got kind | tr ' ' '\n' | sort | paste -sd' ')" "0:ConfigMap Deployment"
ok "Helm still knows the template of each" holds "$out" "# Source: web/templates/deployment.yaml" "team: blue"
ok "and none of its annotations is left" lacks "$out" postrenderer.helm.sh

put bad.lua <<<'docs[1].spec.replicas = "many"'
template bad.lua
ok "an invalid result stops Helm" failed_with 1 "post render"

done_testing
