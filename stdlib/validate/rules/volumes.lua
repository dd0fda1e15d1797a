-- A pod's volumes, and their mounts.

local report = require "runtime.report"
local rules = require("validate.rule_set").new()
local terms = require "validate.terms"
local tree = require "host.tree"

local MODE = { minimum = 0, maximum = 511, ["x-hint"] = "a mode is octal, so write 644 as 0644" }

rules:fields("volumes", "core.v1.PodSpec", { volumes = terms.unique_by "name" })
rules:fields("names", "core.v1.Volume", { name = terms.DNS_LABEL })
rules:schema("volumes", "core.v1.Volume", { ["x-at-most-one"] = terms.sources "core.v1.Volume" })
rules:schema("volumes", "core.v1.VolumeProjection", {
  ["x-at-most-one"] = terms.sources "core.v1.VolumeProjection",
})

rules:needs("volumes", "core.v1.ConfigMapProjection", "name")
rules:needs("volumes", "core.v1.ConfigMapVolumeSource", "name")
rules:needs("volumes", "core.v1.EphemeralVolumeSource", "volumeClaimTemplate")
rules:needs("volumes", "core.v1.SecretProjection", "name")
rules:needs("volumes", "core.v1.SecretVolumeSource", "secretName")

for _, source in ipairs { "ConfigMap", "DownwardAPI", "Projected", "Secret" } do
  rules:fields("volumes", ("core.v1.%sVolumeSource"):format(source), { defaultMode = MODE })
end

rules:fields("volumes", "core.v1.KeyToPath", { mode = MODE, path = terms.RELATIVE_PATH })
rules:fields("volumes", "core.v1.ServiceAccountTokenProjection", {
  expirationSeconds = { minimum = 600, maximum = 2 ^ 32 },
  path = terms.RELATIVE_PATH,
})

rules:exactly_one("volumes", "core.v1.DownwardAPIVolumeFile", { "fieldRef", "resourceFieldRef" })
rules:fields("volumes", "core.v1.DownwardAPIVolumeFile", {
  fieldRef = {
    properties = {
      fieldPath = terms.matching(
        [[^(metadata\.(name|namespace|uid|(labels|annotations)(\['.+'\])?))?$]],
        "a file can hold metadata.name, .namespace, .uid, .labels or .annotations"
      ),
    },
  },
  mode = MODE,
  path = terms.RELATIVE_PATH,
  resourceFieldRef = { required = { "containerName" } },
})

rules:check("volumes", "core.v1.ProjectedVolumeSource", function(projected, fault)
  local taken = {}
  for _, source in terms.each(projected.sources) do
    local files = source.configMap or source.secret or source.downwardAPI
    for _, item in terms.each(files and files.items) do
      if taken[item.path] then
        fault(item, "path", "another file of this volume is at '%s'", item.path)
      end
      taken[item.path or ""] = true
    end
  end
end)

rules:check_if("volumes", "core.v1.EmptyDirVolumeSource", { "sizeLimit" }, function(source, fault)
  if terms.thousandths(source.sizeLimit or 0) < 0 then
    fault(source, "sizeLimit", "may not be negative")
  end
end)

rules:fields("mounts", "core.v1.Container", {
  volumeDevices = terms.unique_by "devicePath",
  volumeMounts = terms.unique_by "mountPath",
})

rules:schema("mounts", "core.v1.VolumeMount", {
  ["x-at-most-one"] = { "subPath", "subPathExpr" },
  properties = {
    recursiveReadOnly = terms.one_of("Disabled", "IfPossible", "Enabled"),
    subPath = terms.RELATIVE_PATH,
    subPathExpr = terms.RELATIVE_PATH,
  },
})

---@param pod Tree
---@param doc Tree
---@return table<string, true>
local function volume_names(pod, doc)
  local names = {}
  for _, volume in terms.each(pod.volumes) do
    names[volume.name or ""] = true
  end
  if doc.kind == "StatefulSet" then
    for _, name in ipairs(tree.select(doc, "spec.volumeClaimTemplates[*].metadata.name")) do
      names[tostring(name)] = true
    end
  end
  return names
end

---Past this, looking for near misses would cost more than it is worth.
local MOST_VOLUMES_OFFERED = 100

local USE_FIELDS = { "volumeMounts", "volumeDevices" }

-- stylua: ignore
local USES = {
  "containers.volumeMounts", "containers.volumeDevices",
  "initContainers.volumeMounts", "initContainers.volumeDevices",
}

rules:check_if("mounts", "core.v1.PodSpec", USES, function(pod, fault, doc)
  local names, offered = volume_names(pod, doc), nil
  for _, container in ipairs(terms.containers(pod)) do
    for _, field in ipairs(USE_FIELDS) do
      for _, use in terms.each(container[field]) do
        local name = use.name
        if name and not names[name] then
          offered = offered or table.move(report.keys(names), 1, MOST_VOLUMES_OFFERED, 1, {})
          fault(use, "name", "the pod has no volume '%s'%s", name, report.hint(name, offered))
        end
      end
    end
  end
end)

rules:check_if(
  "mounts",
  "core.v1.Container",
  { "volumeMounts.mountPropagation", "volumeMounts.recursiveReadOnly" },
  function(container, fault)
    for _, mount in terms.each(container.volumeMounts) do
      if
        mount.mountPropagation == "Bidirectional"
        and not (container.securityContext or {}).privileged
      then
        fault(mount, "mountPropagation", "can be Bidirectional only in a privileged container")
      end
      if (mount.recursiveReadOnly or "Disabled") ~= "Disabled" and not mount.readOnly then
        fault(mount, "recursiveReadOnly", "needs readOnly to be true")
      end
    end
  end
)

return rules
