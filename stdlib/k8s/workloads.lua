-- Replica counts and images.

local check = require "runtime.check"
local fields = require "k8s.fields"
local host = require "host.tree"
local report = require "runtime.report"
local selection = require "k8s.selection"
local tree = require "tree"

local workloads = {}

local SCALED_KINDS = {
  Deployment = true,
  DeploymentConfig = true,
  ReplicaSet = true,
  ReplicationController = true,
  Rollout = true,
  StatefulSet = true,
}

---Sets the replica count of the workloads that match. A Service of the same name is left alone.
---
---    k8s.replicas(docs, { name = "web" }, 3)
---@param docs Tree[]
---@param selector k8s.Selector
---@param count integer
---@param options? EditOptions
---@return Tree[] docs
function workloads.replicas(docs, selector, count, options)
  local optional = check.optional("k8s.replicas", options)
  local found =
    selection.required("k8s.replicas", selection.editable("k8s.replicas", docs), selector, optional)
  check.argument("k8s.replicas", "the count", count, "integer")
  if count < 0 then
    report.fail(nil, "k8s.replicas: the count cannot be negative")
  end
  local has_scaled = false
  for _, doc in ipairs(found) do
    if SCALED_KINDS[doc.kind] or tree.get(doc, "spec.replicas") then
      tree.set(doc, "spec.replicas", count)
      has_scaled = true
    end
  end
  if not has_scaled and not optional then
    report.fail(
      found[1],
      "k8s.replicas: nothing that matches has replicas: %s",
      selection.describe(found)
    )
  end
  return docs
end

---@class k8s.Image
---@field name? string
---@field tag? string|integer A new tag drops the old digest, which would override it.
---@field digest? string A new digest drops the old tag.

---@param reference string Such as example.com:5000/web:1.4@sha256:...
---@return k8s.Image
function workloads.parse_image(reference)
  local rest, digest = reference:match "^([^@]*)@(.*)$"
  local name, tag = (rest or reference):match "^(.*):([^:/]*)$"
  return { name = name or rest or reference, tag = tag, digest = digest }
end

---@param image k8s.Image
---@param change k8s.Image
---@return string
function workloads.change_image(image, change)
  local version = (change.tag or change.digest) and change or image
  return (change.name or image.name)
    .. (version.tag and ":" .. version.tag or "")
    .. (version.digest and "@" .. version.digest or "")
end

---The containers of a resource, wherever it has them: custom resources hold pods in many places.
---@param doc Tree
---@param lists? string[] The keys to look under, if not all that hold containers.
---@return Tree[]
function workloads.containers(doc, lists)
  local containers = {}
  lists = lists or fields.CONTAINER_LISTS
  for _, key in ipairs(doc.kind ~= "CustomResourceDefinition" and lists or {}) do
    for _, list in ipairs(host.gather(doc, key)) do
      for _, container in ipairs(list) do
        local has_image = host.kind(container) and type(container.image) == "string"
        containers[#containers + 1] = has_image and container or nil
      end
    end
  end
  return containers
end

---@param changes table<string, k8s.Image>
local function check_images(changes)
  check.argument("k8s.images", "the images", changes, "map")
  for name, change in pairs(changes) do
    local caller = "k8s.images: " .. name
    check.options(caller, change, { name = "string", tag = "any", digest = "string" }, "field")
    if change.tag ~= nil and math.type(change.tag) ~= "integer" then
      check.argument(caller, "tag", change.tag, "string")
    end
    if change.name and workloads.parse_image(change.name).name ~= change.name then
      report.fail(
        nil,
        "%s: the name '%s' holds a tag or digest; give that as tag or digest",
        caller,
        change.name
      )
    elseif next(change) == nil then
      report.fail(nil, "%s: give a new name, tag or digest", caller)
    end
  end
end

---Changes the images of containers. Each key is an image's name, without its tag or digest.
---
---    k8s.images(docs, { ["example.com/web"] = { tag = "1.5.0" } })
---@param docs Tree[]
---@param changes table<string, k8s.Image>
---@param options? EditOptions
---@return Tree[] docs
function workloads.images(docs, changes, options)
  local optional = check.optional("k8s.images", options)
  check_images(changes)
  local present = {}
  for _, doc in ipairs(selection.editable("k8s.images", docs)) do
    for _, container in ipairs(workloads.containers(doc)) do
      local image = workloads.parse_image(container.image)
      present[image.name] = true
      if changes[image.name] then
        container.image = workloads.change_image(image, changes[image.name])
      end
    end
  end
  for name in pairs(optional and {} or changes) do
    if not present[name] then
      local hint = next(present) and report.choices(name, report.keys(present)) or ""
      report.fail(nil, "k8s.images: no container has the image '%s'%s", name, hint)
    end
  end
  return docs
end

return workloads
