-- The files of a repository or of a packaged chart, of which none may lead outside it.
-- A name here is clean, and starts at the root.

local files = require "runtime.files"
local host = require "host.files"
local paths = require "runtime.paths"
local report = require "runtime.report"

---@class render.Repository
---@field root string A folder or a .tgz, from the working folder.
---@field private real string
---@field private is_archive boolean
---@field private listings table<string, table<string, true>> By folder: the names in it.
---@field private members table<string, string>? Of an archive: contents by name.
local Repository = {}
Repository.__index = Repository

---@type table<string, render.Repository>
local by_root = {}

---@param root string
---@return render.Repository
function Repository.at(root)
  by_root[root] = by_root[root]
    or setmetatable({
      root = root,
      real = host.resolve(root),
      is_archive = host.kind(root) == "file",
      listings = {},
    }, Repository)
  return by_root[root]
end

---@return table<string, string>? contents Nil for a folder.
function Repository:archive()
  if self.is_archive and not self.members then
    local chart_files, members = require "helm.files", {}
    local bytes = files.read(self.root)
    for _, file in ipairs(chart_files.of_archive(bytes, self.root, chart_files.new_budget())) do
      members[file.name] = file.content
    end
    self.members = members
  end
  return self.members
end

---@param name string
---@param where Where?
---@return string path From the working folder.
function Repository:path_of(name, where)
  local path = paths.join(self.root, name)
  local is_reachable, real = report.try(host.resolve, path)
  if not is_reachable or not paths.is_within(real, self.real) then
    report.fail(where, "%s is a link that leads out of the repository, which Argo CD refuses", path)
  end
  return path
end

---@param name string
---@param where Where?
---@return boolean
function Repository:has_file(name, where)
  local members = self:archive()
  if members then
    return members[name] ~= nil
  end
  return select(2, host.kind(self:path_of(name, where))) == true
end

---The same for a folder that is asked about again and again, mostly for files that it lacks.
---@param folder string
---@param last string
---@return boolean
function Repository:has_file_in(folder, last)
  if not self.is_archive and not self.listings[folder] then
    self.listings[folder] = {}
    for _, name in ipairs(host.list(self:path_of(folder)) or {}) do
      self.listings[folder][name] = true
    end
  end
  local may_exist = self.is_archive or self.listings[folder][last]
  return may_exist == true and self:has_file(paths.join(folder, last))
end

---@param name string
---@param where Where?
---@return string content
---@return string path
function Repository:read(name, where)
  local path, members = self:path_of(name, where), self:archive()
  return members and members[name] or files.read(path), path
end

---@param members table<string, string>
---@param folder string
---@return table<string, true> files
---@return table<string, true> folders
local function list_archive(members, folder)
  local prefix, plain, folders = folder == "." and "" or folder .. "/", {}, {}
  for name in pairs(members) do
    if name:sub(1, #prefix) == prefix then
      local child, slash = name:match("^([^/]+)(/?)", #prefix + 1)
      local set = slash == "" and plain or folders
      set[child] = true
    end
  end
  return plain, folders
end

---@param path string
---@return table<string, true> files
---@return table<string, true> folders
local function list_disk(path)
  local plain, folders = {}, {}
  for _, name in ipairs(host.list(path) or {}) do
    if name ~= ".git" then
      local is_folder = not host.link(path, name) and host.kind(paths.join(path, name)) == "folder"
      local set = is_folder and folders or plain
      set[name] = true
    end
  end
  return plain, folders
end

---@param folder string
---@return string[] files Their last names, sorted. A link counts as a file.
---@return string[] folders
function Repository:list(folder)
  local members = self:archive()
  local plain, folders
  if members then
    plain, folders = list_archive(members, folder)
  else
    plain, folders = list_disk(self:path_of(folder))
  end
  return report.keys(plain), report.keys(folders)
end

return Repository
