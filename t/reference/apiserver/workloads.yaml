# Valid manifests for ../apiserver.t to mutate. They use many fields, so that many can go wrong.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: default
  labels: { app.kubernetes.io/name: web }
  annotations: { example.com/owner: The web team }
  finalizers: [example.com/keep]
spec:
  replicas: 2
  minReadySeconds: 5
  progressDeadlineSeconds: 120
  revisionHistoryLimit: 3
  selector:
    matchLabels: { app: web }
    matchExpressions: [{ key: tier, operator: In, values: [front] }]
  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }
  template:
    metadata: { labels: { app: web, tier: front }, annotations: { scrape: "true" } }
    spec:
      serviceAccountName: web
      imagePullSecrets: [{ name: registry }]
      securityContext: { runAsUser: 1000, fsGroup: 1000, seccompProfile: { type: RuntimeDefault } }
      initContainers:
        - { name: migrate, image: "web:1", command: [migrate] }
      containers:
        - name: app
          image: web:1
          imagePullPolicy: IfNotPresent
          args: [--port, "8080"]
          ports:
            - { name: http, containerPort: 8080, protocol: TCP }
            - { name: metrics, containerPort: 9090 }
          env:
            - { name: MODE, value: live }
            - { name: POD, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: KEY, valueFrom: { secretKeyRef: { name: web, key: api-key } } }
            - { name: LEVEL, valueFrom: { configMapKeyRef: { name: web, key: level } } }
            - { name: CPUS, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: "1" } } }
          envFrom: [{ configMapRef: { name: web } }, { prefix: DB_, secretRef: { name: db } }]
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { cpu: "1", memory: 256Mi }
          livenessProbe:
            httpGet: { path: /, port: http, httpHeaders: [{ name: X-Probe, value: live }] }
            periodSeconds: 10
          readinessProbe: { tcpSocket: { port: 8080 }, successThreshold: 2 }
          startupProbe: { exec: { command: ["true"] }, failureThreshold: 30 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          volumeMounts:
            - { name: config, mountPath: /etc/web, subPath: web.conf }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - name: config
          configMap: { name: web, defaultMode: 0644, items: [{ key: conf, path: web.conf }] }
        - { name: scratch, emptyDir: { sizeLimit: 1Gi } }
        - { name: tls, secret: { secretName: web-tls } }
        - { name: data, persistentVolumeClaim: { claimName: data } }
---
apiVersion: v1
kind: Pod
metadata: { name: tool }
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 600
  serviceAccountName: tool
  hostname: tool
  subdomain: tools
  dnsPolicy: None
  dnsConfig: { nameservers: [192.0.2.53], searches: [example.com], options: [{ name: ndots, value: "2" }] }
  hostAliases: [{ ip: 192.0.2.1, hostnames: [db.example.com] }]
  nodeSelector: { kubernetes.io/os: linux }
  securityContext: { sysctls: [{ name: net.core.somaxconn, value: "1024" }], supplementalGroups: [5] }
  tolerations:
    - { key: gpu, operator: Equal, value: "yes", effect: NoSchedule }
    - { operator: Exists, effect: NoExecute, tolerationSeconds: 60 }
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{ matchExpressions: [{ key: zone, operator: In, values: [a, b] }] }]
      preferredDuringSchedulingIgnoredDuringExecution:
        - { weight: 10, preference: { matchExpressions: [{ key: fast, operator: Exists }] } }
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - weight: 100
          podAffinityTerm: { topologyKey: kubernetes.io/hostname, labelSelector: { matchLabels: { app: tool } } }
  topologySpreadConstraints:
    - { maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: { matchLabels: { app: tool } } }
  initContainers:
    - { name: proxy, image: "proxy:1", restartPolicy: Always, readinessProbe: { grpc: { port: 9000 } } }
  containers:
    - name: tool
      image: tool:1
      resources: { limits: { example.com/gpu: 1 } }
      volumeMounts: [{ name: token, mountPath: /run/token, readOnly: true }]
  volumes:
    - name: token
      projected:
        sources:
          - serviceAccountToken: { path: token, expirationSeconds: 3600 }
          - configMap: { name: roots, items: [{ key: ca, path: ca.crt }] }
          - downwardAPI: { items: [{ path: labels, fieldRef: { fieldPath: metadata.labels } }] }
    - { name: share, nfs: { server: files.example.com, path: /share } }
    - name: cache
      ephemeral:
        volumeClaimTemplate:
          spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }
---
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: db }
spec:
  serviceName: db
  replicas: 3
  podManagementPolicy: Parallel
  updateStrategy: { type: RollingUpdate, rollingUpdate: { partition: 1 } }
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Retain, whenScaled: Delete }
  selector: { matchLabels: { app: db } }
  template:
    metadata: { labels: { app: db } }
    spec:
      containers:
        - name: db
          image: db:1
          ports: [{ name: sql, containerPort: 5432 }]
          volumeMounts: [{ name: data, mountPath: /data }, { name: config, mountPath: /etc/db }]
      volumes: [{ name: config, configMap: { name: db } }]
  volumeClaimTemplates:
    - metadata: { name: data, labels: { app: db } }
      spec: { accessModes: [ReadWriteOnce], storageClassName: fast, resources: { requests: { storage: 10Gi } } }
---
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: agent }
spec:
  updateStrategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 10% } }
  selector: { matchLabels: { app: agent } }
  template:
    metadata: { labels: { app: agent } }
    spec:
      hostNetwork: true
      priorityClassName: system-node-critical
      containers:
        - name: agent
          image: agent:1
          ports: [{ containerPort: 9100, hostPort: 9100 }]
          securityContext: { privileged: true }
          volumeMounts: [{ name: root, mountPath: /host, mountPropagation: Bidirectional }]
      volumes: [{ name: root, hostPath: { path: /, type: Directory } }]
---
apiVersion: batch/v1
kind: Job
metadata: { generateName: load- }
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 2
  backoffLimit: 3
  ttlSecondsAfterFinished: 60
  podFailurePolicy:
    rules: [{ action: FailJob, onExitCodes: { containerName: load, operator: In, values: [42] } }]
  template:
    spec: { restartPolicy: Never, containers: [{ name: load, image: "load:1" }] }
---
apiVersion: batch/v1
kind: CronJob
metadata: { name: backup }
spec:
  schedule: "*/15 1-5 * jan,jul mon-fri"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 60
  successfulJobsHistoryLimit: 1
  jobTemplate:
    metadata: { labels: { app: backup } }
    spec:
      template:
        spec: { restartPolicy: OnFailure, containers: [{ name: backup, image: "backup:1" }] }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: web }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - { type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 70 } } }
    - { type: Pods, pods: { metric: { name: requests }, target: { type: AverageValue, averageValue: 1k } } }
    - { type: External, external: { metric: { name: queue }, target: { type: Value, value: "30" } } }
  behavior:
    scaleDown: { stabilizationWindowSeconds: 300, policies: [{ type: Percent, value: 10, periodSeconds: 60 }] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: { name: web }
spec: { minAvailable: 50%, selector: { matchLabels: { app: web } } }
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: { name: db }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: StatefulSet, name: db }
  maxReplicas: 5
  targetCPUUtilizationPercentage: 80
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: { name: web }
spec:
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: app, image: "web:1" }] }
---
apiVersion: v1
kind: ReplicationController
metadata: { name: web }
spec:
  selector: { app: web }
  template:
    metadata: { labels: { app: web } }
    spec: { containers: [{ name: app, image: "web:1" }] }
