-- A pod as a whole. Its containers, volumes and scheduling have files of their own.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

local ID = { minimum = 0, maximum = 2147483647 }

rules:needs("pods", "core.v1.Pod", "spec")
rules:needs("pods", "core.v1.PodTemplate", "template")
rules:needs("pods", "core.v1.PodTemplateSpec", "spec")

rules:fields("labels", "core.v1.PodTemplateSpec", {
  metadata = { properties = { labels = terms.LABELS } },
})

rules:fields("annotations", "core.v1.PodTemplateSpec", {
  metadata = { properties = { annotations = terms.ANNOTATIONS } },
})

rules:fields("pods", "core.v1.PodSpec", {
  activeDeadlineSeconds = { minimum = 1, maximum = 2147483647 },
  ephemeralContainers = { maxItems = 0, ["x-hint"] = "only kubectl debug can add these" },
  hostAliases = {
    items = { properties = { ip = terms.IP, hostnames = { items = terms.SUBDOMAIN } } },
  },
  nodeName = terms.SUBDOMAIN,
  nodeSelector = terms.LABELS,
  os = { properties = { name = terms.one_of("linux", "windows") } },
  priorityClassName = terms.SUBDOMAIN,
  readinessGates = { items = { properties = { conditionType = terms.QUALIFIED_NAME } } },
  resourceClaims = terms.unique_by "name",
  runtimeClassName = terms.SUBDOMAIN,
  schedulingGates = terms.unique_by "name",
  serviceAccountName = terms.SUBDOMAIN,
})

rules:check_if("pods", "core.v1.PodSpec", { "hostname", "subdomain" }, function(pod, fault, doc)
  -- A StatefulSet overwrites both.
  if doc.kind ~= "StatefulSet" then
    terms.check_format(pod, fault, "hostname", "dns-label")
    terms.check_format(pod, fault, "subdomain", "dns-label")
  end
end)

rules:fields("pods", "core.v1.PodSchedulingGate", { name = terms.QUALIFIED_NAME })
rules:fields("pods", "core.v1.PodResourceClaim", { name = terms.DNS_LABEL })
rules:exactly_one(
  "pods",
  "core.v1.PodResourceClaim",
  { "resourceClaimName", "resourceClaimTemplateName" }
)

rules:fields("pods", "core.v1.PodDNSConfig", {
  nameservers = { maxItems = 3, items = terms.IP },
  options = { items = { required = { "name" } } },
  searches = { maxItems = 32 },
})

rules:check_if(
  "pods",
  "core.v1.PodSpec",
  { "serviceAccount", "dnsPolicy", "hostPID", "hostUsers" },
  function(pod, fault)
    if not pod.serviceAccountName then
      terms.check_format(pod, fault, "serviceAccount", "subdomain")
    end
    if pod.dnsPolicy == "None" and terms.is_empty(pod.dnsConfig and pod.dnsConfig.nameservers) then
      fault(pod, "dnsConfig", "needs nameservers, since dnsPolicy is None")
    end
    if pod.shareProcessNamespace and pod.hostPID then
      fault(pod, "shareProcessNamespace", "is not allowed with hostPID")
    end
    if pod.hostUsers == false and (pod.hostNetwork or pod.hostPID or pod.hostIPC) then
      fault(pod, "hostUsers", "cannot be false with hostNetwork, hostPID or hostIPC")
    end
  end
)

rules:fields("security", "core.v1.PodSecurityContext", {
  fsGroup = ID,
  runAsGroup = ID,
  runAsUser = ID,
  seLinuxChangePolicy = terms.one_of("Recursive", "MountOption"),
  supplementalGroups = { items = ID },
  sysctls = terms.unique_by "name",
})

rules:fields("security", "core.v1.Sysctl", {
  name = terms.matching(
    "^([a-z0-9]([-_a-z0-9]*[a-z0-9])?[./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?$",
    "a sysctl is named like net.core.somaxconn"
  ),
})

rules:fields("security", "core.v1.SecurityContext", { runAsGroup = ID, runAsUser = ID })

rules:check_if(
  "security",
  "core.v1.SecurityContext",
  { "privileged", "capabilities.add" },
  function(context, fault)
    if context.allowPrivilegeEscalation ~= false then
      return
    elseif context.privileged then
      fault(context, "allowPrivilegeEscalation", "cannot be false in a privileged container")
    elseif terms.holds(context.capabilities and context.capabilities.add, "CAP_SYS_ADMIN") then
      fault(context, "allowPrivilegeEscalation", "cannot be false with CAP_SYS_ADMIN")
    end
  end
)

---@type validate.Check
local function check_profile(profile, fault)
  if profile.type == "Localhost" then
    terms.demand(profile, fault, "for the type Localhost", "localhostProfile")
  else
    terms.forbid(profile, fault, "unless the type is Localhost", "localhostProfile")
  end
end

rules:check("security", "core.v1.SeccompProfile", check_profile)
rules:check("security", "core.v1.AppArmorProfile", check_profile)
rules:fields("security", "core.v1.SeccompProfile", { localhostProfile = terms.RELATIVE_PATH })

return rules
