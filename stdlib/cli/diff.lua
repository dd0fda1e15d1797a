-- gitops-lua diff: renders two sides, and compares their resources. The old side is rendered by a
-- process of its own, so that the two share no params, generators, charts or lock file.

local Overlay = require "diff.overlay"
local base = require "diff.base"
local colour = require "runtime.colour"
local commit = require "runtime.commit"
local documents = require "runtime.documents"
local failures = require "render.failures"
local files = require "runtime.files"
local grants = require "cli.grants"
local history = require "host.history"
local host_files = require "host.files"
local host_report = require "host.report"
local host_secret = require "host.secret"
local ignore = require "diff.ignore"
local lists = require "runtime.lists"
local lock = require "sources.lock"
local paths = require "runtime.paths"
local places = require "diff.places"
local programs = require "host.programs"
local report = require "runtime.report"
local review = require "diff.review"
local side = require "diff.side"
local snapshot = require "diff.snapshot"
local template = require "host.template"
local validate = require "validate"
local workers = require "runtime.workers"

local FORMATS_BY_EXTENSION = { json = "json", md = "markdown" }

---@param flags cli.Flags
local function check_usage(flags)
  local operands = flags.operands
  if flags.base and #operands == 0 or not flags.base and #operands ~= 2 then
    report.fail(nil, "diff needs two paths, or --base REF and the paths to render")
  elseif flags.format == "yaml" then
    report.fail(nil, "diff has the formats text, json and markdown")
  elseif flags.write or flags.dry_run or flags.shard then
    report.fail(nil, "-w, --dry-run and --shard do not go with diff")
  elseif flags.output and (flags.output:find "/$" or files.kind(flags.output) == "folder") then
    report.fail(nil, "diff writes one file, but -o %s is a folder", flags.output)
  end
  for position, operand in ipairs(operands) do
    if operand == "-" and (flags.base or position == 2 and operands[1] == "-") then
      report.fail(nil, "standard input can be only one side of diff A B")
    end
  end
end

---Both sides need what the flags name, even if it comes through a pipe.
---@param flags cli.Flags
local function keep_pipes(flags)
  for _, list in ipairs { flags.values, flags.cluster_secrets, flags.schema } do
    for position, path in ipairs(list) do
      list[position] = path == "-" and "/dev/stdin" or path
      files.keep_if_pipe(list[position])
    end
  end
end

---@param operand string
---@param flags cli.Flags
---@return diff.Source
local function open_path(operand, flags)
  grants.add_roots { operand }
  grants.seal(flags)
  return { operands = { operand }, start = files.kind(operand) == "folder" and operand or nil }
end

---@param open fun(): diff.Source Runs in the other process.
---@param flags cli.Flags
---@return { snapshot: diff.Snapshot, lock: string, locked: lock.Addition[] }
local function render_old_side(open, flags)
  local reply = workers.apart(function()
    local taken = snapshot.take(open(), flags)
    return {
      snapshot = taken,
      secrets = host_secret.list(),
      locked = lock.added,
      lock = lock.path(),
    }
  end, "the old side")
  for _, secret in ipairs(reply.secrets) do
    host_secret.add(secret)
  end
  return reply
end

---@param old string
---@param new string
---@return fun(path: string): string? read What `old` has in place of a file of `new`.
local function counterparts(old, new)
  local prefix = paths.join(new, "")
  return function(path)
    if path:sub(1, #prefix) == prefix then
      path = paths.join(old, path:sub(#prefix + 1))
    elseif path == new then
      path = old
    end
    local is_regular = path ~= "-" and select(2, files.kind(path))
    return is_regular and files.read(path) or nil
  end
end

---@param flags cli.Flags
---@return diff.Snapshot old
---@return diff.Source new
---@return fun(path: string): string? read_old
local function two_paths(flags)
  local old = render_old_side(function()
    return open_path(flags.operands[1], flags)
  end, flags)
  host_files.grant(flags.operands[1], "read")
  local source = open_path(flags.operands[2], flags)
  -- What the old side has fetched goes into the lock file too. `get` reads that file first.
  for _, added in ipairs(old.lock == lock.path() and old.locked or {}) do
    lock.get(added.keys)
    lock.set(added.keys, added.entry)
  end
  return old.snapshot, source, counterparts(flags.operands[1], flags.operands[2])
end

---@param flags cli.Flags
---@return diff.Snapshot old
---@return diff.Source new
---@return fun(path: string): string? read_old
local function base_and_working_tree(flags)
  grants.add_roots(flags.operands)
  local git = base.checkout_of(flags.operands)
  programs.grant "git"
  grants.seal(flags)
  local at_base = base.overlay(git, git:resolve(flags.base), flags)
  local old = render_old_side(function()
    -- Its warnings are about files that have since changed, or are given again by the new side.
    host_report.hold()
    at_base:stand_in()
    -- The base stays at what it has locked, so that the diff shows what --refresh moves.
    flags.refresh = nil
    return { operands = base.existing(flags.operands) }
  end, flags).snapshot

  local completed = Overlay.completing(git)
  if completed then
    completed:stand_in()
  end
  for _, operand in ipairs(flags.operands) do
    if not old.has_operand[operand] and #base.existing { operand } == 0 then
      documents.fail_to_find(operand)
    end
  end
  local function read_old(path)
    return (at_base:call("read", path))
  end
  return old, { operands = base.existing(flags.operands) }, read_old
end

---Says what has gone wrong on standard error, and adds it to the report.
---@param found diff.Report
---@param old diff.Snapshot
---@param flags cli.Flags
local function add_warnings(found, old, flags)
  local function add(text)
    report.write(text .. "\n")
    table.insert(found.warnings, text)
  end
  local fails_still = lists.as_set(found.failures)
  local former = lists.filter(old.problems, function(problem)
    return not fails_still[problem]
  end)
  for _, problem in ipairs(failures.fold(former)) do
    local note = "\n  so this does not render at %s, and what it gives now shows as added"
    add(problem .. note:format(flags.base or flags.operands[1]))
  end
  for _, problem in ipairs(failures.fold(found.failures)) do
    add(problem .. "\n  so it is left out of the comparison")
  end
  validate.report(found.findings)
  if #found.findings > 0 then
    local text = require("validate.display").text(found.findings, false):gsub("\n$", "")
    table.insert(found.warnings, text)
  end
end

---@param found diff.Report
---@param flags cli.Flags
local function deliver(found, flags)
  local file = flags.output ~= "-" and flags.output or nil
  local format = flags.format or file and FORMATS_BY_EXTENSION[paths.extension(file)] or "text"
  local text =
    require("diff.formats." .. format)(found, file and colour.plain or colour.painter "output")
  files.forget(lock.path())
  if file then
    files.write(file, text)
  end
  commit.finish(file and "" or text)
end

---@param flags cli.Flags
---@return integer status
return function(flags)
  check_usage(flags)
  local strip = ignore(flags.ignore)
  keep_pipes(flags)
  template.fix(true)
  local old, source, read_old = (flags.base and base_and_working_tree or two_paths)(flags)
  -- Only a history leads through functions and generators to the line that was edited.
  history.enable()
  local found = review(old, source, flags, strip)
  local has_failed = #found.failures > 0 or not flags.base and #old.problems > 0
  if side.is_filtered(flags) and old.matched + found.matched == 0 and not has_failed then
    report.fail(nil, "no Application matches --app and --cluster, on either side")
  elseif #old.packed + #old.problems + old.matched + found.matched + #found.groups == 0 then
    report.warn(nil, "neither side has a resource, an Application or a chart")
  end
  places.blame(found.groups, read_old)
  add_warnings(found, old, flags)
  deliver(found, flags)
  if has_failed then
    return 2
  end
  return #found.removed + #found.groups + #old.problems > 0 and 1 or 0
end
