-- gitops-lua render: from whatever the paths hold to what Argo CD would deploy.

local commit = require "cli.commit"
local deliver = require "cli.deliver"
local fleet = require "render.fleet"
local folder = require "cli.folder"
local inputs = require "render.inputs"
local output = require "runtime.output"
local owners = require "render.owners"
local paths = require "runtime.paths"
local progress = require "cli.progress"
local process = require "host.process"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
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
---@field matched integer The Applications that --app and --cluster have chosen.
---@field target cli.Target
---@field findings validate.Finding[]
---@field notes table<string, validate.Finding> By kind, since one is as good as another.
---@field left_out string[] The Applications that failed or have findings.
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

---@param list any[]
---@param more any[]
---@return any[] list
local function append(list, more)
  return table.move(more, 1, #more, #list + 1, list)
end

---@param docs Tree[]
---@param owner render.Owner?
---@return validate.Finding[]
local function findings_in(docs, owner)
  local options = { application = owner and owner.name, manifests = true, places = output.places }
  return append(validate.check(docs, options), validate.take(docs))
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
---@param declaration Tree? The Application itself, if it is yet to be validated.
---@return cli.Product
function Render:produce(docs, owner, declaration)
  local findings, target = findings_in(docs, owner), self.target
  findings = append(findings_in { declaration }, findings)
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

---@param problem string
---@param name string
function Render:fail(problem, name)
  progress.erase()
  if not self.flags.keep_going then
    error(problem, 0)
  end
  report.write(problem .. "\n")
  table.insert(self.left_out, name)
  self.has_failed = true
end

---@return boolean
function Render:is_filtered()
  return #self.flags.app + #self.flags.cluster > 0
end

---Takes the resources that no Application deploys.
---@param batches Tree[][]
function Render:take_unowned(batches)
  local kept, all_passed = {}, true
  for _, batch in ipairs(batches) do
    local docs = owners.group(batch)
    local passed = self:keep(findings_in(docs))
    append(kept, passed and docs or {})
    all_passed = all_passed and passed
  end
  if not self.target.folder then
    output.add_formatted(self:format(kept, nil))
  elseif all_passed then
    commit.spool(folder.plan(self.target.folder, kept, self.target.format))
  end
end

---Takes the resources of the Applications that a recipe has rendered itself.
---@param batches Tree[][]
function Render:take_owned(batches)
  local docs = {}
  for _, batch in ipairs(batches) do
    append(docs, batch)
  end
  for _, group in ipairs((select(2, owners.group(docs)))) do
    if fleet.is_chosen(self.choice, group.owner) then
      if fleet.is_in_shard(self.choice, self.matched) then
        self:take(self:produce(group.docs, group.owner), group.owner)
      end
      self.matched = self.matched + 1
    end
  end
end

---@param applications Tree[]
function Render:take_applications(applications)
  local matched = fleet.render(applications, self.choice, {
    -- A recipe that was only searched, or that failed, may have left findings behind.
    reset = validate.take,
    work = function(app, docs)
      local is_checked = self.flags.stop_at_apps or owners.of(app.doc)
      return self:produce(docs, app.owner, not is_checked and app.doc or nil)
    end,
    take = function(app, product)
      self:take(product, app.owner)
    end,
    fail = function(problem, name)
      self:fail(problem, name)
    end,
    progress = function(done, known, has_more)
      progress.show(
        ("rendered %d of %d%s Applications"):format(done, known, has_more and "+" or "")
      )
    end,
  })
  progress.erase()
  if self.matched + matched == 0 and self:is_filtered() and not self.has_failed then
    report.fail(nil, "no Application matches --app and --cluster; --stop-at-apps prints them all")
  end
end

function Render:list_left_out()
  local names = self.left_out
  if self.flags.keep_going and #names > 0 then
    local more = #names - MOST_NAMES_LISTED
    report.write(
      ("gitops-lua: left out of the result: %s%s\n"):format(
        table.concat(names, ", ", 1, math.min(#names, MOST_NAMES_LISTED)),
        more > 0 and (", and %d more"):format(more) or ""
      )
    )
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
  if status == 0 and not self:is_filtered() and not flags.shard then
    folder.sweep(root, self.folders, commit.spool)
  end
  return math.max(status, commit.finish "")
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  check_usage(flags)
  inputs.grant(flags.operands)
  sandbox.seal(flags)
  local render = setmetatable({
    flags = flags,
    choice = flags,
    matched = 0,
    target = target_of(flags),
    findings = {},
    notes = {},
    left_out = {},
    has_failed = false,
    folders = {},
  }, Render)
  local read = inputs.read(flags.operands, flags)
  warn_of_unused(read, flags)
  render:keep(validate.take(read.docs))
  if not flags.stop_at_apps then
    if not render:is_filtered() and fleet.is_in_shard(render.choice, 0) then
      render:take_unowned(read.batches)
    end
    render:take_owned(read.batches)
  end
  process.allow_garbage(fleet.GARBAGE_ALLOWANCE)
  render:take_applications(read.applications)
  return render:finish()
end
