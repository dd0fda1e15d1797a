-- The Git checkouts that a run stands in, and the repositories of which they are clones.

local host = require "host.files"
local paths = require "runtime.paths"
local url = require "sources.url"

local checkout = {}

---@param path string
---@return string
local function content_of(path)
  return host.kind(path) == "file" and host.read(path) or ""
end

---@type table<string, string> By the real path of a root.
local configurations = {}

---The file that lists a checkout's remotes. The first call for a linked worktree or a submodule
---reads outside it, so it comes before the sandbox is sealed.
---@param root string
---@return string path
function checkout.configuration_of(root)
  root = host.resolve(root)
  if not configurations[root] then
    local folder = paths.join(root, ".git")
    local linked = content_of(folder):match "^gitdir: ([^\r\n]+)"
    if linked and host.kind(paths.join(root, linked)) == "folder" then
      folder = paths.join(root, linked)
      folder = paths.join(folder, content_of(folder .. "/commondir"):match "[^\r\n]+" or ".")
    end
    configurations[root] = host.kind(folder .. "/HEAD") and folder .. "/config"
      or root .. "/.git/config"
  end
  return configurations[root]
end

---The identities of a checkout's remotes.
---@param root string
---@return table<string, true>
function checkout.remotes_of(root)
  local remotes, section = {}, ""
  for line in content_of(checkout.configuration_of(root)):gmatch "[^\r\n]+" do
    section = line:match "^%s*%[(%w+)" or section
    local address = line:match '^%s*[Uu][Rr][Ll]%s*=%s*"?([^%s"#;]+)'
    if address and section:lower() == "remote" then
      remotes[url.identity(address)] = true
    end
  end
  return remotes
end

return checkout
