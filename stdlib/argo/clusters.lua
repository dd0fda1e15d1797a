-- The clusters that Argo CD knows, from the Secrets that --cluster-secrets names.

local check = require "runtime.check"
local encoding = require "host.encoding"
local history = require "host.history"
local host = require "host.argo"
local installation = require "argo.installation"
local merge = require "merge"
local report = require "runtime.report"
local resource = require "k8s.resource"
local sandbox = require "runtime.sandbox"
local secret_data = require "runtime.secrets"
local selector = require "argo.selector"
local template = require "host.template"
local tree = require "tree"
local types = require "argo.types"

local clusters = {}

local TYPE_LABEL = "argocd.argoproj.io/secret-type"

---For each field of a cluster, the key of its Secret that gives it.
local FIELD_KEYS =
  { name = "name", nameNormalized = "name", project = "project", server = "server" }

---@class argo.Cluster
---@field name string
---@field nameNormalized string
---@field server string
---@field project string
---@field metadata? { labels: table<string, string>?, annotations: table<string, string>? }

---@param docs Tree[]
---@param found Tree[]
---@return Tree[] found
local function find_secrets(docs, found)
  for _, doc in ipairs(docs) do
    local labels = check.is(doc, "map") and tree.get(doc, "metadata.labels")
    if check.is(labels, "map") and doc.kind == "Secret" and labels[TYPE_LABEL] == "cluster" then
      found[#found + 1] = tree.copy(doc)
    elseif check.is(doc, "map") and check.is(doc.items, "list") then
      find_secrets(doc.items, found)
    end
  end
  return found
end

---@type Tree[]?
local given

---@return Tree[]? secrets Nil without the flag.
local function given_secrets()
  local paths = sandbox.flags.cluster_secrets
  if not given and #paths > 0 then
    local _, docs = require("runtime.operands").read(paths)
    given = find_secrets(docs, {})
    if #given == 0 then
      local where = { file = paths[1], line = 0 }
      report.warn(where, "there is no Secret with the label %s: cluster here", TYPE_LABEL)
    end
  end
  return given
end

---Argo CD reads only its own namespace. That is taken to be the usual one if it has a cluster,
---and otherwise the ApplicationSet's.
---@param secrets Tree[]
---@param set_namespace string?
---@return Tree[]
local function visible(secrets, set_namespace)
  local home = set_namespace
  for _, doc in ipairs(secrets) do
    if resource.namespace(doc) == installation.NAMESPACE then
      home = installation.NAMESPACE
    end
  end
  local found = {}
  for _, doc in ipairs(secrets) do
    if not home or (resource.namespace(doc) or home) == home then
      found[#found + 1] = doc
    else
      report.warn(doc, "this cluster is ignored: it is not in Argo CD's namespace, %s", home)
    end
  end
  return found
end

---@param doc Tree
---@return argo.Cluster
local function cluster_of(doc)
  local name = secret_data.read_key(doc, "name") or ""
  local cluster = host.located({
    name = name,
    nameNormalized = template.call("normalize", name),
    server = secret_data.read_key(doc, "server") or "",
    project = secret_data.read_key(doc, "project") or "",
    metadata = {},
  }, doc)
  for field, key in pairs(FIELD_KEYS) do
    local path = (tree.get(doc, "stringData." .. key) and "stringData." or "data.") .. key
    history.locate(cluster, field, tree.get(doc, path) and { doc, path })
  end
  for _, field in ipairs { "labels", "annotations" } do
    local strings = types.decode("map string", doc.metadata[field] or null)
    cluster.metadata[field] = next(strings) and template.retype(strings, "string_map") or nil
  end
  return cluster
end

---Of two Secrets for one cluster name, Argo CD keeps the one whose own name sorts last.
---@param secrets Tree[]
---@param matches fun(labels: table<string, string>): boolean
---@return argo.Cluster[]
local function matching(secrets, matches)
  local found, positions, holders = {}, {}, {}
  for _, doc in ipairs(secrets) do
    local cluster = matches(doc.metadata.labels) and cluster_of(doc)
    local rival = cluster and holders[cluster.name]
    if rival then
      report.warn(doc, "%s has a cluster of this name too; only one counts", report.place(rival))
    end
    if cluster and (not rival or (resource.name(rival) or "") <= (resource.name(doc) or "")) then
      positions[cluster.name] = positions[cluster.name] or #found + 1
      found[positions[cluster.name]], holders[cluster.name] = cluster, doc
    end
  end
  return found
end

---@class argo.ClusterQuery
---@field selector Tree? Decoded; nil if it is empty.
---@field secrets Tree[]? In place of those of the flag.
---@field namespace string? The ApplicationSet's.
---@field where Where?

---@param query argo.ClusterQuery
---@return argo.Cluster[]
function clusters.find(query)
  local matches = selector.compile(query.selector or {}, false)
  local secrets = query.secrets and find_secrets(query.secrets, {}) or given_secrets()
  local remedy = "give Argo CD's cluster Secrets with --cluster-secrets FILE"
  if not secrets and query.selector then
    report.fail(query.where, "no clusters are known to select from; %s", remedy)
  elseif not secrets then
    report.warn(query.where, "only the cluster %s is known; %s", installation.LOCAL_NAME, remedy)
  end

  local found = matching(visible(secrets or {}, query.namespace), matches)
  local adds_local = not query.selector
  for _, cluster in ipairs(found) do
    adds_local = adds_local and cluster.server ~= installation.LOCAL_SERVER
  end
  if adds_local then
    local name, server = installation.LOCAL_NAME, installation.LOCAL_SERVER
    local own = { name = name, nameNormalized = name, server = server, project = "" }
    found[#found + 1] = query.where and host.located(own, query.where) or tree.copy(own)
  end
  return found
end

---@class argo.ClusterSelector
---@field name? string A glob.
---@field labels? table<string, string>
---@field matchLabels? table<string, string> The same as `labels`.
---@field matchExpressions? { key: string, operator: string, values: string[]? }[]

local SELECTOR_RULES =
  { name = "string", labels = "map", matchLabels = "map", matchExpressions = "list" }

---The clusters of --cluster-secrets, as the clusters generator gives them, without credentials.
---
---    for _, cluster in ipairs(argo.clusters { labels = { env = "prod" } }) do
---      print(cluster.name, cluster.server, cluster.metadata.labels.region)
---    end
---@param wanted? argo.ClusterSelector
---@return argo.Cluster[]
function clusters.select(wanted)
  wanted = check.options("argo.clusters", wanted, SELECTOR_RULES, "selector field")
  local spec = types.decode("Selector", {
    matchLabels = merge.deep(wanted.matchLabels or {}, wanted.labels or {}),
    matchExpressions = wanted.matchExpressions,
  })
  local selected = {}
  for _, cluster in ipairs(clusters.find { selector = next(spec) and spec }) do
    if encoding.matches_glob(cluster.name, wanted.name or "*") then
      local plain = types.untyped(cluster)
      tree.ensure(plain, "metadata.labels")
      tree.ensure(plain, "metadata.annotations")
      selected[#selected + 1] = plain
    end
  end
  return check.as_list(selected)
end

return clusters
