apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  namespace: argocd
spec:
  project: default
  destination: { name: prod, namespace: shop }
  sources:
    # The chart, with its values from Git.
    - repoURL: https://example.com/charts
      chart: shop
      targetRevision: 2.0.3
      helm:
        valueFiles: [$values/shop/prod.yaml]
    - repoURL: https://example.com/config.git
      ref: values
