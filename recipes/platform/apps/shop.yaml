# The shop's chart, on every cluster that has a file in clusters/.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
  namespace: argocd
spec:
  goTemplate: true
  goTemplateOptions: [missingkey=error]
  generators:
    - git:
        repoURL: https://git.example.com/platform.git
        revision: HEAD
        files:
          - path: clusters/*.yaml
  template:
    metadata:
      name: "shop-{{ .name }}"
    spec:
      project: default
      destination:
        name: "{{ .name }}"
        namespace: shop
      source:
        repoURL: https://git.example.com/platform.git
        targetRevision: HEAD
        path: charts/shop
        helm:
          releaseName: shop
          valueFiles:
            - "/values/{{ .stage }}.yaml"
          valuesObject:
            currency: "{{ .currency }}"
