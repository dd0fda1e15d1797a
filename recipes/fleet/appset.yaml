apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - plugin:
        configMapRef: { name: inventory }
        input:
          parameters: { tier: gold }
  template:
    metadata:
      name: "shop-{{ .cluster }}"
      labels:
        region: "{{ .region }}"
    spec:
      project: default
      source:
        repoURL: https://example.com/charts
        chart: shop
        targetRevision: 2.1.0
      destination:
        name: "{{ .cluster }}"
        namespace: shop
  templatePatch: |
    spec:
      source:
        helm:
          valuesObject:
            replicas: {{ .replicas }}
