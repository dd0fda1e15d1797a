-- Renames resources and moves them between namespaces, with the references to them.

local check = require "runtime.check"
local edits = require "k8s.edits"
local fields = require "k8s.fields"
local host = require "host.fields"
local kinds = require "k8s.kinds"
local references = require "k8s.references"
local report = require "runtime.report"
local resource = require "k8s.resource"
local selection = require "k8s.selection"
local tree = require "tree"

local names = {}

---The links whose targets are among the resources. They are all found before any name changes.
---@param resources Tree[]
---@return { link: references.Link, from: Tree, target: Tree }[]
local function inner_links(resources)
  local index, found = resource.index(resources), {}
  for _, doc in ipairs(resources) do
    for _, link in ipairs(references.links(doc)) do
      local target = references.targets(index, doc, link)[1]
      if target then
        found[#found + 1] = { link = link, from = doc, target = target }
      end
    end
  end
  return found
end

---@param resources Tree[]
---@param side "prefix"|"suffix"
---@param text string
local function rename(resources, side, text)
  local links, given = inner_links(resources), tree.list(text)
  for _, doc in ipairs(resources) do
    if resource.name(doc) and not fields.FIXED_NAMES[doc.kind] then
      host.edit(doc, edits.path "metadata/name", side, given, 1)
    end
  end
  for _, found in ipairs(links) do
    host.copy(found.link.holder, found.link.key, found.target.metadata, "name")
  end
end

---Puts `text` before the name of each resource, and of each reference to one of them.
---Namespaces, CRDs and APIServices keep their names.
---@param docs Tree[]
---@param text string
---@return Tree[] docs
function names.prefix(docs, text)
  check.argument("k8s.prefix", "the prefix", text, "string")
  rename(selection.deployable("k8s.prefix", docs), "prefix", text)
  return docs
end

---As `k8s.prefix`, after the name.
---@param docs Tree[]
---@param text string
---@return Tree[] docs
function names.suffix(docs, text)
  check.argument("k8s.suffix", "the suffix", text, "string")
  rename(selection.deployable("k8s.suffix", docs), "suffix", text)
  return docs
end

---@param resources Tree[]
---@param name string
local function move_links(resources, name)
  for _, found in ipairs(inner_links(resources)) do
    local holder = found.link.holder
    local needs_one = found.link.key == "name"
      and (holder.namespace or not kinds.is_namespaced(found.from))
    -- An install file leaves its own namespace open, but does not mean one of the system's.
    local is_the_systems = not resource.namespace(found.target)
      and tostring(holder.namespace):find "^kube%-"
    if needs_one and not is_the_systems and kinds.is_namespaced(found.target) then
      holder.namespace = name
    end
  end
end

---Each namespace has an account named default, which no file declares.
---@param resources Tree[]
---@return fun(subject: Tree): boolean? takes_subject
local function default_accounts_of(resources)
  local is_left = {}
  for _, doc in ipairs(resources) do
    if kinds.is_namespaced(doc) then
      is_left[resource.namespace(doc) or "default"] = true
    end
  end
  return function(subject)
    return subject.name == "default"
      and subject.kind == "ServiceAccount"
      and is_left[subject.namespace]
  end
end

---Moves every namespaced resource, and the references that state its namespace, such as the
---subjects of bindings and the Services of webhooks. CRDs say which custom resources have one.
---@param docs Tree[]
---@param name string
---@return Tree[] docs
function names.namespace(docs, name)
  check.argument("k8s.namespace", "the namespace", name, "string")
  if name == "" then
    report.fail(nil, "k8s.namespace: the namespace is empty")
  end
  local resources = selection.deployable("k8s.namespace", docs)
  move_links(resources, name)
  ---@type edits.Move
  local move = {
    from = tree.list(name),
    key = 1,
    edit = "set",
    takes_subject = default_accounts_of(resources),
  }
  for _, doc in ipairs(resources) do
    local is_namespaced = kinds.is_namespaced(doc)
    if is_namespaced and doc.kind:find "^Cluster%u" and not kinds.is_known(doc) then
      report.warn(
        doc,
        "%s gets a namespace; if its kind has none, give its CRD with --schema",
        resource.describe(doc)
      )
    end
    edits.move(move, doc, doc.kind, is_namespaced)
  end
  return docs
end

return names
