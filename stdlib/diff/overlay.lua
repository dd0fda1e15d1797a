-- A checkout with files from Git in place of those on the disk. It answers as host.files does, and
-- can stand in for that. Every path keeps its name, so flags, remotes, the lock file and messages
-- need no translation.
--
-- What lies outside the checkout, and what Git ignores, is still read from the disk, and so still
-- passes through the sandbox.

local Git = require "diff.git"
local cache = require "host.cache"
local host = require "host.files"
local paths = require "runtime.paths"
local report = require "runtime.report"
local sandbox = require "runtime.sandbox"

local MOST_LINKS = 40

---@class diff.Node: diff.Object
---@field children table<string, diff.Node>?

---Stands for whatever is on the disk.
---@type diff.Node
local DISK = { kind = "file", id = "", git = Git.at "/" }

---host.files as it is before anything stands in for it.
---@type table<string, function>
local disk = {}
for name, operation in pairs(host) do
  disk[name] = operation
end

---@class diff.Overlay
---@field root string
---@field nodes table<string, diff.Node|false> By real path.
---@field reals table<string, string> By any path.
---@field ignored table<string, string[]> By the real path of a folder: names in it.
---@field borrowed table<string, true> Real paths that are read from the disk if the commit lacks them.
local Overlay = {}
Overlay.__index = Overlay

---@param real string
---@param node diff.Node
local function fail_to_read(real, node)
  report.fail(
    nil,
    "Git lacks the version of %s that is to be compared; %s",
    paths.relative(real, sandbox.working_folder),
    node.kind == "submodule" and "run git fetch in that submodule"
      or "in a partial clone, allow its download with --fetch"
  )
end

---@param node diff.Node A folder or a submodule.
---@param real string
---@return table<string, diff.Node>
function Overlay:children(node, real)
  if node.children then
    return node.children
  end
  local git, is_checkout = node.git, node.kind == "submodule" or real == self.root
  if node.kind == "submodule" then
    -- One that is not checked out is an empty folder on both sides.
    if not disk.kind(real .. "/.git") then
      return {}
    end
    git = Git.at(real)
  end
  local children = git:list(node.id) or fail_to_read(real, node) --[[@as table<string, diff.Node>]]
  if node.kind == "submodule" then
    git:find_filtered(node.id)
  end
  for _, name in ipairs(self.ignored[real] or {}) do
    children[name] = children[name] or DISK
  end
  children[".git"] = is_checkout and DISK or nil
  node.children = children
  return children
end

---@param node diff.Node|false
---@return boolean
local function is_folder(node)
  return node and (node.kind == "folder" or node.kind == "submodule")
end

---@param real string No folder in it is a link.
---@return diff.Node|false
function Overlay:node_at(real)
  local node = self.nodes[real]
  if node == nil and not paths.is_within(real, self.root) then
    return DISK
  elseif node == nil then
    local folder, name = paths.split(real)
    local parent = self:node_at(folder)
    node = parent == DISK and DISK
      or is_folder(parent) and self:children(parent --[[@as diff.Node]], folder)[name]
      or false
    self.nodes[real] = node
  end
  return node or self.borrowed[real] and DISK or false
end

---@param real string
---@param node diff.Node
---@return string
local function content_of(real, node)
  return node.git:read(node.id) or fail_to_read(real, node) --[[@as string]]
end

---@param path string
---@param links integer Those followed so far.
---@return string real
function Overlay:follow(path, links)
  if self.reals[path] then
    return self.reals[path]
  end
  local folder, name = paths.split(path)
  folder = self:follow(folder, links)
  local real = name == ".." and paths.split(folder)
    or paths.join(folder, name ~= "" and name or ".")
  local node = self:node_at(real)
  if node == DISK then
    -- A folder on the way may well be outside the sandbox. The end of the way is checked.
    local is_reachable, resolved = report.try(disk.resolve, real)
    real = is_reachable and resolved or real
  elseif node and node.kind == "link" then
    if links == MOST_LINKS then
      report.fail(nil, "cannot find %s: Too many levels of symbolic links", path)
    end
    real = self:follow(paths.join(folder, content_of(real, node)), links + 1)
  end
  self.reals[path] = real
  return real
end

---@param path string
---@return diff.Node|false
---@return string real
function Overlay:find(path)
  if not self.reals[path] and (path == "" or path:find "%z") then
    return DISK, path
  end
  local real = self.reals[path] or self:follow(path, 0)
  return self:node_at(real), real
end

---A file as a checkout would hold it, which may be decrypted, out of LFS, or with CRLF.
---@param real string
---@param node diff.Node
---@return string
local function checked_out_content(real, node)
  local is_reachable, _, is_regular = report.try(disk.kind, real)
  local current = is_reachable and is_regular and disk.read(real) or ""
  if Git.is_content_of(current, node.id) then
    return current
  end
  local stored, path = content_of(real, node), paths.relative(real, node.git.folder)
  local has_gained_returns = current:find("\r\n", 1, true) and not stored:find("\r", 1, true)
  if not has_gained_returns and not node.git.filtered[path] then
    return stored
  end
  local filtered, errors = node.git:read_filtered(node.id, path)
  if not filtered then
    report.fail(
      nil,
      "Git cannot check out the version of %s that is to be compared; %s",
      paths.relative(real, sandbox.working_folder),
      stored:find "^version https://git%-lfs" and "allow its download from LFS with --fetch"
        or errors:match "[^\n]*"
    )
  end
  return filtered --[[@as string]]
end

local ABSENT = "No such file or directory"

---What host.files does with something in the checkout.
---@type table<string, fun(self: diff.Overlay, node: diff.Node|false, real: string, ...): ...>
local OPERATIONS = {}

function OPERATIONS.resolve(_, _, real, access)
  return access == "write" and disk.resolve(real, access) or real
end

function OPERATIONS.kind(_, node)
  if node then
    return is_folder(node) and "folder" or "file", not is_folder(node)
  end
end

function OPERATIONS.read(_, node, real)
  if not node or is_folder(node) then
    return nil, node and "Is a directory" or ABSENT
  end
  return checked_out_content(real, node), nil, real
end

function OPERATIONS.list(self, node, real)
  if not node or not is_folder(node) then
    return nil, node and "Not a directory" or ABSENT
  end
  return report.keys(self:children(node, real))
end

function OPERATIONS.link(self, node, real, name)
  local child = node and is_folder(node) and self:children(node, real)[name]
  if child == DISK then
    return disk.link(real, name)
  end
  return child and child.kind == "link" and content_of(paths.join(real, name), child) or nil
end

---The functions of host.files that look at no file.
local UNCHANGED = { grant = true, seal = true, read_input = true }

-- One that is added there and forgotten here would quietly give the base the working tree's files.
for name in pairs(disk) do
  assert(OPERATIONS[name] or UNCHANGED[name], "diff.overlay lacks host.files." .. name)
end

---@param name string Of a function of host.files.
---@param path string
---@param ... any Its other arguments.
---@return any ... What that would give.
function Overlay:call(name, path, ...)
  local node, real = self:find(path)
  if node == DISK then
    return disk[name](real, ...)
  end
  return OPERATIONS[name](self, node, real, ...)
end

---From now on, this process sees the overlay's files.
function Overlay:stand_in()
  for name in pairs(OPERATIONS) do
    host[name] = function(...)
      return self:call(name, ...)
    end
  end
  -- In CI, the cache of downloads is often kept in the checkout.
  local admit = cache.admit
  rawset(cache, "admit", function(entry)
    local real = admit(entry)
    self.borrowed[real] = true
    return real
  end)
end

---@param top diff.Node
---@return diff.Overlay
local function new_overlay(top)
  return setmetatable({
    root = top.git.folder,
    nodes = { [top.git.folder] = top },
    reals = { ["."] = sandbox.working_folder, ["/"] = "/" },
    ignored = {},
    borrowed = {},
  }, Overlay)
end

---The checkout as it was at a commit.
---@param git diff.Git
---@param commit string
---@param borrowed string[] Paths to read from the disk if the commit lacks them.
---@return diff.Overlay
function Overlay.at_commit(git, commit, borrowed)
  local overlay = new_overlay { kind = "folder", id = commit, git = git }
  git:find_filtered(commit)
  for _, path in ipairs(git:ignored()) do
    local folder, name = paths.split(paths.join(git.folder, path))
    overlay.ignored[folder] = overlay.ignored[folder] or {}
    table.insert(overlay.ignored[folder], name)
  end
  for _, path in ipairs(borrowed) do
    overlay.borrowed[disk.resolve(path)] = true
  end
  return overlay
end

---The working tree, with the files that a sparse checkout leaves out.
---@param git diff.Git
---@return diff.Overlay? overlay Nil if there are none.
function Overlay.completing(git)
  local skipped = git:skipped()
  if not next(skipped) then
    return nil
  end
  local function new_folder(real)
    local children = {}
    for _, name in ipairs(disk.list(real) or {}) do
      children[name] = DISK
    end
    return { kind = "folder", id = "", git = git, children = children }
  end
  local top = new_folder(git.folder)
  for path, object in pairs(skipped) do
    local children = top.children
    for name, stop in path:gmatch "([^/]+)()/" do
      if not is_folder(children[name]) then
        children[name] = new_folder(paths.join(git.folder, path:sub(1, stop - 1)))
      end
      children = children[name].children
    end
    local name = path:match "[^/]+$"
    children[name] = children[name] or object
  end
  return new_overlay(top)
end

return Overlay
