-- gitops-lua explain: where a field of a rendered resource came from, and what it replaced.

local Search = require "explain.search"
local answer = require "explain.answer"
local explain = require "explain"
local grants = require "cli.grants"
local inputs = require "render.inputs"
local process = require "host.process"
local report = require "runtime.report"
local secrets = require "runtime.secrets"

---@param flags cli.Flags
---@return integer status
return function(flags)
  local paths = flags.operands
  if #paths < 3 then
    report.fail(
      nil,
      "explain needs a path, a resource and a field, as in: explain apps/ Deployment/web spec.replicas"
    )
  end
  if flags.write or flags.output or flags.dry_run or flags.shard then
    report.fail(nil, "explain takes no -w, -o, --dry-run or --shard")
  end
  local field, wanted = table.remove(paths), table.remove(paths)
  local search = Search.new(wanted, field, flags)
  grants.add_roots(paths)
  grants.seal(flags)
  explain.enable()
  search:run(inputs.read(paths, flags))
  if not search.groups[1] then
    report.fail(nil, "%s", answer.not_found(search))
  end
  local format, groups = flags.format or "text", search.groups
  local text = format == "text" and answer.as_text(groups) or answer.as_data(groups, format)
  process.write(secrets.redact(text))
  return search.has_failed and 2 or 0
end
