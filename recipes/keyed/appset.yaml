apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - list:
        elements:
          - { cluster: prod, replicas: 4, components: [disruption-budget, autoscaler] }
  template:
    metadata:
      name: "shop-{{ .cluster }}"
    spec:
      project: default
      destination:
        name: "{{ .cluster }}"
        namespace: shop
      sources:
        - repoURL: https://example.com/charts
          chart: shop
          targetRevision: 2.1.0
          helm:
            valuesObject:
              web: { port: 8080, replicas: 1 }
        - repoURL: https://example.com/config.git
          path: shop/base
  templatePatch: |
    spec:
      sources:
        - chart: shop
          helm:
            valuesObject:
              web: { replicas: {{ .replicas }} }
        - repoURL: https://example.com/config.git
          kustomize:
            components:
            {{- range .components }}
              - ../components/{{ . }}
            {{- end }}
