-- Replica counts and images.

local check = require "runtime.check"
local edits = require "k8s.edits"
local fields = require "k8s.fields"
local host = require "host.fields"
local images = require "k8s.images"
local report = require "runtime.report"
local selection = require "k8s.selection"
local selectors = require "k8s.selectors"
local tree = require "tree"

local workloads = {}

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
    selectors.required("k8s.replicas", selection.editable("k8s.replicas", docs), selector, optional)
  check.argument("k8s.replicas", "the count", count, "integer")
  if count < 0 then
    report.fail(nil, "k8s.replicas: the count cannot be negative")
  end
  local has_scaled, given = false, tree.list(count)
  for _, doc in ipairs(found) do
    if fields.SCALED_KINDS[doc.kind] ~= nil or tree.get(doc, "spec.replicas") then
      host.edit(doc, edits.path "spec/replicas", "set", given, 1)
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

---@param changes table<string, k8s.Image>
local function check_images(changes)
  check.argument("k8s.images", "the images", changes, "map")
  for name, change in pairs(changes) do
    local caller = "k8s.images: " .. name
    check.options(caller, change, { name = "string", tag = "any", digest = "string" }, "field")
    if change.tag ~= nil and math.type(change.tag) ~= "integer" then
      check.argument(caller, "tag", change.tag, "string")
    end
    if change.name and images.parse(change.name).name ~= change.name then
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
  local present, given = {}, tree.copy(changes)
  local rewrite = images.rewriter(function(reference)
    local image = images.parse(reference)
    present[image.name] = true
    local change = changes[image.name]
    return change
      and { reference = images.change(image, change), cause = given, cause_key = image.name }
  end)
  local searches = { images.search(fields.CONTAINER_LISTS) }
  for _, doc in ipairs(selection.editable("k8s.images", docs)) do
    rewrite(doc, doc.kind, searches)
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
