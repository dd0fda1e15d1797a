-- gitops-lua.lock: what each revision and chart version was when it was first downloaded.

local files = require "runtime.files"
local paths = require "runtime.paths"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local stored = require "runtime.stored"
local syntax = require "host.syntax"
local tree = require "tree"

---@alias lock.Addition { keys: string[], entry: lock.Entry }

local lock = {
  ---What this process has set.
  ---@type lock.Addition[]
  added = {},
}

local NAME = "gitops-lua.lock"
local VERSION = 1

---@class lock.Entry
---@field resolved string A commit, or the exact version of a chart.
---@field digest string "sha256:" and the hash of the archive, or of the commit's files.

---@type Tree?
local content

---@return string
function lock.path()
  return paths.relative(paths.join(sandbox.roots[1], NAME), sandbox.working_folder)
end

---@param path string
---@return Tree
local function read(path)
  if not files.kind(path) then
    return tree.copy { version = VERSION }
  end
  return stored.read(path, "lock file", VERSION, "remove it and run with --fetch")
end

---@param holder Tree
---@param is_sound any
local function check_part(holder, is_sound)
  if not is_sound then
    report.fail(holder, "this entry is damaged; restore it, or remove it and run with --fetch")
  end
end

---@param keys string[] The section, the repository, and what is asked of it.
---@return lock.Entry?
function lock.get(keys)
  content = content or read(lock.path())
  local part = content
  for _, key in ipairs(keys) do
    if part[key] == nil then
      return nil
    end
    check_part(part, tree.type(part[key]) == "map")
    part = part[key]
  end
  -- Both become names in the cache.
  check_part(part, type(part.resolved) == "string" and part.resolved:find "^%w[%w.+_-]*$")
  check_part(part, type(part.digest) == "string" and part.digest:find "^sha256:%x+$")
  return part
end

---The file is written with the run's other changes, if the run succeeds.
---@param keys string[] As for `get`, which comes first.
---@param entry lock.Entry
function lock.set(keys, entry)
  local part = content --[[@as Tree]]
  for _, key in ipairs(keys) do
    part[key] = part[key] or {}
    part = part[key]
  end
  part.resolved, part.digest = entry.resolved, entry.digest
  table.insert(lock.added, { keys = keys, entry = entry })
  files.write(lock.path(), syntax.write_json(content --[[@as Tree]], "  ", true) .. "\n")
end

return lock
