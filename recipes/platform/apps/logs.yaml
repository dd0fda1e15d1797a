# The log collector's overlay for each cluster's stage.
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: logs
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
      name: "logs-{{ .name }}"
    spec:
      project: default
      destination:
        name: "{{ .name }}"
        namespace: logs
      source:
        repoURL: https://git.example.com/platform.git
        targetRevision: HEAD
        path: "logs/{{ .stage }}"
