apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  # We poll often, because our Git server sends no webhooks.
  timeout.reconciliation: 30s
