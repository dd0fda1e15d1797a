resources:
  - collector.yaml
