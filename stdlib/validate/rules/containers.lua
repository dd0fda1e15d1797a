-- Containers: their names, ports, variables and probes.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

local PROBES = { "livenessProbe", "readinessProbe", "startupProbe" }

rules:needs("containers", "core.v1.Container", "image")
rules:fields("containers", "core.v1.PodSpec", {
  containers = terms.unique_by "name",
  initContainers = terms.unique_by "name",
})
rules:fields("names", "core.v1.Container", { name = terms.DNS_LABEL })

rules:check("containers", "core.v1.Pod", function(pod, fault)
  for _, container in ipairs(pod.spec and terms.containers(pod.spec) or {}) do
    if (container.image or ""):find "^%s" or (container.image or ""):find "%s$" then
      fault(container, "image", "may not start or end with a space")
    end
  end
end)

rules:check_if("containers", "core.v1.PodSpec", { "initContainers" }, function(pod, fault)
  local is_ordinary = {}
  for _, container in terms.each(pod.containers) do
    is_ordinary[container.name or ""] = true
  end
  for _, container in terms.each(pod.initContainers) do
    if is_ordinary[container.name] then
      fault(container, "name", "a container is also named '%s'", container.name)
    end
    if container.restartPolicy ~= "Always" then
      local reason = "in an init container, unless its restartPolicy is Always"
      terms.forbid(container, fault, reason, "lifecycle", table.unpack(PROBES))
    end
  end
end)

rules:fields("containers", "core.v1.Container", { resizePolicy = terms.unique_by "resourceName" })
rules:fields("containers", "core.v1.ContainerResizePolicy", {
  resourceName = terms.one_of("cpu", "memory"),
  restartPolicy = terms.one_of("NotRequired", "RestartContainer"),
})

-- Ports

rules:fields("ports", "core.v1.Container", { ports = terms.unique_by "name" })
rules:fields("ports", "core.v1.ContainerPort", {
  containerPort = terms.PORT,
  hostPort = terms.PORT_OR_ZERO,
  name = { format = "port-name" },
})

rules:check_if("ports", "core.v1.PodSpec", { "containers.ports.hostPort" }, function(pod, fault)
  local taken = {}
  for _, container in terms.each(pod.containers) do
    for _, port in terms.each(container.ports) do
      local number = port.hostPort or 0
      if number ~= 0 then
        local address = ("%s/%s/%.0f"):format(port.hostIP, port.protocol or "TCP", number)
        if taken[address] then
          fault(port, "hostPort", "%s is already taken in this pod", number)
        elseif pod.hostNetwork and number ~= port.containerPort then
          fault(port, "hostPort", "must equal containerPort, since hostNetwork is set")
        end
        taken[address] = true
      end
    end
  end
end)

-- Variables

local REFERENCE_TO_KEY = { name = terms.SUBDOMAIN, key = terms.CONFIG_KEY }

rules:schema("env", "core.v1.EnvVar", {
  ["x-at-most-one"] = { "value", "valueFrom" },
  properties = { name = { format = "variable" } },
})

rules:schema("env", "core.v1.EnvVarSource", {
  ["x-at-least-one"] = {
    "configMapKeyRef",
    "secretKeyRef",
    "fieldRef",
    "resourceFieldRef",
    "fileKeyRef",
  },
  ["x-at-most-one"] = { "configMapKeyRef", "secretKeyRef", "fieldRef", "resourceFieldRef" },
})

rules:fields("env", "core.v1.EnvVarSource", {
  configMapKeyRef = { required = { "name" }, properties = REFERENCE_TO_KEY },
  secretKeyRef = { required = { "name" }, properties = REFERENCE_TO_KEY },
  fieldRef = {
    properties = {
      fieldPath = terms.matching(
        [=[^(metadata\.(name|namespace|uid|(labels|annotations)\['.+'\])]=]
          .. [[|spec\.(nodeName|host|serviceAccountName)|status\.(host|pod)IPs?|)$]],
        "a variable can read metadata.name, .namespace, .uid, .labels['KEY'], .annotations['KEY'], "
          .. "spec.nodeName, spec.serviceAccountName, status.hostIP and status.podIP"
      ),
    },
  },
})

rules:fields("env", "core.v1.ObjectFieldSelector", { apiVersion = terms.one_of "v1" })
rules:fields("env", "core.v1.ResourceFieldSelector", {
  resource = terms.matching(
    [[^((limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*))?$]],
    "name a limit or a request, such as limits.memory"
  ),
})

rules:check_if("env", "core.v1.ResourceFieldSelector", { "divisor" }, function(selector, fault)
  local divisor = terms.thousandths(selector.divisor or 0)
  local is_cpu = (selector.resource or ""):find "%.cpu$"
  if is_cpu and divisor ~= 0 and divisor ~= 1 and divisor ~= 1000 then
    fault(selector, "divisor", "expected 1m or 1 for CPU, found %s", selector.divisor)
  end
end)

local SOURCE_NAME = {
  required = { "name" },
  properties = { name = terms.matching("^[-a-z0-9.]*$", "use only a-z, 0-9, '-' and '.'") },
}

rules:exactly_one("env", "core.v1.EnvFromSource", { "configMapRef", "secretRef" })
rules:fields("env", "core.v1.EnvFromSource", {
  configMapRef = SOURCE_NAME,
  prefix = { format = "variable" },
  secretRef = SOURCE_NAME,
})

-- Probes and hooks

local SUCCEEDS_ONCE = { properties = { successThreshold = { maximum = 1 } } }

rules:exactly_one("probes", "core.v1.Probe", { "exec", "httpGet", "tcpSocket", "grpc" })
rules:exactly_one("probes", "core.v1.LifecycleHandler", { "exec", "httpGet", "tcpSocket", "sleep" })
rules:needs("probes", "core.v1.ExecAction", "command")
rules:fields("probes", "core.v1.HTTPHeader", { name = { format = "header" } })
rules:fields("probes", "core.v1.SleepAction", { seconds = terms.NON_NEGATIVE })
rules:fields("ports", "core.v1.GRPCAction", { port = terms.PORT })
rules:fields("ports", "core.v1.HTTPGetAction", { port = terms.PORT_OR_NAME })
rules:fields("ports", "core.v1.TCPSocketAction", { port = terms.PORT_OR_NAME })

rules:fields("probes", "core.v1.Probe", {
  failureThreshold = terms.NON_NEGATIVE,
  initialDelaySeconds = terms.NON_NEGATIVE,
  periodSeconds = terms.NON_NEGATIVE,
  successThreshold = terms.NON_NEGATIVE,
  terminationGracePeriodSeconds = terms.POSITIVE,
  timeoutSeconds = terms.NON_NEGATIVE,
})

rules:fields("probes", "core.v1.Container", {
  livenessProbe = SUCCEEDS_ONCE,
  readinessProbe = {
    properties = { terminationGracePeriodSeconds = terms.forbidden "this probe ends nothing" },
  },
  startupProbe = SUCCEEDS_ONCE,
})

rules:check_if("probes", "core.v1.PodSpec", { "containers.lifecycle" }, function(pod, fault)
  local grace = pod.terminationGracePeriodSeconds or 30
  for _, container in terms.each(pod.containers) do
    for _, hook in pairs(container.lifecycle or {}) do
      local sleep = type(hook) == "table" and hook.sleep
      if grace >= 0 and type(sleep) == "table" and (sleep.seconds or 0) > grace then
        fault(sleep, "seconds", "is more than the pod's terminationGracePeriodSeconds, %s", grace)
      end
    end
  end
end)

return rules
