-- A pod reads its environment once, so new settings reach it only if its template changes too.

local encoding = require "host.encoding"
local metadata = require "k8s.metadata"
local references = require "k8s.references"
local resource = require "k8s.resource"
local selection = require "k8s.selection"
local syntax = require "host.syntax"
local tree = require "tree"

local checksum = {}

local ANNOTATION = "gitops-lua/config-checksum"

---Covers the content alone, so that layout, labels and a new name restart nothing.
---@param doc Tree A ConfigMap or a Secret.
---@return string
local function digest_of(doc)
  local content = {}
  for _, field in ipairs { "data", "binaryData", "stringData" } do
    content[field] = tree.type(doc[field]) == "map" and next(doc[field]) and doc[field] or nil
  end
  return encoding.sha256(syntax.write_json(content, nil, true))
end

---@param doc Tree
---@param index resource.Index
---@param digests table<Tree, string> Those already computed.
---@return string? checksum Nil if it reads nothing that is in the index.
local function checksum_for(doc, index, digests)
  local read, is_read = {}, {}
  for _, link in ipairs(references.links(doc)) do
    for _, target in ipairs(link.is_read and references.targets(index, doc, link) or {}) do
      if not is_read[target] then
        is_read[target] = true
        digests[target] = digests[target] or digest_of(target)
        read[#read + 1] = digests[target]
      end
    end
  end
  return #read > 0 and encoding.sha256(table.concat(read)) or nil
end

---Annotates each pod template with a hash of the ConfigMaps and Secrets in `docs` that it reads
---through env, envFrom, volumes and projected volumes. Put it after the stages that change them.
---@param docs Tree[]
---@return Tree[] docs
function checksum.checksum(docs)
  local resources = selection.editable("k8s.checksum", docs)
  local index, digests = resource.index(resources), {}
  for _, doc in ipairs(resources) do
    local template = doc.kind ~= "Pod" and references.pod_template(doc)
    local value = template and checksum_for(doc, index, digests)
    if template and value then
      metadata.apply(template, "metadata/annotations", tree.copy { [ANNOTATION] = value })
    end
  end
  return docs
end

return checksum
