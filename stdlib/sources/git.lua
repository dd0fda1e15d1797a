-- Downloads a revision of a Git repository, with the user's own git and credentials.

local encoding = require "host.encoding"
local files = require "runtime.files"
local host_files = require "host.files"
local lists = require "runtime.lists"
local programs = require "sources.programs"
local report = require "runtime.report"
local url = require "sources.url"
local versions = require "sources.versions"

local git = {}

-- Other transports run commands that the address names. "user" keeps submodules from local files.
-- stylua: ignore
local COMMAND = {
  "git", "-c", "protocol.allow=never", "-c", "protocol.file.allow=user",
  "-c", "protocol.https.allow=always", "-c", "protocol.http.allow=always",
  "-c", "protocol.ssh.allow=always", "-c", "protocol.git.allow=always",
  -- The files must be the same on every machine, for their digest to be.
  "-c", "core.autocrlf=false", "-c", "core.eol=lf", "-c", "core.attributesFile=/dev/null",
  "-c", "core.hooksPath=/dev/null", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
}

-- In a Git hook, these name the user's own repository.
git.ENVIRONMENT = {
  GIT_ALTERNATE_OBJECT_DIRECTORIES = false,
  GIT_COMMON_DIR = false,
  GIT_DIR = false,
  GIT_INDEX_FILE = false,
  GIT_OBJECT_DIRECTORY = false,
  GIT_WORK_TREE = false,
  GIT_LFS_SKIP_SMUDGE = "1",
  GIT_TERMINAL_PROMPT = "0",
}

---@param purpose programs.Purpose
---@param ... string
---@return string output
local function run(purpose, ...)
  return programs.run(purpose, lists.append(lists.copy(COMMAND), { ... }), git.ENVIRONMENT)
end

---@param purpose programs.Purpose
---@param address string
---@return table<string, string> commits By reference.
---@return string[] tags
local function list_references(purpose, address)
  local commits, tags = {}, {}
  for commit, name in run(purpose, "ls-remote", "--", address):gmatch "(%x+)\t([^\n]+)" do
    -- The commit of an annotated tag follows the tag itself.
    commits[name:gsub("%^{}$", "")] = commit
    tags[#tags + 1] = name:match "^refs/tags/([^^]+)$"
  end
  return commits, tags
end

---@param purpose programs.Purpose
---@param address string
---@param revision string
---@return string commit Perhaps shortened.
local function resolve(purpose, address, revision)
  if #revision == 40 and not revision:find "%X" then
    return revision
  end
  local commits, tags = list_references(purpose, address)
  local commit = commits[revision]
    or commits["refs/heads/" .. revision]
    or commits["refs/tags/" .. revision]
    or versions.is_range(revision) and commits["refs/tags/" .. (versions.best(tags, revision) or "")]
    or #revision >= 7 and revision:match "^%x+$"
  if not commit then
    programs.fail(purpose, "it has no such branch, tag or commit")
  end
  return commit --[[@as string]]
end

---@param purpose programs.Purpose
---@param address string
---@param commit string
---@param folder string
---@return string commit In full.
local function check_out(purpose, address, commit, folder)
  local function run_there(...)
    return run(purpose, "-C", folder .. "/files", ...)
  end
  run(purpose, "init", "--quiet", "--separate-git-dir", folder .. "/git", folder .. "/files")
  run_there("config", "--", "remote.origin.url", address)
  -- A shortened commit cannot be asked for, and some servers give out only what a branch names.
  if not report.try(run_there, "fetch", "--quiet", "--depth=1", "--", "origin", commit) then
    run_there("fetch", "--quiet", "--tags", "origin", "+refs/heads/*:refs/remotes/origin/*")
  end
  run_there("checkout", "--quiet", "--detach", commit, "--")
  if host_files.kind(folder .. "/files/.gitmodules") then
    run_there("submodule", "--quiet", "update", "--init", "--recursive")
  end
  return run_there("rev-parse", "HEAD"):match "%x+"
end

---Hashes the names and contents of a folder's files, and the targets of its links.
---@param folder string
---@return string
local function hash_folder(folder)
  local lines = {}
  for _, name in ipairs(files.list(folder)) do
    if name ~= ".git" then
      local path, target = folder .. "/" .. name, host_files.link(folder, name)
      local kind = target and "link" or host_files.kind(path)
      local hash = kind == "folder" and hash_folder(path)
        or encoding.sha256(target or files.read(path))
      lines[#lines + 1] = ("%s %s %s\0"):format(kind, hash, name)
    end
  end
  return encoding.sha256(table.concat(lines))
end

---@param address string
---@param revision string
---@param where Where?
---@return cache.Request
function git.request(address, revision, where)
  local purpose = { name = ("%s at %s"):format(url.public(address), revision), where = where }
  return {
    name = purpose.name,
    keys = { "git", url.identity(address), revision },
    entry_of = function(locked)
      return "git/" .. locked.resolved
    end,
    digest_of = function(path)
      return "sha256:" .. hash_folder(path)
    end,
    download = function(folder, commit)
      if not url.is_for_git(address) then
        programs.fail(purpose, "--fetch takes https, http, ssh, git and file addresses only")
      end
      commit = commit or resolve(purpose, address, revision)
      return "files", check_out(purpose, address, commit, folder)
    end,
  }
end

return git
