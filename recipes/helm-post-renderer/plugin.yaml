# Helm 4 takes a post-renderer only as a plugin:
#
#     helm plugin install recipes/helm-post-renderer
#     helm template CHART --post-renderer gitops-lua --post-renderer-args RECIPE.lua
apiVersion: v1
type: postrenderer/v1
name: gitops-lua
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: gitops-lua
      args: [post-render]
