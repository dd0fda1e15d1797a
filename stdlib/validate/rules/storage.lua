-- Claims, persistent volumes and storage classes.

local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

local ABSOLUTE_PATH = terms.matching("^(/|$)", "start it with '/'")

---@param spec Tree
---@param fault validate.Fault
local function check_access_modes(spec, fault)
  if terms.holds(spec.accessModes, "ReadWriteOncePod") then
    for _, mode in ipairs(spec.accessModes) do
      if mode ~= "ReadWriteOncePod" then
        fault(spec, "accessModes", "may have no other mode beside ReadWriteOncePod")
        return
      end
    end
  end
end

---@param amounts Tree?
---@param fault validate.Fault
local function check_size(amounts, fault)
  local size = amounts and amounts.storage
  if amounts and size and terms.thousandths(size) <= 0 then
    fault(amounts, "storage", "must be more than 0")
  end
end

rules:needs("storage", "core.v1.PersistentVolumeClaim", "spec")
rules:schema("storage", "core.v1.PersistentVolumeClaimSpec", {
  required = { "accessModes", "resources" },
  properties = {
    resources = {
      required = { "requests" },
      properties = { requests = { required = { "storage" } } },
    },
    storageClassName = terms.SUBDOMAIN,
  },
})

rules:check("storage", "core.v1.PersistentVolumeClaimSpec", function(claim, fault)
  check_access_modes(claim, fault)
  check_size(claim.resources and claim.resources.requests, fault)
  local source = claim.dataSourceRef
  -- A server without the feature gate drops a source in another namespace.
  if
    source
    and not (source.apiGroup or source.namespace)
    and source.kind ~= "PersistentVolumeClaim"
  then
    terms.demand(source, fault, "unless the kind is PersistentVolumeClaim", "apiGroup")
  end
end)

rules:needs("storage", "core.v1.PersistentVolume", "spec")
rules:exactly_one(
  "storage",
  "core.v1.PersistentVolumeSpec",
  terms.sources "core.v1.PersistentVolumeSpec"
)
rules:schema("storage", "core.v1.PersistentVolumeSpec", {
  required = { "accessModes", "capacity" },
  properties = {
    capacity = { required = { "storage" }, maxProperties = 1 },
    nodeAffinity = { required = { "required" } },
    storageClassName = terms.SUBDOMAIN,
  },
})

rules:check("storage", "core.v1.PersistentVolumeSpec", function(volume, fault)
  check_access_modes(volume, fault)
  check_size(volume.capacity, fault)
  if volume["local"] then
    terms.demand(volume, fault, "for a local volume", "nodeAffinity")
  end
end)

rules:fields("volumes", "core.v1.HostPathVolumeSource", { path = { format = "descending-path" } })
rules:fields("volumes", "core.v1.LocalVolumeSource", { path = { format = "descending-path" } })
rules:fields("volumes", "core.v1.NFSVolumeSource", { path = ABSOLUTE_PATH })

rules:fields("storage", "storage.v1.StorageClass", {
  provisioner = { format = "annotation-key" },
  reclaimPolicy = terms.matching("^(Delete|Retain|)$", "use Delete or Retain"),
})

rules:fields("storage", "storage.v1.CSIDriverSpec", {
  fsGroupPolicy = terms.one_of("File", "None", "ReadWriteOnceWithFSType"),
  volumeLifecycleModes = { items = terms.one_of("Persistent", "Ephemeral") },
})

return rules
