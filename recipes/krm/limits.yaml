apiVersion: gitops-lua/v1
kind: Recipe
metadata:
  name: limits
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: gitops-lua
        args: [krm]
spec:
  file: limits.lua
  params:
    memory: 256Mi
