-- Sources that are downloaded: the lock file says which, and the cache holds them.

local host = require "host.cache"
local host_files = require "host.files"
local lock = require "sources.lock"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local workers = require "runtime.workers"

local cache = {}

---What git.lua and helm.lua know of one source.
---@class cache.Request
---@field name string For messages.
---@field keys string[] Its place in the lock file.
---@field entry_of fun(locked: lock.Entry): string Its place in the cache.
---@field digest_of fun(path: string): string
---@field download cache.Download

---Downloads what was `resolved` before, or else what is asked for, into an empty folder. Returns
---the name of the result there, and what it resolved to.
---@alias cache.Download fun(folder: string, resolved: string?): string, string

local is_open = false

---@type table<string, string> By request, so that a fleet does not try one download many times.
local failures = {}

---@param request cache.Request
---@param locked lock.Entry
---@return string path
---@return "sound"|"damaged"|"absent"
local function inspect(request, locked)
  local path = host.admit(request.entry_of(locked))
  if not host_files.kind(path) then
    return path, "absent"
  end
  return path, request.digest_of(path) == locked.digest and "sound" or "damaged"
end

---@param request cache.Request
---@param locked lock.Entry?
---@param partial string An empty entry.
---@return lock.Entry
local function download_into(request, locked, partial)
  local folder = host.admit(partial)
  local name, resolved = request.download(folder, locked and locked.resolved)
  local got = { resolved = resolved, digest = request.digest_of(folder .. "/" .. name) }
  if locked and got.digest ~= locked.digest then
    report.fail(
      locked,
      "%s is not what it was when locked, but %s; if you trust the change, run with --fetch --refresh",
      request.name,
      got.digest
    )
  end
  local _, state = inspect(request, got)
  if state == "damaged" then
    host.move(request.entry_of(got), partial .. "/damaged")
  end
  host.move(partial .. "/" .. name, request.entry_of(got))
  return got
end

---@param request cache.Request
---@param locked lock.Entry?
---@return lock.Entry
local function download(request, locked)
  if failures[request.name] then
    error(failures[request.name], 0)
  end
  workers.hand_back()
  if not is_open then
    host.open()
    is_open = true
  end
  report.write(("fetching %s\n"):format(request.name))
  local partial = host.begin()
  local succeeded, outcome = pcall(download_into, request, locked, partial)
  host.discard(partial)
  if not succeeded then
    failures[request.name] = outcome --[[@as string]]
    error(outcome, 0)
  end
  return outcome
end

---Finds a source in the cache, checked against the lock file. With --fetch, it downloads one that
---is not there.
---@param request cache.Request
---@return string? path
---@return string? resolved
function cache.find(request)
  local flags, locked = sandbox.flags, lock.get(request.keys)
  if flags.refresh then
    locked = nil
  elseif locked then
    local path, state = inspect(request, locked)
    if state == "sound" then
      return path, locked.resolved
    elseif state == "damaged" and not flags.fetch then
      report.fail(
        locked,
        "%s does not have this digest; download %s again with --fetch",
        path,
        request.name
      )
    end
  end
  if not flags.fetch then
    return nil
  end
  local got = download(request, locked)
  if not locked then
    lock.set(request.keys, got)
  end
  return host.admit(request.entry_of(got)), got.resolved
end

return cache
