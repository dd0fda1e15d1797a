-- A recipe's own findings.

local check = require "runtime.check"
local findings = require "validate.findings"
local paths = require "validate.paths"
local report = require "runtime.report"
local schemas = require "host.schema"
local tree = require "host.tree"

local policy = {}

---@class policy.Entry: schema.Finding
---@field node_place string? Tells the node from others, in the copy that was emitted too.
---@field doc Tree?
---@field recipe string

---@type policy.Entry[]
local entries = {}

---@param node Tree
---@return string?
local function place_of(node)
  local origin = tree.origin(node, "")
  return origin and ("%s:%d:%d"):format(origin.file, origin.line, origin.column)
end

---Reports a breach of your own policy. The run goes on, and fails at its end.
---
---    finding(container, "pin the image to a version", "image", { rule = "no-latest" })
---@param node Tree A resource, or a map or a list in one.
---@param message string
---@param path? string From `node` to the field at fault.
---@param options? { rule: string? } The rule's name is "policy" by default.
function policy.finding(node, message, path, options)
  if type(node) ~= "table" then
    report.fail(
      nil,
      "finding: a map or a list knows its place, but %s does not; pass its parent, and a path",
      check.describe(node)
    )
  end
  check.argument("finding", "the message", message, "string")
  check.argument("finding", "the path", path or "", "string")
  options = check.options("finding", options, { rule = "string" })
  node = tree.kind(node) and node or tree.copy(node)
  entries[#entries + 1] = {
    rule = options.rule or "policy",
    message = message,
    path = path or "",
    origin = schemas.origin(node, path or ""),
    node_place = place_of(node),
    doc = node.kind and node.metadata and node,
    recipe = report.place(),
  }
end

---The resource and the path of each place; false where several nodes have the same one.
---@param docs any[]
---@return table<string, { doc: Tree, path: string }|false>
local function index_places(docs)
  local homes = {}
  for _, doc in ipairs(docs) do
    if tree.kind(doc) == "map" and doc.kind and not doc.items then
      paths.walk(doc, "", function(node, path)
        local place = place_of(node) or ""
        homes[place] = homes[place] == nil and { doc = doc, path = path }
      end)
    end
  end
  return homes
end

---Returns the findings made so far, and forgets them.
---@param docs any[] Where to look for the resource that each is about.
---@return validate.Finding[]
function policy.take(docs)
  local found, homes = {}, nil
  for _, entry in ipairs(entries) do
    if not entry.doc and entry.node_place then
      homes = homes or index_places(docs)
      local home = homes[entry.node_place]
      if home then
        entry.doc, entry.path = home.doc, paths.join(home.path, entry.path)
      end
    end
    if not findings.is_skipped(entry.rule, entry.doc) then
      found[#found + 1] = findings.new(entry, entry.doc)
      found[#found].recipe = entry.recipe
    end
  end
  entries = {}
  return found
end

return policy
