-- Makes findings. They are plain data, so that a worker can send them to its parent.

local resource = require "k8s.resource"
local sandbox = require "runtime.sandbox"
local tree = require "host.tree"

local findings = {}

---@class validate.Finding
---@field severity "error"|"warning"|"note" A note stands for one resource that has no schema.
---@field rule string
---@field message string In a note, the kind.
---@field path string?
---@field resource string? Such as "Deployment/web in shop".
---@field application string?
---@field file string?
---@field line integer?
---@field column integer?
---@field excerpt string? The line of source.
---@field value_from string? "file:line" of the value that a template printed there.
---@field recipe string? "file:line" of the call that emitted the resource, or made the finding.

local SKIP_ANNOTATION = 'metadata.annotations["gitops-lua/skip-rules"]'

---@param doc Tree
---@return boolean
function findings.is_secret(doc)
  return type(doc.kind) == "string" and doc.kind:lower() == "secret"
end

---@param rule string
---@param doc Tree?
---@return boolean
function findings.is_skipped(rule, doc)
  local names = doc and tree.get(doc, SKIP_ANNOTATION)
  names = table.concat(sandbox.flags.skip_rule, ",")
    .. ","
    .. (type(names) == "string" and names or "")
  for name in names:gmatch "[^,%s]+" do
    if name == rule then
      return true
    end
  end
  return false
end

---@param origin schema.Origin?
---@return string?
function findings.place(origin)
  return origin and (origin.line > 0 and ("%s:%d"):format(origin.file, origin.line) or origin.file)
end

---@param raw schema.Finding
---@param doc Tree? The resource, if that is known.
---@return validate.Finding
function findings.new(raw, doc)
  local origin = raw.origin or {}
  return {
    severity = "error",
    rule = raw.rule,
    message = raw.message,
    path = raw.path,
    resource = doc and resource.describe(doc),
    file = origin.file,
    line = origin.line,
    column = origin.column,
    excerpt = doc and not findings.is_secret(doc) and origin.excerpt or nil,
    value_from = findings.place(origin.value_from),
  }
end

return findings
