apiVersion: apps/v1
kind: Deployment
metadata: { name: web, labels: { tier: front } }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      serviceAccountName: web
      initContainers:
        - { name: init, image: "example.com:5000/tools:1@sha256:aa", envFrom: [{ secretRef: { name: keys } }] }
      containers:
        - name: app
          image: example.com/web:1.4.0
          env: [{ name: A, valueFrom: { configMapKeyRef: { name: outside, key: a } } }]
      volumes:
        - { name: v, projected: { sources: [{ configMap: { name: settings } }] } }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec: { selector: { app: web } }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings }
data: { a: "1" }
---
apiVersion: v1
kind: Secret
metadata: { name: keys }
stringData: { k: v }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: web }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: web }
roleRef: { kind: ClusterRole, name: view }
subjects:
  - { kind: ServiceAccount, name: web, namespace: default }
  - { kind: ServiceAccount, name: other, namespace: kube-system }
  - { kind: User, name: web }
---
apiVersion: example.com/v1
kind: Region
metadata: { name: eu }
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: regions.example.com }
spec: { group: example.com, scope: Cluster, names: { kind: Region } }
