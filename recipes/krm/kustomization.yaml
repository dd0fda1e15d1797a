# kustomize build --enable-alpha-plugins --enable-exec recipes/krm
resources:
  - ../overlay/base
transformers:
  - limits.yaml
