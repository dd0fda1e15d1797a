# The sidecar reads this from /home/argocd/cmp-server/config/. It is not applied to the cluster.
apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: gitops-lua
spec:
  discover:
    find:
      command: [gitops-lua, argo-plugin, discover]
  parameters:
    dynamic:
      command: [gitops-lua, argo-plugin, parameters]
      args: [--max-memory, 512M]
  generate:
    command: [gitops-lua, argo-plugin, generate]
    args: [--max-memory, 512M]
