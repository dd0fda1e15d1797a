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
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local target_of = require "cli.target"

local MOST_NAMES_LISTED = 20

---What a worker makes of the resources of one Application.
---@class cli.Product
---@field findings table[]
---@field text string? For a stream.
---@field changes files.Change[]? For a folder.

---@class cli.Render
---@field flags cli.Flags
---@field target cli.Target
---@field findings table[]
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

---@param docs Tree[]
---@param owner render.Owner?
---@return table[]
function Render:findings_in(docs, owner)
  return {}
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
---@return cli.Product
function Render:produce(docs, owner)
  local findings, target = self:findings_in(docs, owner), self.target
  if #findings > 0 then
    return { findings = findings }
  elseif target.folder then
    local own = paths.join(target.folder, owner.folder)
    return { findings = {}, changes = folder.plan(own, docs, target.format, owner.name) }
  end
  return { findings = {}, text = self:format(docs, owner) }
end

---@param product cli.Product
---@param owner render.Owner
function Render:take(product, owner)
  table.move(product.findings, 1, #product.findings, #self.findings + 1, self.findings)
  if #product.findings > 0 then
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

---Takes the resources that no Application deploys, and those that a recipe has rendered itself.
---@param batches Tree[][]
function Render:take_batches(batches)
  local flags, unowned = self.flags, {}
  if flags.stop_at_apps or self:is_filtered() or flags.shard and flags.shard.index > 1 then
    return
  end
  for _, batch in ipairs(batches) do
    local docs, groups = owners.group(batch)
    local findings = self:findings_in(docs, nil)
    table.move(findings, 1, #findings, #self.findings + 1, self.findings)
    table.move(docs, 1, #findings == 0 and #docs or 0, #unowned + 1, unowned)
    for _, group in ipairs(groups) do
      self:take(self:produce(group.docs, group.owner), group.owner)
    end
  end
  if not self.target.folder then
    output.add_formatted(self:format(unowned, nil))
  elseif #self.findings == 0 then
    commit.spool(folder.plan(self.target.folder, unowned, self.target.format))
  end
end

---@param applications Tree[]
function Render:take_applications(applications)
  local matched = fleet.render(applications, self.flags --[[@as render.Choice]], {
    work = function(app, docs)
      return self:produce(docs, app.owner)
    end,
    take = function(app, product)
      self:take(product, app.owner)
    end,
    fail = function(problem, name)
      self:fail(problem, name)
    end,
    progress = function(done, known)
      progress.show(("rendered %d of %d Applications"):format(done, known))
    end,
  })
  progress.erase()
  if matched == 0 and self:is_filtered() and not self.has_failed then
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
  local status = self.has_failed and 2 or #self.findings > 0 and 1 or 0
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
    target = target_of(flags),
    findings = {},
    left_out = {},
    has_failed = false,
    folders = {},
  }, Render)
  local read = inputs.read(flags.operands, flags)
  render:take_batches(read.batches)
  render:take_applications(read.applications)
  return render:finish()
end
