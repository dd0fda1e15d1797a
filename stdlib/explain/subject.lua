-- Which resources KIND/NAME means. A kind may be spelt in any way that kubectl takes.

local encoding = require "host.encoding"
local history = require "host.history"
local kinds = require "k8s.kinds"
local report = require "runtime.report"
local resource = require "k8s.resource"
local steps = require "explain.steps"
local tree = require "tree"

-- stylua: ignore
local SHORT_NAMES = {
  app = "application", appproj = "appproject", apps = "application", appset = "applicationset",
  appsets = "applicationset", cj = "cronjob", cm = "configmap", crd = "customresourcedefinition",
  crds = "customresourcedefinition", deploy = "deployment", ds = "daemonset", ep = "endpoints",
  hpa = "horizontalpodautoscaler", ing = "ingress", limits = "limitrange", netpol = "networkpolicy",
  ns = "namespace", pc = "priorityclass", pdb = "poddisruptionbudget", po = "pod",
  pv = "persistentvolume", pvc = "persistentvolumeclaim", quota = "resourcequota",
  rc = "replicationcontroller", rs = "replicaset", sa = "serviceaccount", sc = "storageclass",
  sts = "statefulset", svc = "service",
}

---@class explain.Subject
---@field text string As it was typed.
---@field kind string In lower case.
---@field group string? Or VERSION.GROUP.
---@field namespace string? A glob.
---@field name string A glob.
local Subject = {}
Subject.__index = Subject

---@param text string KIND/NAME or KIND/NAMESPACE/NAME
---@return explain.Subject
function Subject.new(text)
  local kind, rest = text:match "^([^/.][^/]*)/(.+)$"
  if not kind then
    report.fail(nil, "'%s' names no resource; write KIND/NAME, such as Deployment/web", text)
  end
  local namespace, name = rest:match "^([^/]+)/(.+)$"
  kind = kind:lower()
  return setmetatable({
    text = text,
    kind = kind:match "^[^.]+",
    group = kind:match "%.(.+)",
    namespace = namespace,
    name = name or rest,
  }, Subject)
end

---@param kind string
---@return boolean
function Subject:means_kind(kind)
  local wanted = self.kind
  kind = kind:lower()
  return wanted == kind
    or SHORT_NAMES[wanted] == kind
    or wanted == kind .. "s"
    or wanted == kind .. "es"
    or wanted == kind:gsub("y$", "ies")
end

---Whether a name that is only known as a glob could be the one meant.
---@param glob string
---@return boolean
function Subject:fits_name(glob)
  return self.name:find "[*?[]" ~= nil or encoding.matches_glob(self.name, glob)
end

---@param doc Tree
---@param word string
---@return boolean
local function has_short_name(doc, word)
  local crd = kinds.crd_of(kinds.name_of(doc))
  for _, short_name in ipairs(crd and tree.select(crd, "spec.names.shortNames[*]") or {}) do
    if short_name == word then
      return true
    end
  end
  return false
end

---Whether all but the name fits.
---@param doc Tree
---@return boolean
function Subject:may_mean(doc)
  if not self:means_kind(tostring(doc.kind)) and not has_short_name(doc, self.kind) then
    return false
  end
  local group, version = kinds.group_of(doc)
  return (not self.group or self.group == group or self.group == version .. "." .. group)
    and encoding.matches_glob(resource.namespace(doc) or "", self.namespace or "*")
end

---A name may lack kustomize's hash.
---@param doc Tree
---@return boolean
function Subject:means(doc)
  if not self:may_mean(doc) then
    return false
  end
  local name = resource.name(doc) or ""
  local stem = resource.without_hash(doc.kind, name)
  return name == self.name or stem == self.name or encoding.matches_glob(name, self.name)
end

---Whether it had the name before a prefix, a suffix or a patch.
---@param doc Tree
---@return boolean
function Subject:once_meant(doc)
  if not resource.name(doc) or not self:may_mean(doc) then
    return false
  end
  for _, earlier in ipairs(steps.predecessors(history.trace(doc.metadata, "name"))) do
    if earlier.value == self.name then
      return true
    end
  end
  return false
end

return Subject
