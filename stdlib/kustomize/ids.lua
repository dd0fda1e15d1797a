-- How kustomize identifies an object. What it knows of kinds is fixed at Kubernetes 1.21.

local host = require "host.fields"

local ids = {}

---A field that is nil or "" selects anything.
---@class kustomize.Gvk
---@field group? string
---@field version? string
---@field kind? string

---There is one table for each, so it can be a key.
---@class kustomize.Type: kustomize.Gvk
---@field group string
---@field version string
---@field kind string
---@field api_version string
---@field is_cluster_scoped boolean In this build, whose `openapi` may say so.

---@class kustomize.Id
---@field type kustomize.Type
---@field name string
---@field namespace string As stated.
---@field scope string The namespace in effect, or CLUSTER.

ids.CLUSTER = "_non_namespaceable_"

---By group, then by the versions that are known.
local CLUSTER_KINDS = {
  [""] = { v1 = "ComponentStatus Namespace Node NodeProxyOptions PersistentVolume" },
  ["admissionregistration.k8s.io"] = {
    both = "MutatingWebhookConfiguration ValidatingWebhookConfiguration",
  },
  ["apiextensions.k8s.io"] = { both = "CustomResourceDefinition" },
  ["apiregistration.k8s.io"] = { both = "APIService" },
  ["certificates.k8s.io"] = { both = "CertificateSigningRequest" },
  ["flowcontrol.apiserver.k8s.io"] = { v1beta1 = "FlowSchema PriorityLevelConfiguration" },
  ["networking.k8s.io"] = { both = "IngressClass" },
  ["node.k8s.io"] = { both = "RuntimeClass" },
  policy = { v1beta1 = "PodSecurityPolicy" },
  ["rbac.authorization.k8s.io"] = { both = "ClusterRole ClusterRoleBinding" },
  ["scheduling.k8s.io"] = { both = "PriorityClass" },
  ["storage.k8s.io"] = { both = "CSIDriver CSINode StorageClass VolumeAttachment" },
}

---Whether a table of kinds by group and version has one. `both` stands for v1 and v1beta1.
---@param kinds table<string, table<string, string>>
---@param gvk kustomize.Gvk
---@return boolean
function ids.is_among(kinds, gvk)
  local versions = kinds[gvk.group] or {}
  local shared = (gvk.version == "v1" or gvk.version == "v1beta1") and versions.both
  local listed = (" %s %s "):format(versions[gvk.version] or "", shared or "")
  return gvk.kind ~= "" and listed:find(" " .. gvk.kind .. " ", 1, true) ~= nil
end

---@param gvk kustomize.Gvk
---@return boolean
function ids.is_cluster_kind(gvk)
  return ids.is_among(CLUSTER_KINDS, gvk)
end

---@type table<string, kustomize.Type> Those of every build, so that they share what is planned for one.
local types = {}

---@type table<string, table<string, kustomize.Type>> Those of this build, by apiVersion, then kind.
local met = {}

function ids.start_build()
  met = {}
end

---@param api_version string
---@param kind string
---@return kustomize.Type
local function meet(api_version, kind)
  local key = api_version .. " " .. kind
  local group, version = api_version:match "^([^/]*)/(.*)$"
  local type = types[key]
    or {
      group = group or "",
      version = version or api_version,
      kind = kind,
      api_version = api_version,
    }
  types[key], type.is_cluster_scoped = type, ids.is_cluster_kind(type)
  return type
end

---@param api_version string
---@param kind string
---@return kustomize.Type
function ids.type(api_version, kind)
  local by_kind = met[api_version] or {}
  if not by_kind[kind] then
    met[api_version], by_kind[kind] = by_kind, meet(api_version, kind)
  end
  return by_kind[kind]
end

---@param test fun(type: kustomize.Type): boolean
---@return boolean has_met Whether it holds for a type that this build has come across.
function ids.has_met(test)
  for _, by_kind in pairs(met) do
    for _, type in pairs(by_kind) do
      if test(type) then
        return true
      end
    end
  end
  return false
end

---@param type kustomize.Type
---@param name string
---@param namespace string
---@return kustomize.Id
function ids.new(type, name, namespace)
  local scope = type.is_cluster_scoped and ids.CLUSTER or namespace == "" and "default" or namespace
  return { type = type, name = name, namespace = namespace, scope = scope }
end

---@param id kustomize.Id
---@return string key Equal for ids that clash.
function ids.key(id)
  return id.type.api_version .. " " .. id.type.kind .. " " .. id.scope .. " " .. id.name
end

---@param doc Tree
---@param old? kustomize.Id Is the result if it still holds.
---@return kustomize.Id
function ids.of(doc, old)
  local api_version, kind, name, namespace = host.identity(doc)
  if not old or old.type.kind ~= kind or old.type.api_version ~= api_version then
    return ids.new(ids.type(api_version, kind), name, namespace)
  end
  return old.name == name and old.namespace == namespace and old
    or ids.new(old.type, name, namespace)
end

---@param id kustomize.Id
---@return string
function ids.describe(id)
  return ("%s/%s%s"):format(
    id.type.kind,
    id.name,
    id.namespace ~= "" and " in " .. id.namespace or ""
  )
end

---@param selector kustomize.Gvk
---@param gvk kustomize.Gvk
---@return boolean
function ids.selects(selector, gvk)
  local kind, group, version = selector.kind or "", selector.group or "", selector.version or ""
  return (kind == "" or kind == gvk.kind)
    and (group == "" or group == gvk.group)
    and (version == "" or version == gvk.version)
end

return ids
