-- Values that tests gave before. Those of NAME_test.lua are kept beside it, in NAME_test.snap.

local cases = require "test.cases"
local check = require "runtime.check"
local differences = require "test.differences"
local files = require "runtime.files"
local output = require "runtime.output"
local report = require "runtime.report"
local secrets = require "runtime.secrets"
local syntax = require "host.syntax"
local tree = require "host.tree"

local snapshots = {}

local VERSION = 1
local HEADER = "# Written by: gitops-lua test --update\n"

---@class test.Store
---@field path string
---@field is_updating boolean
---@field stored Tree? By name. Read on first use.
---@field taken Tree By name: those of this run.
---@field counts table<string, integer> By test: its snapshots without a name of their own.
local store

---The extension keeps `render`, `check` and Argo CD from taking the file for manifests.
---@param test_file string
---@return string
function snapshots.path_of(test_file)
  return test_file:gsub("%.lua$", "") .. ".snap"
end

---@param test_file string
---@param is_updating boolean
function snapshots.open(test_file, is_updating)
  local path = snapshots.path_of(test_file)
  store = { path = path, is_updating = is_updating, taken = tree.copy {}, counts = {} }
end

---@param path string
---@return Tree
local function read(path)
  local stream = syntax.read_yaml(files.decode(files.read(path), path), path)
  local content, where = stream[1], { file = path, line = 1 }
  local version = #stream == 1 and check.is(content, "map") and content.version
  if math.type(version) == "integer" and version > VERSION then
    report.fail(where, "these snapshots are of format %d; upgrade gitops-lua to read them", version)
  elseif version ~= VERSION or not check.is(content.snapshots, "map") then
    report.fail(where, "this is no file of snapshots; restore it, or remove it and use --update")
  end
  return content.snapshots
end

---@return Tree
local function stored()
  store.stored = store.stored or files.kind(store.path) and read(store.path) or tree.copy {}
  return store.stored
end

---@param root Tree
---@return Tree
local function without_layout(root)
  return syntax.read_json(syntax.write_json(root), store.path)[1]
end

---The value as it is stored: without secrets, and without comments or layout.
---@param value Value
---@return Value
local function reduced(value)
  local holder = tree.list(secrets.hidden(output.settled(value)))
  return without_layout(secrets.redact_value(holder))[1]
end

---@param name string?
---@return string
local function full_name(name)
  local test = cases.current
  if not test then
    return report.fail(nil, "test.snapshot goes inside test(name, function)") --[[@as string]]
  elseif name then
    return secrets.redact(test .. ": " .. name)
  end
  local count = (store.counts[test] or 0) + 1
  store.counts[test] = count
  return secrets.redact(count == 1 and test or ("%s: %d"):format(test, count))
end

---Fails, listing the differences, unless the value is the one that `--update` stored.
---
---    test("production", function()
---      test.snapshot(test.run("web.lua", { params = { env = "prod" } }))
---    end)
---@param value Value Secrets are stored, and so compared, as `<redacted>`.
---@param name? string Tells apart the snapshots of one test, which are otherwise numbered.
function snapshots.check(value, name)
  if value == nil then
    report.fail(nil, "test.snapshot: the value is nil")
  elseif name ~= nil then
    check.argument("test.snapshot", "the name", name, "string")
  end
  name = full_name(name)
  if store.taken[name] ~= nil then
    report.fail(nil, "there are two snapshots named '%s'; rename one", name)
  end
  local before = stored()[name]
  store.taken[name] = reduced(value --[[@as Value]])
  if store.is_updating then
    return
  elseif before == nil then
    report.fail(nil, "%s has no snapshot '%s'; store it with --update", store.path, name)
  end
  local text = differences(store.taken[name], before)
  if text then
    local where = report.entry(stored(), name)
    report.fail(where, "the snapshot differs; if that is meant, run with --update%s", text)
  end
end

---@class test.Closing
---@field notes string[]
---@field change files.Change?

---A test that failed or was skipped may not have reached its snapshots, so then none is unused.
---@return string[] names
local function find_unused()
  local names = {}
  for name in pairs(cases.are_whole() and stored() or {}) do
    names[#names + 1] = store.taken[name] == nil and name or nil
  end
  return names
end

---@param unused string[]
---@return test.Closing
local function update(unused)
  local all, notes = stored(), {}
  for name, value in pairs(store.taken) do
    if not tree.equal(all[name], value) then
      local verb = all[name] == nil and "added" or "changed"
      notes[#notes + 1] = ("%s the snapshot '%s'"):format(verb, name)
      all[name] = value
    end
  end
  for _, name in ipairs(unused) do
    notes[#notes + 1] = ("removed the snapshot '%s'"):format(name)
    all[name] = nil
  end
  if #notes == 0 then
    return { notes = notes }
  end
  local content = tree.copy { version = VERSION }
  content.snapshots = without_layout(all)
  local text = next(all) and HEADER .. syntax.write { content }
  return { notes = notes, change = { path = store.path, content = text } }
end

---Ends the file's run.
---@return test.Closing
function snapshots.close()
  local unused = find_unused()
  if store.is_updating then
    return update(unused)
  end
  local notes = {}
  for position, name in ipairs(unused) do
    notes[position] = ("no test takes the snapshot '%s'; --update removes it"):format(name)
  end
  return { notes = notes }
end

return snapshots
