-- The URLs of remote bases, such as https://example.com/org/repo//overlays/prod?ref=v1.

local remote = {}

---@class kustomize.Remote
---@field repository string
---@field folder string Within it.
---@field revision string?

local SCHEMES = { file = true, http = true, https = true, ssh = true }

---@param address string
---@return string? host With the scheme, and the separator that follows.
---@return string rest
local function split_host(address)
  local scheme, rest = address:match "^(%a+)://(.*)$"
  scheme, rest = scheme and scheme:lower(), rest or address
  local user = rest:match "^%a[%w-]*@" or ""
  local on_github = rest:sub(#user + 1):lower():find "^github%.com[/:]"
  if scheme and not SCHEMES[scheme] or not (scheme or on_github or user ~= "") then
    return nil, address
  elseif scheme == "file" then
    return "file://", rest
  end
  local host, path =
    rest:match(scheme and not on_github and "^([^/]+/)(.*)$" or "^([^/:]+[/:])(.*)$")
  if on_github then
    return (scheme == "ssh" or user ~= "") and user .. "github.com:" or "https://github.com/", path
  end
  return host and (scheme and scheme .. "://" or "") .. host, path
end

---@param query string
---@param name string
---@return string?
local function parameter(query, name)
  local value = ("&" .. query):match("&" .. name .. "=([^&]+)")
  return value
    and value:gsub("%+", " "):gsub("%%(%x%x)", function(hexadecimal)
      return string.char(tonumber(hexadecimal, 16))
    end)
end

---@param entry string
---@return kustomize.Remote? remote Nil for anything but the URL of a repository.
function remote.parse(entry)
  if not entry:find "[:@/]" then
    return nil
  end
  local address, query = entry:gsub("^[Gg][Ii][Tt]::", ""):match "^([^?]*)%??(.*)$"
  local host, path = split_host(address)
  if not host then
    return nil
  end
  local unmarked = host == "file://" and "^(.+)(.*)$" or "^([^/]+/[^/]+)(.*)$"
  for _, pattern in ipairs { "^(.-_git/[^/]*)(.*)$", "^(..-)//(.*)$", "^(.-%.git)(.*)$", unmarked } do
    local repository, folder = path:match(pattern)
    if repository then
      return {
        repository = host .. repository,
        folder = folder:gsub("^/+", ""),
        revision = parameter(query, "ref") or parameter(query, "version"),
      }
    end
  end
end

return remote
