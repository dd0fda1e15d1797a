-- Renames resources and moves them between namespaces, with the references to them.

local check = require "runtime.check"
local edits = require "k8s.edits"
local fields = require "k8s.fields"
local host = require "host.fields"
local kinds = require "k8s.kinds"
local links = require "k8s.links"
local references = require "k8s.references"
local report = require "runtime.report"
local resource = require "k8s.resource"
local selection = require "k8s.selection"
local tree = require "tree"

local names = {}

---@param resources Tree[]
---@param side "prefix"|"suffix"
---@param text string
local function rename(resources, side, text)
  local inner, given = {}, tree.list(text)
  links.each(resources, resources, function(link, targets)
    inner[#inner + 1] = targets[1] and { holder = link.holder, key = link.key, target = targets[1] }
  end)
  for _, doc in ipairs(resources) do
    if resource.name(doc) and not fields.FIXED_NAMES[doc.kind] then
      host.edit(doc, edits.path "metadata/name", side, given, 1)
    end
  end
  for _, link in ipairs(inner) do
    references.write(link, "name", link.target.metadata)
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

---@param link references.Link
---@param target Tree
---@return boolean
local function states_namespace_of(link, target)
  local stated = link.holder.namespace
  local needs_one = link.key == "name" and (stated or not kinds.is_namespaced(link.referrer))
  -- An install file leaves its own namespace open, but does not mean one of the system's.
  local is_the_systems = not resource.namespace(target) and tostring(stated):find "^kube%-"
  return needs_one and not is_the_systems and kinds.is_namespaced(target)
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
  local given = tree.copy { namespace = name }
  links.each(resources, resources, function(link, targets)
    if targets[1] and states_namespace_of(link, targets[1]) then
      references.write(link, "namespace", given)
    end
  end)
  ---@type edits.Move
  local move = {
    from = given,
    key = "namespace",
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
