-- Reads the commits of a checkout, with the user's own git. Nothing here changes the checkout.

local ENVIRONMENT = require("sources.git").ENVIRONMENT
local encoding = require "host.encoding"
local host = require "host.programs"
local process = require "host.process"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"
local template = require "host.template"
local tree = require "host.tree"
local trim = require("text").trim

---@class diff.Git
---@field folder string The real path of the checkout.
---@field filtered table<string, true> Paths from its top, as `find_filtered` leaves them.
---@field private channel integer To `git cat-file --batch`.
---@field private owner integer? The process that may use that channel.
local Git = {}
Git.__index = Git

---@class diff.Object
---@field kind "folder"|"file"|"link"|"submodule"
---@field id string
---@field git diff.Git That holds it.

local KINDS = { ["40000"] = "folder", ["120000"] = "link", ["160000"] = "submodule" }
local SHA1_DIGITS = 40
local SHALLOW_REMEDY = "this is a shallow clone, so fetch more: git fetch --unshallow origin"
  .. " '+refs/heads/*:refs/remotes/origin/*' (in GitHub Actions, set fetch-depth: 0)"

---@param folder string
---@return diff.Git
function Git.at(folder)
  return setmetatable({ folder = folder, filtered = {} }, Git)
end

---@param ... string
---@return string[] arguments
---@return table<string, string|false> environment
function Git:command(...)
  local environment = tree.copy(ENVIRONMENT)
  -- A partial clone downloads what it lacks, which is for --fetch to allow.
  environment.GIT_ALLOW_PROTOCOL = not sandbox.flags.fetch and "none" or nil
  return { "git", "-C", self.folder, "-c", "core.fsmonitor=false", ... }, environment
end

---@param ... string
---@return string? output Nil if git fails.
---@return string errors
function Git:try(...)
  return host.run(self:command(...))
end

---@param ... string
---@return string output
function Git:run(...)
  local output, errors = self:try(...)
  if not output then
    report.fail(nil, "--base: %s", (trim(errors):gsub("\n+", "\n  ")))
  end
  return output --[[@as string]]
end

---@param revision string
---@return string? commit
function Git:find(revision)
  local output =
    self:try("rev-parse", "--verify", "--quiet", "--end-of-options", revision .. "^{commit}")
  return output and output:match "^%x+"
end

---@param what string
function Git:fail_to_find(what)
  local is_shallow = self:run("rev-parse", "--is-shallow-repository"):find "^true"
  report.fail(
    nil,
    "--base: %s; %s",
    what,
    is_shallow and SHALLOW_REMEDY or "check the name, or run git fetch"
  )
end

---@param revision string With `A...B` or `A...`, it is where B or HEAD left A.
---@return string commit
function Git:resolve(revision)
  local one, other = revision:match "^(.+)%.%.%.(.*)$"
  if one then
    local base =
      self:try("merge-base", self:resolve(one), self:resolve(other ~= "" and other or "HEAD"))
    return base and base:match "%x+"
      or self:fail_to_find(("%s have no commit in common here"):format(revision)) --[[@as string]]
  end
  local commit = self:find(revision)
  if not commit and self:find("refs/remotes/origin/" .. revision) then
    report.fail(
      nil,
      "--base: there is no revision '%s'; did you mean 'origin/%s'?",
      revision,
      revision
    )
  end
  return commit or self:fail_to_find(("there is no revision '%s'"):format(revision)) --[[@as string]]
end

---The files and folders that Git ignores, from the top of the checkout.
---@return string[]
function Git:ignored()
  local names = {}
  local output =
    self:run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
  for name in output:gmatch "(.-)/?%z" do
    names[#names + 1] = name
  end
  return names
end

---The files that a sparse checkout leaves out, by their paths from its top.
---@return table<string, diff.Object>
function Git:skipped()
  local objects = {}
  if self:try("config", "--type=bool", "core.sparseCheckout") == "true\n" then
    for entry in self:run("ls-files", "-z", "-t", "--stage"):gmatch "%Z+" do
      local mode, id, path = entry:match "^S (%d+) (%x+) %d\t(.*)"
      if path then
        objects[path] = { kind = KINDS[mode] or "file", id = id, git = self }
      end
    end
  end
  return objects
end

---@param id string
---@return string? content Nil if the repository lacks it.
function Git:read(id)
  -- A worker must not take the answers that are meant for another.
  if self.owner ~= process.id() then
    self.channel = host.start(self:command("cat-file", "--batch"))
    self.owner = process.id()
  end
  local answer = host.exchange(self.channel, id .. "\n")
  while answer and not answer:find("\n", 1, true) do
    local more = host.exchange(self.channel, "")
    answer = more and answer .. more
  end
  local size, start = (answer or ""):match "^%x+ %a+ (%d+)\n()"
  if not size then
    self.owner = nil
    return nil
  end
  -- A line break follows the content.
  local pieces, left = { answer }, start + tonumber(size) - #answer
  while left > 0 do
    local piece = host.exchange(self.channel, "")
    if not piece then
      return nil
    end
    pieces[#pieces + 1], left = piece, left - #piece
  end
  return table.concat(pieces):sub(start, -2)
end

---Notes the files, of a commit and of the index, that a checkout holds otherwise than Git does: out
---of LFS, decrypted or re-encoded.
---@param commit string
function Git:find_filtered(commit)
  local without_plain = ":(exclude,attr:!filter !ident !working-tree-encoding)"
  local output = self:run("ls-files", "-z", "--with-tree=" .. commit, "--", ".", without_plain)
  for path in output:gmatch "%Z+" do
    self.filtered[path] = true
  end
end

---@param id string
---@param path string From the top of the checkout.
---@return string? content As a checkout would write it. Nil if a filter fails.
---@return string errors
function Git:read_filtered(id, path)
  local arguments, environment = self:command("cat-file", "--filters", "--path=" .. path, id)
  environment.GIT_LFS_SKIP_SMUDGE = false
  if not sandbox.flags.fetch then
    -- LFS has transports of its own, so it is given a server that cannot be reached.
    table.insert(arguments, 2, "-c")
    table.insert(arguments, 3, "lfs.url=file:///dev/null")
  end
  return host.run(arguments, environment)
end

---@param id string Of a tree or a commit.
---@return table<string, diff.Object>? objects By name.
function Git:list(id)
  local content, objects, position = self:read(id .. "^{tree}"), {}, 1
  -- Each entry is "MODE NAME\0" and an id in binary, which is spelt out four bytes at a time.
  local word_count = math.floor(#id / 8)
  local layout, spelling = ">" .. ("I4"):rep(word_count), ("%08x"):rep(word_count)
  while content and position <= #content do
    local mode, name, start = content:match("^0*(%d+) (%Z*)%z()", position)
    objects[name] = {
      kind = KINDS[mode] or "file",
      id = spelling:format(layout:unpack(content, start)),
      git = self,
    }
    position = start + 4 * word_count
  end
  return content and objects
end

---Whether `content` is the file with this id. Hashing it is quicker than asking git for the file.
---@param content string
---@param id string
---@return boolean
function Git.is_content_of(content, id)
  local object = ("blob %d\0"):format(#content) .. content
  return id == (#id == SHA1_DIGITS and template.call("sha1sum", object) or encoding.sha256(object))
end

return Git
