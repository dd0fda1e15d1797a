apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: registry
  namespace: argocd
spec:
  project: default
  destination:
    name: prod
    namespace: registry
  source:
    repoURL: https://example.com/charts
    chart: registry
    targetRevision: 1.0.0
    helm:
      values: |
        ingress:
          enabled: true # Only the office may push.
