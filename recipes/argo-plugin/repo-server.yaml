# As much of Argo CD's installation as the sidecar depends on.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: argocd-repo-server
  template:
    metadata:
      labels:
        app.kubernetes.io/name: argocd-repo-server
    spec:
      containers:
        - name: argocd-repo-server
          image: example.com/argocd:v3
      volumes:
        - name: var-files
          emptyDir: {}
        - name: plugins
          emptyDir: {}
