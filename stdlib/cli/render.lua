-- gitops-lua render: from whatever the paths hold to what Argo CD would deploy.

local commit = require "runtime.commit"
local deliver = require "cli.deliver"
local findings_in = require "render.findings"
local folder = require "cli.folder"
local grants = require "cli.grants"
local inputs = require "render.inputs"
local lists = require "runtime.lists"
local output = require "runtime.output"
local paths = require "runtime.paths"
local report = require "runtime.report"
local scopes = require "render.scopes"
local target_of = require "cli.target"
local validate = require "validate"

local MOST_NAMES_LISTED = 20

---What a worker makes of the resources of one Application.
---@class cli.Product
---@field findings validate.Finding[]
---@field text string? For a stream.
---@field changes files.Change[]? For a folder.

---@class cli.Render
---@field flags cli.Flags
---@field choice render.Choice The same table.
---@field target cli.Target
---@field findings validate.Finding[]
---@field notes table<string, validate.Finding> By kind, since one is as good as another.
---@field left_out string[] The Applications and paths that failed or have findings.
---@field has_failed boolean
---@field folders table<string, true> Those of the Applications that gave their resources.
local Render = {}
Render.__index = Render

---@param flags cli.Flags
local function check_usage(flags)
  if #flags.operands == 0 then
    report.fail(nil, "render needs a path: a recipe, a file of Applications, a chart or a folder")
  elseif flags.write then
    report.fail(nil, "render cannot write its inputs back; use -o")
  elseif flags.dry_run and not flags.output then
    report.fail(nil, "--dry-run goes with -o")
  end
end

---Paths or flags that come to nothing are more likely a slip than meant.
---@param read render.Inputs
---@param flags cli.Flags
local function warn_of_unused(read, flags)
  local names, has_packages = table.concat(flags.operands, ", "), next(read.packages) ~= nil
  if flags.stop_at_apps and #read.applications == 0 then
    report.warn(nil, "there is no Application or ApplicationSet in %s", names)
  elseif not has_packages and not validate.has_resource(read.docs) then
    report.warn(nil, "there is no resource, Application or chart in %s", names)
  end
  if not has_packages and #flags.values + #flags.set + #flags.set_string > 0 then
    report.warn(nil, "--set and --values reach only a chart or a recipe among the paths")
  end
end

---@param findings validate.Finding[]
---@return boolean passed
function Render:keep(findings)
  for _, finding in ipairs(findings) do
    if finding.severity == "note" then
      self.notes[finding.message] = self.notes[finding.message] or finding
      finding = self.notes[finding.message]
    end
    table.insert(self.findings, finding)
  end
  return not validate.has_errors(findings)
end

---@param docs Tree[]
---@param owner render.Owner?
---@return string
function Render:format(docs, owner)
  local text = output.format(docs, self.target.format)
  if not owner or text == "" or self.target.format ~= "yaml" or self.flags.stop_at_apps then
    return text
  end
  text = text:gsub("^\u{FEFF}", ""):gsub("^%-%-%-\r?\n", "")
  return ("# Application: %s\n%s"):format(owner.folder, text)
end

---@param docs Tree[]
---@param owner render.Owner
---@param app render.Application?
---@return cli.Product
function Render:produce(docs, owner, app)
  local findings, target = findings_in(docs, owner, app), self.target
  if validate.has_errors(findings) then
    return { findings = findings }
  elseif target.folder then
    local own = paths.join(target.folder, owner.folder)
    return { findings = findings, changes = folder.plan(own, docs, target.format, owner.name) }
  end
  return { findings = findings, text = self:format(docs, owner) }
end

---@param product cli.Product
---@param owner render.Owner
function Render:take(product, owner)
  if not self:keep(product.findings) then
    table.insert(self.left_out, owner.name)
  elseif product.changes then
    commit.spool(product.changes)
    self.folders[owner.folder] = true
  else
    output.add_formatted(product.text)
  end
end

---@param name string?
function Render:fail(name)
  self.left_out[#self.left_out + 1] = name
  self.has_failed = true
end

---@return render.Inputs
function Render:read_paths()
  local flags, told = self.flags, {}
  local function pass_over(problem, path)
    -- A fault in a base fails each of its overlays.
    if not told[problem] then
      told[problem] = true
      report.write(problem .. "\n")
    end
    self:fail(path)
  end
  return inputs.read(flags.operands, flags, flags.keep_going and pass_over or nil)
end

---Takes the resources that no Application deploys.
---@param batches Tree[][]
function Render:take_unowned(batches)
  -- These share a folder, which would lose the files of any that are left out.
  local kept, all_passed = {}, not self.has_failed
  for _, docs in ipairs(batches) do
    if self:keep(findings_in(docs)) then
      lists.append(kept, docs)
    else
      all_passed = false
    end
  end
  if not self.target.folder then
    output.add_formatted(self:format(kept, nil))
  elseif all_passed then
    commit.spool(folder.plan(self.target.folder, kept, self.target.format))
  end
end

---@param read render.Inputs
function Render:take_all(read)
  local matched = scopes.visit(read, self.choice, {
    activity = "rendered",
    is_frugal = self.target.folder ~= nil,
    -- A recipe that was only searched, or that failed, may have left findings behind.
    reset = validate.take,
    take_unowned = function(batches)
      self:take_unowned(batches)
    end,
    work = function(docs, owner, app)
      return self:produce(docs, owner, app)
    end,
    take = function(product, owner)
      self:take(product, owner)
    end,
    fail = function(_, name)
      self:fail(name)
    end,
  })
  if not self.has_failed then
    scopes.check_matched(self.choice, matched)
  end
end

function Render:list_left_out()
  local names = self.left_out
  if self.flags.keep_going and #names > 0 then
    local listed = report.first_of(names, MOST_NAMES_LISTED)
    report.write(("gitops-lua: left out of the result: %s\n"):format(listed))
  end
end

---@return integer status
function Render:finish()
  local flags, root = self.flags, self.target.folder
  validate.take()
  local passed = validate.report(self.findings)
  local status = self.has_failed and 2 or passed and 0 or 1
  self:list_left_out()
  if status ~= 0 and not flags.keep_going then
    return status
  elseif not root then
    return math.max(status, deliver(flags, { is_checked = true }))
  end
  -- Only a run that has seen every Application knows which ones are gone.
  if status == 0 and not scopes.is_filtered(self.choice) and not flags.shard then
    folder.sweep(root, self.folders, commit.spool)
  end
  return math.max(status, commit.finish "")
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  check_usage(flags)
  grants.add_roots(flags.operands)
  grants.seal(flags)
  local render = setmetatable({
    flags = flags,
    choice = flags,
    target = target_of(flags),
    findings = {},
    notes = {},
    left_out = {},
    has_failed = false,
    folders = {},
  }, Render)
  local read = render:read_paths()
  if not render.has_failed then
    warn_of_unused(read, flags)
  elseif #read.docs == 0 then
    return 2
  end
  render:keep(validate.take(read.docs))
  render:take_all(read)
  return render:finish()
end
