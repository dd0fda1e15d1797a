# Each document is a resource, and JSON merge patches that are tried on it one at a time.
resource:
  apiVersion: apps/v1
  kind: Deployment
  spec:
    selector: { matchLabels: { app: a } }
    template:
      metadata: { labels: { app: a, tier: b } }
      spec: { containers: [{ name: a, image: a }] }
patches:
  - spec: { selector: { matchLabels: { tier: b } } }
  - spec: { replicas: 3, template: { metadata: { labels: { tier: c } } } }
---
resource:
  apiVersion: apps/v1
  kind: DaemonSet
  spec:
    selector: { matchLabels: { app: a } }
    template: { metadata: { labels: { app: a, tier: b } }, spec: { containers: [{ name: a, image: a }] } }
patches:
  - spec: { selector: { matchLabels: { tier: b } } }
  - spec: { minReadySeconds: 3 }
---
resource:
  apiVersion: apps/v1
  kind: StatefulSet
  spec:
    serviceName: a
    selector: { matchLabels: { app: a } }
    template: { metadata: { labels: { app: a, tier: b } }, spec: { containers: [{ name: a, image: a }] } }
    volumeClaimTemplates:
      - { metadata: { name: d }, spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } } }
patches:
  - spec: { serviceName: b }
  - spec: { selector: { matchLabels: { tier: b } } }
  - spec: { podManagementPolicy: Parallel }
  - spec: { podManagementPolicy: OrderedReady }
  - spec: { replicas: 2, minReadySeconds: 1, revisionHistoryLimit: 3, updateStrategy: { rollingUpdate: { partition: 1 } } }
  - spec:
      volumeClaimTemplates:
        - { metadata: { name: d }, spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 2Gi } } } }
  - spec:
      volumeClaimTemplates:
        - { metadata: { name: d }, spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1024Mi } } } }
  - spec:
      volumeClaimTemplates:
        - apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: { name: d }
          spec: { accessModes: [ReadWriteOnce], volumeMode: Filesystem, resources: { requests: { storage: 1Gi } } }
---
resource:
  apiVersion: batch/v1
  kind: Job
  spec:
    completions: 2
    template: { spec: { restartPolicy: Never, containers: [{ name: a, image: a }] } }
patches:
  - spec: { template: { spec: { containers: [{ name: a, image: b }] } } }
  - spec: { template: { spec: { nodeSelector: { a: b } } } }
  - spec: { completions: 3 }
  - spec: { completionMode: Indexed }
  - spec: { completionMode: NonIndexed }
  - spec: { managedBy: example.com/other }
  - spec: { podFailurePolicy: { rules: [{ action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }] } }
  - spec: { parallelism: 2, backoffLimit: 1, ttlSecondsAfterFinished: 5, activeDeadlineSeconds: 9 }
---
resource:
  apiVersion: batch/v1
  kind: Job
  spec:
    suspend: true
    completionMode: Indexed
    completions: 2
    parallelism: 2
    template: { spec: { restartPolicy: Never, containers: [{ name: a, image: a }] } }
patches:
  - spec: { template: { metadata: { labels: { a: b } }, spec: { nodeSelector: { a: b } } } }
  - spec: { template: { spec: { containers: [{ name: a, image: b }] } } }
  - spec: { completions: 3, parallelism: 3 }
  - spec: { completions: 3 }
  - spec: { backoffLimitPerIndex: 1 }
  - spec: { successPolicy: { rules: [{ succeededCount: 1 }] } }
---
resource:
  apiVersion: v1
  kind: Pod
  spec: { containers: [{ name: a, image: a }] }
patches:
  - spec: { containers: [{ name: a, image: b }], activeDeadlineSeconds: 5 }
  - spec: { containers: [{ name: a, image: a, args: [b] }] }
  - spec: { hostname: b }
---
resource: { apiVersion: v1, kind: Service, spec: { ports: [{ port: 80 }] } }
patches:
  - spec: { clusterIP: None }
  - spec: { type: NodePort, selector: { a: b } }
---
resource: { apiVersion: v1, kind: Service, spec: { clusterIP: None, ports: [{ port: 80 }] } }
patches:
  - spec: { clusterIP: 10.96.7.7 }
  - spec: { clusterIP: null }
---
resource: { apiVersion: v1, kind: Service, spec: { type: LoadBalancer, loadBalancerClass: a.io/a, ports: [{ port: 80 }] } }
patches:
  - spec: { loadBalancerClass: a.io/b }
  - spec: { type: ClusterIP, loadBalancerClass: null }
---
resource:
  apiVersion: v1
  kind: PersistentVolumeClaim
  spec: { storageClassName: a, accessModes: [ReadWriteOnce], resources: { requests: { storage: 2Gi } } }
patches:
  - spec: { storageClassName: b }
  - spec: { accessModes: [ReadWriteMany] }
  - spec: { resources: { requests: { storage: 1Gi } } }
  - spec: { resources: { requests: { storage: 2048Mi } } }
  - spec: { volumeMode: Block }
  - spec: { volumeMode: Filesystem, volumeName: v }
---
resource:
  apiVersion: v1
  kind: PersistentVolume
  spec: { capacity: { storage: 1Gi }, accessModes: [ReadWriteOnce], nfs: { server: a, path: /a } }
patches:
  - spec: { nfs: { path: /b } }
  - spec: { volumeMode: Block }
  - spec: { capacity: { storage: 2Gi }, storageClassName: b, persistentVolumeReclaimPolicy: Delete, mountOptions: [ro] }
---
resource: { apiVersion: v1, kind: ConfigMap, immutable: true, data: { a: b } }
patches:
  - data: { a: c }
  - immutable: false
  - metadata: { labels: { a: b } }
---
resource: { apiVersion: v1, kind: Secret, stringData: { a: b } }
patches:
  - type: example.com/other
  - type: Opaque
  - { immutable: true, stringData: { a: c } }
---
resource: { apiVersion: v1, kind: Secret, immutable: true, stringData: { a: b } }
patches:
  - stringData: { a: c }
---
resource: { apiVersion: v1, kind: ResourceQuota, spec: { hard: { pods: "100" }, scopes: [Terminating] } }
patches:
  - spec: { scopes: [NotTerminating] }
  - spec: { hard: { pods: "200" } }
---
resource: { apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, roleRef: { kind: Role, name: a } }
patches:
  - roleRef: { name: b }
  - { roleRef: { apiGroup: rbac.authorization.k8s.io }, subjects: [{ kind: User, name: a }] }
---
resource: { apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, roleRef: { kind: ClusterRole, name: a } }
patches:
  - roleRef: { name: b }
---
resource: { apiVersion: storage.k8s.io/v1, kind: StorageClass, provisioner: a.io/a }
patches:
  - provisioner: a.io/b
  - parameters: { a: b }
  - reclaimPolicy: Retain
  - volumeBindingMode: WaitForFirstConsumer
  - { allowVolumeExpansion: true, mountOptions: [ro], reclaimPolicy: Delete }
---
resource: { apiVersion: storage.k8s.io/v1, kind: CSIDriver, spec: { podInfoOnMount: false } }
patches:
  - spec: { attachRequired: false }
  - spec: { volumeLifecycleModes: [Ephemeral] }
  - spec: { podInfoOnMount: true, fsGroupPolicy: File }
---
resource: { apiVersion: storage.k8s.io/v1, kind: VolumeAttributesClass, driverName: a.io, parameters: { a: b } }
patches:
  - driverName: b.io
  - parameters: { a: c }
---
resource: { apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, value: 1 }
patches:
  - value: 2
  - preemptionPolicy: Never
  - description: a
---
resource: { apiVersion: networking.k8s.io/v1, kind: IngressClass, spec: { controller: a.io/a } }
patches:
  - spec: { controller: a.io/b }
---
resource: { apiVersion: node.k8s.io/v1, kind: RuntimeClass, handler: a }
patches:
  - handler: b
---
resource: { apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4, endpoints: [] }
patches:
  - addressType: IPv6
---
resource: { apiVersion: policy/v1, kind: PodDisruptionBudget, spec: { minAvailable: 1, selector: { matchLabels: { a: b } } } }
patches:
  - spec: { minAvailable: 2, selector: { matchLabels: { a: c } } }
