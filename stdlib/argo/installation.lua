-- What holds for an Argo CD that was installed in the usual way.

return {
  NAMESPACE = "argocd",
  ---The name and the address of the cluster that it runs in.
  LOCAL_NAME = "in-cluster",
  LOCAL_SERVER = "https://kubernetes.default.svc",
}
