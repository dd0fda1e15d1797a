- id: gitops-lua-check
  name: gitops-lua check
  description: Validates Kubernetes and Argo CD manifests. It needs gitops-lua on PATH.
  language: system
  entry: gitops-lua check
  args: [--]
  # A chart's templates are no YAML until they are rendered.
  files: '^(?!(.*/)?templates/).*\.ya?ml$'
  # One run sees a CRD together with its resources.
  require_serial: true
