-- The rules that are functions, each with a resource that breaks it. t/reference/apiserver.t reaches
-- many of them only by chance, and only where there is an API server.

---Makes resources from a model, and from the text of a flow map that is merged into it at `path`.
local function maker(model, path)
  return function(fields)
    local doc = yaml.parse(model)
    doc.metadata = doc.metadata or { name = "a" }
    local part = path and tree.ensure(doc, path) or doc
    for key, value in pairs(merge.deep(part, yaml.parse("{" .. fields .. "}"))) do
      part[key] = value
    end
    return doc
  end
end

local function of_kind(api_version, kind, spec, path)
  local model = ("{ apiVersion: %s, kind: %s, %s }"):format(api_version, kind, spec or "")
  return maker(model, path)
end

local CONTAINERS = "containers: [{ name: a, image: a }]"
local TEMPLATE = "template: { metadata: { labels: { a: b } }, spec: { " .. CONTAINERS .. " } }"
local WORKLOAD = "spec: { selector: { matchLabels: { a: b } }, " .. TEMPLATE .. " }"
local JOB = "template: { spec: { restartPolicy: Never, " .. CONTAINERS .. " } }"
local NETWORKING, RBAC = "networking.k8s.io/v1", "rbac.authorization.k8s.io/v1"

---@param cases table[] Each has the name of the one field at fault, or false, and then the fields.
local function judge(name, make, cases)
  for _, case in ipairs(cases) do
    local field, fields = case[1], case[2]
    test(("%s: %s"):format(name, (fields:gsub("%s+", " "))), function()
      local at_fault = {}
      for position, found in ipairs(k8s.validate(make(fields))) do
        at_fault[position] = found.path:gsub("%[%d+%]$", ""):match '([^."]*)"?%]?$'
      end
      test.equal(table.concat(at_fault, " "), field or "")
    end)
  end
end

local POD = "spec: { volumes: [{ name: v, emptyDir: {} }], " .. CONTAINERS .. " }"

-- stylua: ignore start
judge("container", of_kind("v1", "Pod", POD, "spec.containers[1]"), {
  { "image", "image: 'a '" },
  { false, "ports: [{ containerPort: 80, hostPort: 80 }, { containerPort: 80, hostPort: 80, protocol: UDP }]" },
  { "hostPort", "ports: [{ containerPort: 80, hostPort: 80 }, { containerPort: 81, hostPort: 80 }]" },
  { false, "env: [{ name: A, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 1m } } }]" },
  { "divisor", "env: [{ name: A, valueFrom: { resourceFieldRef: { resource: limits.cpu, divisor: 2 } } }]" },
  { false, "lifecycle: { preStop: { sleep: { seconds: 30 } } }" },
  { "seconds", "lifecycle: { preStop: { sleep: { seconds: 31 } } }" },
  { false, "securityContext: { privileged: true }" },
  { "allowPrivilegeEscalation", "securityContext: { privileged: true, allowPrivilegeEscalation: false }" },
  { "allowPrivilegeEscalation", [[securityContext: { capabilities: { add: [CAP_SYS_ADMIN] },
    allowPrivilegeEscalation: false }]] },
  { "localhostProfile", "securityContext: { seccompProfile: { type: Localhost } }" },
  { "com/gpu", "resources: { limits: { example.com/gpu: 500m } }" },
  { "com/gpu", "resources: { limits: { example.com/gpu: 2 }, requests: { example.com/gpu: 1 } }" },
  { "name", "resources: { claims: [{ name: gpu }] }" },
  { "mountPropagation", "volumeMounts: [{ name: v, mountPath: /v, mountPropagation: Bidirectional }]" },
  { "recursiveReadOnly", "volumeMounts: [{ name: v, mountPath: /v, recursiveReadOnly: Enabled }]" },
})

local function node_term(requirement)
  return ([[affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: {
    nodeSelectorTerms: [{ matchExpressions: [{ key: a, %s }] }] } } }]]):format(requirement)
end

judge("pod", of_kind("v1", "Pod", POD, "spec"), {
  { "hostPort", [[hostNetwork: true, containers: [{ name: a, image: a,
    ports: [{ containerPort: 80, hostPort: 81 }] }] ]] },
  { false, [[resourceClaims: [{ name: gpu, resourceClaimName: a }], containers: [{ name: a,
    image: a, resources: { claims: [{ name: gpu }] } }] ]] },
  { "hostname", "hostname: a.b, subdomain: c" },
  { "dnsConfig", "dnsPolicy: None" },
  { "shareProcessNamespace", "shareProcessNamespace: true, hostPID: true" },
  { "hostUsers", "hostUsers: false, hostIPC: true" },
  { "value", "tolerations: [{ key: a, operator: Exists, value: b }]" },
  { "operator", "tolerations: [{ operator: Equal }]" },
  { "minDomains", [[topologySpreadConstraints: [{ maxSkew: 1, topologyKey: a,
    whenUnsatisfiable: ScheduleAnyway, minDomains: 2 }] ]] },
  { "matchLabelKeys", [[topologySpreadConstraints: [{ maxSkew: 1, topologyKey: a,
    whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [a] }] ]] },
  { "values", node_term "operator: Exists, values: [b]" },
  { "values", node_term "operator: Gt, values: ['1', '2']" },
  { "sizeLimit", "volumes: [{ name: v, emptyDir: { sizeLimit: -1Mi } }]" },
  { "path", [[volumes: [{ name: v, projected: { sources: [{ secret: { name: a, items: [{ key: a, path: a }] } },
    { configMap: { name: a, items: [{ key: a, path: a }] } }] } }] ]] },
})

judge("Deployment", of_kind("apps/v1", "Deployment", WORKLOAD, "spec"), {
  { false, "selector: { matchExpressions: [{ key: a, operator: Exists }, { key: c, operator: DoesNotExist }] }" },
  { "labels", "selector: { matchExpressions: [{ key: c, operator: Exists }] }" },
  { "restartPolicy", "template: { spec: { restartPolicy: Never } }" },
  { "activeDeadlineSeconds", "template: { spec: { activeDeadlineSeconds: 5 } }" },
  { "progressDeadlineSeconds", "minReadySeconds: 600" },
  { "maxUnavailable", "strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 0% } }" },
  { "maxUnavailable", "strategy: { rollingUpdate: { maxUnavailable: 101% } }" },
})

judge("DaemonSet", of_kind("apps/v1", "DaemonSet", WORKLOAD, "spec.updateStrategy"), {
  { false, "type: OnDelete" },
  { false, "rollingUpdate: { maxSurge: 10%, maxUnavailable: 0 }" },
  { "maxUnavailable", "rollingUpdate: { maxSurge: 1 }" },
  { "maxUnavailable", "rollingUpdate: { maxUnavailable: -1 }" },
  { "maxUnavailable", "rollingUpdate: { maxUnavailable: half }" },
})

judge("StatefulSet", of_kind("apps/v1", "StatefulSet", WORKLOAD, "spec"), {
  { false, "template: { spec: { hostname: a.b } }" },
  { "rollingUpdate", "updateStrategy: { type: OnDelete, rollingUpdate: { partition: 1 } }" },
  { "partition", "updateStrategy: { rollingUpdate: { partition: -1 } }" },
})

judge("ReplicationController", of_kind("v1", "ReplicationController", "spec: { " .. TEMPLATE .. " }", "spec"), {
  { false, "selector: { a: b }" },
  { "labels", "selector: { a: c }" },
})

local function on_exit_of(container)
  return ([[podFailurePolicy: { rules: [{ action: FailJob,
    onExitCodes: { containerName: %s, operator: In, values: [1] } }] }]]):format(container)
end

judge("Job", of_kind("batch/v1", "Job", "spec: { " .. JOB .. " }"), {
  { false, "spec: { " .. on_exit_of "a" .. " }" },
  { "containerName", "spec: { " .. on_exit_of "b" .. " }" },
  { "restartPolicy", "spec: { template: { spec: { restartPolicy: OnFailure } }, " .. on_exit_of "a" .. " }" },
  { "completions", "spec: { completionMode: Indexed, parallelism: 2 }" },
  { "selector", "spec: { manualSelector: true }" },
  { "selector", "spec: { selector: { matchLabels: { a: b } }, template: { metadata: { labels: { a: b } } } }" },
  { "name", "metadata: { name: " .. ("a"):rep(64) .. " }" },
})

judge("CronJob", of_kind("batch/v1", "CronJob",
  "spec: { schedule: '@daily', jobTemplate: { spec: { " .. JOB .. " } } }", "spec"), {
  { false, "schedule: '*/5 1-3 ? jan,DEC mon-fri', timeZone: Europe/Berlin" },
  { false, "schedule: '@every 1h30m', timeZone: UTC" },
  { false, "schedule: '@every .5s'" },
  { false, "schedule: '@every 0'" },
  { "schedule", "schedule: '@daily @midnight'" },
  { "schedule", "schedule: '@every 1'" },
  { "schedule", "schedule: '@every 1d'" },
  { "schedule", "schedule: '@every 1.2.3s'" },
  { "schedule", "schedule: '@every +'" },
  { "schedule", "schedule: '*/0 * * * *'" },
  { "schedule", "schedule: '3-1 * * * *'" },
  { "schedule", "schedule: '* * * * 7'" },
  { "schedule", "schedule: '* * * * * *'" },
  { "timeZone", "timeZone: Local" },
  { "timeZone", "timeZone: Europa/Berlin" },
  { "manualSelector", "jobTemplate: { spec: { manualSelector: true } }" },
})

judge("ConfigMap", of_kind("v1", "ConfigMap"), {
  { "a", "data: { a: b }, binaryData: { a: Yg== }" },
})

judge("Secret", of_kind("v1", "Secret"), {
  { false, "type: kubernetes.io/basic-auth, stringData: { password: made-up }" },
  { "type", "type: kubernetes.io/tls, stringData: { tls.crt: a }" },
  { "type", "type: kubernetes.io/service-account-token" },
  { false, "type: kubernetes.io/dockercfg, data: { .dockercfg: e30= }" },
})

judge("Service", of_kind("v1", "Service", "spec: { ports: [{ port: 80 }] }", "spec"), {
  { false, "type: LoadBalancer, loadBalancerSourceRanges: [' 192.0.2.0/24']" },
  { "loadBalancerSourceRanges", "type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.0]" },
  { "healthCheckNodePort", "type: NodePort, healthCheckNodePort: 30000" },
  { "clusterIP", "type: NodePort, clusterIP: None" },
  { "timeoutSeconds", "sessionAffinity: ClientIP, sessionAffinityConfig: { clientIP: { timeoutSeconds: 86401 } }" },
})

judge("EndpointSlice", of_kind("discovery.k8s.io/v1", "EndpointSlice"), {
  { false, "addressType: FQDN, endpoints: [{ addresses: [db.example.com] }]" },
  { "addresses", "addressType: IPv4, endpoints: [{ addresses: [db.example.com] }]" },
})

local BACKEND = "{ service: { name: a, port: { number: 80 } } }"

judge("Ingress", of_kind(NETWORKING, "Ingress", "spec: { defaultBackend: " .. BACKEND .. " }"), {
  { "ingressClassName", [[metadata: { annotations: { kubernetes.io/ingress.class: a } },
    spec: { ingressClassName: b }]] },
  { "host", "spec: { rules: [{ host: 192.0.2.1 }] }" },
  { "path", "spec: { rules: [{ http: { paths: [{ path: /a/.., pathType: Prefix, backend: " .. BACKEND .. " }] } }] }" },
  { "port", "spec: { defaultBackend: { service: { port: { name: http } } } }" },
})

judge("NetworkPolicy", of_kind(NETWORKING, "NetworkPolicy", "spec: { podSelector: {} }", "spec"), {
  { "endPort", "egress: [{ ports: [{ port: http, endPort: 90 }] }]" },
  { "endPort", "egress: [{ ports: [{ port: 80, endPort: 79 }] }]" },
  { false, "egress: [{ to: [{ ipBlock: { cidr: 0.0.0.0/0, except: [10.0.0.0/8] } }] }]" },
  { "except", "egress: [{ to: [{ ipBlock: { cidr: 10.0.0.0/8, except: [11.0.0.0/16] } }] }]" },
})

judge("LimitRange", of_kind("v1", "LimitRange", "spec: {}", "spec"), {
  { false, "limits: [{ type: Container, min: { cpu: 100m }, default: { cpu: 1 }, max: { cpu: 2 } }]" },
  { "cpu", "limits: [{ type: Container, min: { cpu: 2 }, max: { cpu: 1 } }]" },
  { "default", "limits: [{ type: Pod, default: { cpu: 1 } }]" },
  { "disk", "limits: [{ type: Container, max: { disk: 1 } }]" },
})

local SCALER = "spec: { maxReplicas: 2, scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: a } }"

judge("HorizontalPodAutoscaler", of_kind("autoscaling/v2", "HorizontalPodAutoscaler", SCALER, "spec"), {
  { "apiVersion", "scaleTargetRef: { apiVersion: v1 }" },
  { "resource", "metrics: [{ type: Resource }]" },
  { false, [[metrics: [{ type: Pods, pods: { metric: { name: a },
    target: { type: AverageValue, averageValue: 1m } } }] ]] },
  { "averageValue", [[metrics: [{ type: Pods, pods: { metric: { name: a },
    target: { type: AverageValue, averageValue: 0 } } }] ]] },
})

judge("PriorityClass", of_kind("scheduling.k8s.io/v1", "PriorityClass", "value: 1"), {
  { "name", "metadata: { name: system-own }" },
  { "value", "value: 1000000001" },
})

local CLAIM = "spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }"

judge("PersistentVolumeClaim", of_kind("v1", "PersistentVolumeClaim", CLAIM, "spec"), {
  { "accessModes", "accessModes: [ReadWriteOncePod, ReadOnlyMany]" },
  { "storage", "resources: { requests: { storage: 0 } }" },
  { "apiGroup", "dataSourceRef: { kind: VolumeSnapshot, name: a }" },
})

judge("PersistentVolume", of_kind("v1", "PersistentVolume",
  "spec: { accessModes: [ReadWriteOnce], capacity: { storage: 1Gi } }", "spec"), {
  { false, "hostPath: { path: /data }" },
  { "nodeAffinity", "local: { path: /data }" },
})

judge("Role", of_kind(RBAC, "Role"), {
  { "nonResourceURLs", "rules: [{ nonResourceURLs: [/healthz], verbs: [get] }]" },
})

judge("RoleBinding", of_kind(RBAC, "RoleBinding",
  "roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: a }"), {
  { "apiGroup", "subjects: [{ kind: User, name: a, apiGroup: example.com }]" },
})

local WEBHOOK = [[webhooks: [{ name: a.example.com, sideEffects: None, admissionReviewVersions: [v1],
  clientConfig: { url: "https://example.com" } }] ]]

judge("webhook", of_kind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", WEBHOOK, "webhooks[1]"), {
  { "admissionReviewVersions", "admissionReviewVersions: [v2]" },
  { "operations", "rules: [{ apiGroups: ['*'], apiVersions: [v1], resources: [pods], operations: ['*', CREATE] }]" },
})

local CRD = [[metadata: { name: things.example.com }, spec: { group: example.com, scope: Cluster,
  names: { kind: Thing, plural: things },
  versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object } } }] }]]

judge("CRD", of_kind("apiextensions.k8s.io/v1", "CustomResourceDefinition", CRD), {
  { "name", "metadata: { name: thing.example.com }" },
  { "versions", [[spec: { versions: [{ name: v1, served: true, storage: false,
    schema: { openAPIV3Schema: { type: object } } }] }]] },
})

judge("Application", of_kind("argoproj.io/v1alpha1", "Application",
  "spec: { project: a, destination: { name: a } }", "spec"), {
  { "kustomize", "source: { repoURL: a, path: a, helm: { releaseName: a }, kustomize: { namePrefix: a } }" },
  { "ref", "sources: [{ repoURL: a, ref: a.b }]" },
  { "ref", "sources: [{ repoURL: a, ref: a }, { repoURL: b, ref: a }]" },
  { "valueFiles", [[sources: [{ repoURL: a, chart: a, targetRevision: '1', ref: a,
    helm: { valueFiles: [$a/b.yaml] } }] ]] },
})
-- stylua: ignore end

test("a ConfigMap holds 1 MiB, and no more", function()
  local doc = of_kind("v1", "ConfigMap") "binaryData: { b: Yg== }"
  doc.data = { a = ("a"):rep(1024 * 1024 - 1) }
  test.equal(#k8s.validate(doc), 0)
  doc.data.c = "c"
  test.equal(k8s.validate(doc)[1].rule, "data-size")
end)
