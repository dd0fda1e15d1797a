resources:
  - ../base
patches:
  - path: collector.yaml
