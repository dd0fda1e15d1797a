-- A pod reads its environment once, so new settings reach it only if its template changes too.

local encoding = require "host.encoding"
local fields = require "k8s.fields"
local links = require "k8s.links"
local lists = require "runtime.lists"
local metadata = require "k8s.metadata"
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

---@param workloads Tree[]
---@param resources Tree[]
---@return table<Tree, Tree[]> read By workload, the settings that its pods read, each once.
local function settings_read(workloads, resources)
  local read, is_read = {}, {}
  links.each(workloads, resources, function(link, targets)
    local doc, field = link.referrer, link.field --[[@as fields.Reference]]
    if field.is_read and targets[1] then
      read[doc], is_read[doc] = read[doc] or {}, is_read[doc] or {}
      for _, target in ipairs(targets) do
        if not is_read[doc][target] then
          is_read[doc][target] = true
          table.insert(read[doc], target)
        end
      end
    end
  end)
  return read
end

---@param settings Tree[]
---@param digests table<Tree, string> Those already computed.
---@return string
local function checksum_of(settings, digests)
  local parts = {}
  for position, doc in ipairs(settings) do
    digests[doc] = digests[doc] or digest_of(doc)
    parts[position] = digests[doc]
  end
  return encoding.sha256(table.concat(parts))
end

---Annotates each pod template with a hash of the ConfigMaps and Secrets in `docs` that it reads
---through env, envFrom, volumes and projected volumes. Put it after the stages that change them.
---@param docs Tree[]
---@return Tree[] docs
function checksum.checksum(docs)
  local resources = selection.editable("k8s.checksum", docs)
  local workloads = lists.filter(resources, function(doc)
    return fields.POD_TEMPLATES[doc.kind] and doc.kind ~= "Pod"
  end)
  local read, digests = settings_read(workloads, resources), {}
  for _, doc in ipairs(workloads) do
    local template = read[doc] and resource.pod_template(doc)
    if template then
      local value = checksum_of(read[doc], digests)
      metadata.apply(template, "metadata/annotations", tree.copy { [ANNOTATION] = value })
    end
  end
  return docs
end

return checksum
