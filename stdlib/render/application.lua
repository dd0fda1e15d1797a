-- One Application: where it deploys to, and what.

local Source = require "render.source"
local installation = require "argo.installation"
local kinds = require "k8s.kinds"
local owners = require "runtime.owners"
local paths = require "runtime.paths"
local report = require "runtime.report"
local resource = require "k8s.resource"
local resources = require "render.resources"
local sandbox = require "runtime.sandbox"
local tree = require "tree"
local types = require "argo.types"

---@class render.Application
---@field doc Tree
---@field name string
---@field namespace string Its own.
---@field destination { name: string?, server: string?, namespace: string? }
---@field owner render.Owner
---@field set Tree? In a fleet: the ApplicationSet that made it.
---@field parent render.Application? In a fleet: what deploys it, or its set.
local Application = {}
Application.__index = Application

---@param doc any
---@return "Application"|"ApplicationSet"|nil
function Application.kind_of(doc)
  local kind = type(doc) == "table" and doc.kind
  local is_ours = kind == "Application" or kind == "ApplicationSet"
  return is_ours and kinds.group_of(doc) == "argoproj.io" and kind or nil
end

---@type table<string, string>?
local names_by_server

---@param server string
---@return string
local function cluster_at(server)
  if not names_by_server then
    names_by_server = { [installation.LOCAL_SERVER] = installation.LOCAL_NAME }
    local has_secrets = #sandbox.flags.cluster_secrets > 0
    for _, cluster in ipairs(has_secrets and require("argo.clusters").select() or {}) do
      local address = paths.without_final_slashes(cluster.server)
      names_by_server[address] = cluster.name ~= "" and cluster.name or nil
    end
  end
  server = paths.without_final_slashes(server)
  return names_by_server[server] or (server:gsub("^%a+://", ""))
end

---@param doc Tree
---@return render.Application
function Application.new(doc)
  local name = resource.name(doc)
  if not name then
    report.fail({ doc, "metadata.name" }, "an Application needs a name")
  end
  ---@cast name string
  local destination = types.decode("Destination", tree.get(doc, "spec.destination", {}))
  if not destination.name and not destination.server then
    local where = { doc, "spec.destination" }
    report.fail(
      where,
      "the Application %s has no cluster; give destination a name or a server",
      name
    )
  end
  local namespace = resource.namespace(doc) or installation.NAMESPACE
  return setmetatable({
    doc = doc,
    name = name,
    namespace = namespace,
    destination = destination,
    owner = owners.named(destination.name or cluster_at(destination.server), namespace, name),
  }, Application)
end

---"the Application web on dev (apps/web.yaml:4)"
---@return string
function Application:describe()
  local place = report.place { self.doc, "metadata.name" }
  return ("the Application %s on %s%s"):format(
    self.name,
    self.owner.cluster,
    place ~= "" and (" (%s)"):format(place) or ""
  )
end

---Whether it deploys to the cluster that Argo CD runs in.
---@return boolean
function Application:is_local()
  return self.owner.cluster == installation.LOCAL_NAME
    or self.destination.server == installation.LOCAL_SERVER
end

---Whether it deploys to where Applications are kept, as an app of apps does.
---@return boolean
function Application:looks_like_parent()
  local namespace = self.destination.namespace
  return namespace == self.namespace
    or namespace == installation.NAMESPACE
    or not namespace and self:is_local()
end

---@return Tree[] specs Decoded.
function Application:source_specs()
  local dry = tree.get(self.doc, "spec.sourceHydrator.drySource")
  if dry then
    return { types.decode("DrySource", dry) }
  end
  local specs = {}
  for position, spec in ipairs(types.decode("list Source", tree.get(self.doc, "spec.sources", {}))) do
    specs[position] = spec
  end
  if #specs > 0 then
    return specs
  elseif not tree.get(self.doc, "spec.source") then
    report.fail({ self.doc, "spec" }, "there is nothing to deploy; give source or sources")
  end
  return { types.decode("Source", self.doc.spec.source) }
end

---One that does not only holds files for the others.
---@param spec Tree
---@return boolean
local function gives_resources(spec)
  return (spec.path or spec.chart or spec.repoURL:find "^oci://") ~= nil
end

---The sources that give resources.
---@return render.Source[]
function Application:sources()
  local specs, found = self:source_specs(), {}
  local references = Source.references_of(specs)
  for _, spec in ipairs(specs) do
    if gives_resources(spec) then
      found[#found + 1] = Source.new(self, spec, references)
    elseif not tree.get(self.doc, "spec.sources[1]") then
      report.fail(
        spec,
        "this source needs a path or a chart; the root of a repository is `path: .`"
      )
    end
  end
  return found
end

---Does the work that Applications share, such as downloading, so that workers inherit it.
function Application:prepare()
  for _, spec in ipairs(self:source_specs()) do
    if gives_resources(spec) then
      Source.prepare(self, spec)
    end
  end
end

---@return Tree[] docs What Argo CD would apply, but for its tracking annotation.
function Application:render()
  local docs = {}
  for _, source in ipairs(self:sources()) do
    resources.append(docs, source:render())
  end
  docs = resources.place(docs, self.destination)
  for _, doc in ipairs(docs) do
    owners.mark(doc, self.owner)
  end
  return docs
end

---Names the Application in an error of its own.
---@param problem string
---@return string
function Application:blame(problem)
  return report.add_note(problem, "in " .. self:describe())
end

return Application
