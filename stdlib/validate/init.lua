-- Finds what a cluster would refuse, and ends a run that has such findings.
--
-- A command that checks its own documents, as `render` does for each Application, goes like this:
--
--     validate.add(validate.check(resources, { application = name }))
--     return deliver(flags, { is_checked = true }) -- or: if not validate.conclude() then return 1 end

local lists = require "runtime.lists"
local process = require "host.process"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"

local validate = {}

local LOCAL_CONFIG = 'metadata.annotations["config.kubernetes.io/local-config"]'

---@class validate.Options
---@field application? string Whose resources these are. A duplicate is then only a warning.
---@field manifests? boolean They are meant to be resources, so a missing `kind` is a finding.
---@field places? table<Tree, string> By document: the line of the recipe that emitted it.

---@type validate.Finding[]
local pending = {}

---Reads --schema, and warns of a misspelt --skip-rule. Any other name may be that of a policy.
---@param flags cli.Flags
function validate.configure(flags)
  for _, path in ipairs(flags.schema) do
    require("validate.supplied").load(path)
  end
  local known = require("validate.rule_set").NAMES
  for name in table.concat(flags.skip_rule, ","):gmatch "[^,%s]+" do
    local hint = report.hint(name, known)
    if hint ~= "" and not lists.has(known, name) then
      report.warn(nil, "--skip-rule: no built-in rule is named '%s'%s", name, hint)
    end
  end
end

---Finds nothing under --no-validate.
---@param docs any[] Trees. Those that are no resources pass.
---@param options? validate.Options
---@return validate.Finding[] findings Plain data.
function validate.check(docs, options)
  if sandbox.flags.no_validate or #docs == 0 then
    return {}
  end
  return require "validate.inspect"(docs, options or {})
end

---An object that is marked as local only configures kustomize or kpt, which drop it.
---@param doc any
---@return boolean
function validate.is_for_cluster(doc)
  local mark = type(doc) == "table" and require("tree").get(doc, LOCAL_CONFIG) or "false"
  return tostring(mark) == "false"
end

---@param docs any[]
---@return boolean
function validate.has_resource(docs)
  for _, doc in ipairs(docs) do
    if type(doc) == "table" and doc.kind then
      return true
    end
  end
  return false
end

---@param found validate.Finding[]
---@return boolean
function validate.has_errors(found)
  for _, finding in ipairs(found) do
    if finding.severity == "error" then
      return true
    end
  end
  return false
end

---Keeps findings for `conclude`.
---@param found validate.Finding[]
function validate.add(found)
  lists.append(pending, found)
end

---Writes findings to standard error.
---@param found validate.Finding[]
---@return boolean passed None is an error.
function validate.report(found)
  if #found > 0 then
    report.write(require("validate.display").text(found, process.errors_go_to_terminal()))
  end
  return not validate.has_errors(found)
end

local has_policy = false

---The global `finding`; see policy.lua.
---@param node Tree
---@param message string
---@param path? string
---@param options? { rule: string? }
function validate.finding(node, message, path, options)
  has_policy = true
  require("validate.policy").finding(node, message, path, options)
end

---Returns the findings that were added and those of `finding`, and forgets them.
---@param docs? any[] Where to look for the resources that the latter are about.
---@return validate.Finding[]
function validate.take(docs)
  validate.add(has_policy and require("validate.policy").take(docs or {}) or {})
  local found = pending
  pending = {}
  return found
end

---Reports what `take` gives. If it returns false, the run must exit 1 with no output.
---@param docs? any[]
---@return boolean passed
function validate.conclude(docs)
  return validate.report(validate.take(docs))
end

return validate
