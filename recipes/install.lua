-- Installs a product with our settings already in place. The ConfigMap is right before any pod
-- starts, and the checksum restarts the pods that read it whenever it changes.
--
--     gitops-lua recipes/install.lua --set replicas=2

pipeline(yaml.load_all "install/upstream.yaml")
  :override(yaml.load_all "install/overrides/")
  :namespace "argocd"
  :replicas({ kind = "Deployment" }, params.replicas or 1)
  :checksum()
  :sort()
  :emit()
