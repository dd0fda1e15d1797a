-- gitops-lua post-render: edits and validates the manifests that Helm has rendered.

local commit = require "runtime.commit"
local documents = require "runtime.documents"
local filter = require "cli.filter"
local findings_in = require "render.findings"
local output = require "runtime.output"
local resources = require "render.resources"
local validate = require "validate"

---@param flags cli.Flags
---@return integer status
return function(flags)
  local recipe = filter.open("post-render", flags)
  local docs = resources.append({}, documents.append({}, documents.read_input().stream))
  if recipe then
    docs = filter.run(filter.file(recipe), docs)
  end
  return validate.report(findings_in(docs)) and commit.finish(output.format(docs, "yaml")) or 1
end
