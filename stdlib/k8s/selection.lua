-- Choosing resources. The items of a `kind: List` count as resources of their own.

local check = require "runtime.check"
local deletions = require "runtime.deletions"
local facade = require "runtime.facade"
local host = require "host.tree"
local kinds = require "k8s.kinds"
local lists = require "runtime.lists"
local report = require "runtime.report"
local resource = require "k8s.resource"
local selectors = require "k8s.selectors"

local selection = {}

---@param doc any
---@return Tree? items Nil unless it is a List.
function selection.items_of(doc)
  local is_list = type(doc) == "table" and type(doc.kind) == "string" and doc.kind:find "List$"
  return is_list and check.type_of(doc.items) == "list" and doc.items or nil
end

---@param docs Tree[]
---@param found Tree[]
---@return Tree[] found
local function gather(docs, found)
  for _, doc in ipairs(docs) do
    if selection.items_of(doc) then
      gather(doc.items, found)
    elseif check.type_of(doc) == "map" then
      found[#found + 1] = doc
    end
  end
  return found
end

---@param caller string
---@param docs any
local function check_documents(caller, docs)
  if check.type_of(docs) == "map" and docs.kind then
    report.fail(
      nil,
      "%s takes a list of documents; put the one you have in braces: { doc }",
      caller
    )
  end
  check.argument(caller, "the documents", docs, "list")
end

---The resources in `docs`, ready to edit. A plain table becomes a tree, since its parts may be
---shared with other tables; whoever holds the table still sees the edits.
---@param caller string
---@param docs Tree[]
---@return Tree[]
function selection.editable(caller, docs)
  check_documents(caller, docs)
  for position, doc in ipairs(docs) do
    if type(doc) == "table" and not host.kind(doc) then
      docs[position] = host.copy(doc)
      facade(doc, docs[position])
    end
  end
  local resources = {}
  for _, doc in ipairs(gather(docs, {})) do
    if doc.kind == "CustomResourceDefinition" then
      kinds.learn(doc)
    end
    resources[#resources + 1] = type(doc.kind) == "string" and doc or nil
  end
  return resources
end

---The same without kustomizations, which a folder holds too, but which no cluster gets.
---@param caller string
---@param docs Tree[]
---@return Tree[]
function selection.deployable(caller, docs)
  return lists.filter(selection.editable(caller, docs), function(doc)
    local is_kustomization = doc.kind == "Kustomization" and not doc.apiVersion
      or kinds.group_of(doc) == "kustomize.config.k8s.io"
    return not is_kustomization
  end)
end

---Names some resources with their places, for a message.
---@param resources Tree[]
---@return string
function selection.describe(resources)
  local names = {}
  for position, doc in ipairs(resources) do
    local place = report.place(doc)
    names[position] = resource.describe(doc) .. (place ~= "" and " at " .. place or "")
  end
  return report.first_of(names, 5)
end

---Makes `docs` hold `others` and nothing else.
---@param docs Tree[]
---@param others Tree[]
function selection.refill(docs, others)
  table.move(others, 1, #others, 1, docs)
  for position = #docs, #others + 1, -1 do
    docs[position] = nil
  end
end

---Removes documents, and items of Lists.
---@param docs Tree[]
---@param should_go fun(doc: any): boolean?
function selection.remove(docs, should_go)
  local goes = {}
  for _, doc in ipairs(docs) do
    if selection.items_of(doc) then
      selection.remove(doc.items, should_go)
    elseif should_go(doc) then
      goes[doc] = true
    end
  end
  -- A stable sort moves the entries of a tree, where assignment would copy them.
  table.sort(docs, function(a, b)
    return goes[b] and not goes[a] or false
  end)
  while #docs > 0 and goes[docs[#docs]] do
    docs[#docs] = nil
  end
end

---Gives a resource other content, and leaves the text of the fields that stay the same.
---@param doc Tree
---@param content Tree
function selection.replace(doc, content)
  for key in pairs(doc) do
    if content[key] == nil then
      doc[key] = nil
    end
  end
  for key, value in pairs(content) do
    doc[key] = value
  end
end

---The resources that match, of which there may be none.
---
---    k8s.find(docs, { kind = "Deployment", name = "argocd-*" })
---@param docs Tree[]
---@param selector k8s.Selector
---@return Tree[]
function selection.find(docs, selector)
  check_documents("k8s.find", docs)
  return check.as_list(selectors.required("k8s.find", gather(docs, {}), selector, true))
end

---The one resource that matches. Several are an error, and so is none unless it is optional.
---@param docs Tree[]
---@param selector k8s.Selector
---@param options? EditOptions
---@return Tree
function selection.one(docs, selector, options)
  check_documents("k8s.one", docs)
  local found =
    selectors.required("k8s.one", gather(docs, {}), selector, check.optional("k8s.one", options))
  if #found > 1 then
    report.fail(
      nil,
      "k8s.one: %d resources match: %s; narrow the selector",
      #found,
      selection.describe(found)
    )
  end
  return found[1]
end

---@param caller string
---@param keeps_matches boolean
---@param docs Tree[]
---@param selector k8s.Selector
---@param options? EditOptions
---@return Tree[] docs
local function shorten(caller, keeps_matches, docs, selector, options)
  check_documents(caller, docs)
  local is_match = lists.as_set(
    selectors.required(caller, gather(docs, {}), selector, check.optional(caller, options))
  )
  selection.remove(docs, function(doc)
    local goes = (is_match[doc] or false) ~= keeps_matches
    if goes then
      deletions.note(doc)
    end
    return goes
  end)
  return docs
end

---Keeps only the resources that match.
---@param docs Tree[]
---@param selector k8s.Selector
---@param options? EditOptions
---@return Tree[] docs
function selection.filter(docs, selector, options)
  return shorten("k8s.filter", true, docs, selector, options)
end

---Removes the resources that match.
---@param docs Tree[]
---@param selector k8s.Selector
---@param options? EditOptions
---@return Tree[] docs
function selection.reject(docs, selector, options)
  return shorten("k8s.reject", false, docs, selector, options)
end

---Calls `edit` on each resource that matches.
---
---    k8s.each(docs, { kind = "Deployment" }, function(d) d.spec.paused = true end)
---@param docs Tree[]
---@param selector k8s.Selector
---@param edit fun(doc: Tree): Tree? Edits its argument, or returns the resource to replace it.
---@param options? EditOptions
---@return Tree[] docs
function selection.each(docs, selector, edit, options)
  selection.editable("k8s.each", docs)
  local found =
    selectors.required("k8s.each", gather(docs, {}), selector, check.optional("k8s.each", options))
  check.argument("k8s.each", "the edit", edit, "function")
  for _, doc in ipairs(found) do
    local result = edit(doc)
    if result ~= doc and type(result) == "table" and result.kind and result.metadata then
      selection.replace(doc, result)
    end
  end
  return docs
end

---Appends copies of one document or of several.
---@param docs Tree[]
---@param more Tree|Tree[]
---@return Tree[] docs
function selection.add(docs, more)
  check_documents("k8s.add", docs)
  check.argument("k8s.add", "what it adds", more, "table")
  more = check.is(more, "list") and more or { more }
  for position = 1, #more do
    check.argument("k8s.add", "each document", more[position], "map")
    docs[#docs + 1] = host.copy(more[position])
  end
  return docs
end

return selection
