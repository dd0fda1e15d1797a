# Valid manifests for ../apiserver.t to mutate: networks, storage, access and configuration.
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  sessionAffinity: ClientIP
  sessionAffinityConfig: { clientIP: { timeoutSeconds: 600 } }
  ports:
    - { name: http, port: 80, targetPort: http, appProtocol: http }
    - { name: dns, port: 53, targetPort: 5353, protocol: UDP }
---
apiVersion: v1
kind: Service
metadata: { name: edge }
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  loadBalancerSourceRanges: [192.0.2.0/24]
  ports: [{ port: 443, nodePort: 30443 }]
---
apiVersion: v1
kind: Service
metadata: { name: db }
spec: { type: ExternalName, externalName: db.example.com }
---
apiVersion: v1
kind: Service
metadata: { name: peers }
spec: { clusterIP: None, selector: { app: db } }
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: { name: web }
spec:
  ingressClassName: nginx
  tls: [{ hosts: [shop.example.com], secretName: web-tls }]
  rules:
    - host: shop.example.com
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: web, port: { name: http } } } }
          - { path: /api, pathType: ImplementationSpecific, backend: { service: { name: api, port: { number: 80 } } } }
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: { name: nginx }
spec: { controller: example.com/nginx }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: web }
spec:
  podSelector: { matchLabels: { app: web } }
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{ namespaceSelector: { matchLabels: { team: shop } }, podSelector: {} }]
      ports: [{ port: http, protocol: TCP }]
  egress:
    - to: [{ ipBlock: { cidr: 10.0.0.0/8, except: [10.1.0.0/16] } }]
      ports: [{ port: 8000, endPort: 9000 }]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: web
  ownerReferences: [{ apiVersion: v1, kind: Pod, name: tool, uid: "1", controller: true }]
data: { level: info, web.conf: "port = 80\n" }
binaryData: { icon: AAEC }
---
apiVersion: v1
kind: Secret
metadata: { name: web-tls }
type: kubernetes.io/tls
data: { tls.crt: Y2VydA== }
stringData: { tls.key: made-up }
---
apiVersion: v1
kind: Secret
metadata: { name: registry }
type: kubernetes.io/dockerconfigjson
stringData: { .dockerconfigjson: '{"auths": {}}' }
---
apiVersion: v1
kind: Secret
metadata: { name: encoded-registry }
type: kubernetes.io/dockerconfigjson
data: { .dockerconfigjson: eyJhdXRocyI6IHt9fQ== }
---
apiVersion: v1
kind: Namespace
metadata: { name: shop, labels: { team: shop } }
---
apiVersion: v1
kind: ServiceAccount
metadata: { name: web }
imagePullSecrets: [{ name: registry }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: reader }
rules: [{ apiGroups: [""], resources: [pods], resourceNames: [tool], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: "shop:metrics" }
aggregationRule: { clusterRoleSelectors: [{ matchLabels: { metrics: "true" } }] }
rules: [{ nonResourceURLs: [/metrics], verbs: [get] }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: reader }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader }
subjects: [{ kind: ServiceAccount, name: web }, { kind: Group, apiGroup: rbac.authorization.k8s.io, name: shop }]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: metrics }
roleRef: { kind: ClusterRole, name: "shop:metrics" }
subjects: [{ kind: ServiceAccount, name: web, namespace: shop }]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: data }
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  volumeMode: Filesystem
  resources: { requests: { storage: 1Gi } }
---
apiVersion: v1
kind: PersistentVolume
metadata: { name: disk }
spec:
  accessModes: [ReadWriteOnce]
  capacity: { storage: 1Gi }
  persistentVolumeReclaimPolicy: Retain
  local: { path: /mnt/disk }
  nodeAffinity:
    required: { nodeSelectorTerms: [{ matchExpressions: [{ key: host, operator: In, values: [a] }] }] }
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: { name: fast }
provisioner: example.com/disks
parameters: { type: ssd }
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: shop }
spec: { hard: { pods: "10", requests.cpu: "4", count/jobs.batch: "5" } }
---
apiVersion: v1
kind: LimitRange
metadata: { name: shop }
spec:
  limits: [{ type: Container, min: { cpu: 10m }, default: { cpu: 500m }, max: { cpu: "2" } }]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: urgent }
value: 1000
preemptionPolicy: Never
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: { name: policy }
webhooks:
  - name: policy.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    timeoutSeconds: 5
    clientConfig: { service: { namespace: shop, name: policy, path: /check, port: 443 } }
    rules: [{ apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments] }]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: zones.example.org }
spec:
  group: example.org
  scope: Cluster
  names: { kind: Zone, plural: zones, shortNames: [zn] }
  versions:
    - name: v1
      served: true
      storage: true
      additionalPrinterColumns: [{ name: TTL, type: integer, jsonPath: .spec.ttl }]
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: { type: object, properties: { ttl: { type: integer } } }
---
apiVersion: example.com/v1
kind: Route
metadata: { name: web, labels: { app: web } }
spec:
  host: shop.example.com
  weight: 10
  tags: [a, b]
  targets: [{ port: 80 }, { port: 80, protocol: UDP, timeout: 5s }]
  headers: { accept: text/html }
  extra: { anything: [1] }
  note: null
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: { name: web, finalizers: [resources-finalizer.argocd.argoproj.io] }
spec:
  project: default
  destination: { name: prod, namespace: shop }
  sources:
    - repoURL: https://example.com/charts
      chart: web
      targetRevision: 1.0.0
      helm:
        valueFiles: [$values/web.yaml]
        valuesObject: { replicas: 2 }
        parameters: [{ name: image.tag, value: "1" }]
    - { repoURL: "https://example.com/config.git", ref: values }
  syncPolicy: { automated: { prune: true }, syncOptions: [CreateNamespace=true], retry: { limit: 3 } }
---
apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata: { name: web }
spec:
  goTemplate: true
  generators:
    - matrix:
        generators:
          - clusters: { selector: { matchLabels: { stage: prod } } }
          - list: { elements: [{ part: web }] }
  template:
    metadata: { name: "{{ .part }}-{{ .name }}" }
    spec:
      project: default
      destination: { server: "{{ .server }}" }
      source: { repoURL: "https://example.com/config.git", path: "{{ .part }}" }
---
apiVersion: argoproj.io/v1alpha1
kind: AppProject
metadata: { name: shop }
spec:
  sourceRepos: ["*"]
  destinations: [{ server: "*", namespace: shop }]
  roles: [{ name: reader, policies: ["p, proj:shop:reader, applications, get, shop/*, allow"] }]
---
apiVersion: v1
kind: Endpoints
metadata: { name: legacy }
subsets: [{ addresses: [{ ip: 192.0.2.7 }], ports: [{ name: sql, port: 5432 }] }]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: { name: legacy }
addressType: IPv4
endpoints: [{ addresses: [192.0.2.7] }]
ports: [{ name: sql, port: 5432 }]
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: { name: sandboxed }
handler: runsc
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: { name: disks.example.com }
spec: { attachRequired: true }
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: { name: inject }
webhooks:
  - name: inject.example.com
    admissionReviewVersions: [v1]
    sideEffects: NoneOnDryRun
    clientConfig: { url: "https://inject.example.com/pods" }
    namespaceSelector: { matchExpressions: [{ key: inject, operator: Exists }] }
