-- The addresses of Git and chart repositories.

local url = {}

---What all spellings of one repository share. As in Argo CD, case and a final .git do not count;
---nor does the way in, since a checkout is often cloned over SSH and deployed over HTTPS.
---@param address string
---@return string
function url.identity(address)
  local text = (address:lower():match "^.*[^/%s]" or ""):gsub("^%s+", "")
  local scheme, rest = text:match "^(%a[%w+.-]*)://(.*)"
  rest = (rest or text):gsub("^[^/]*@", "")
  -- Without a scheme, HOST:5000/PATH is a registry's port, but USER@HOST:5000/PATH is all path.
  local is_scp_form = not scheme and (text:find "^[^/]*@" or not rest:find "^[^/:]*:%d+/")
  if scheme == "ssh" then
    rest = rest:gsub("^([^/:]*):%d*/", "%1/")
  elseif is_scp_form then
    rest = rest:gsub("^([^/:]*):/?", "%1/")
  end
  return (rest:gsub("%.git$", ""))
end

---A text without the passwords and tokens that its addresses may hold.
---@param text string
---@return string
function url.public(text)
  return (text:gsub("(https?://)[^/%s]*@", "%1"))
end

local GIT_SCHEMES = { https = true, http = true, ssh = true, git = true, file = true }

---Whether git would take it for a plain address, not for an option or a helper program.
---@param address string
---@return boolean
function url.is_for_git(address)
  local scheme = address:match "^(%a+)://[^-]"
  return GIT_SCHEMES[scheme]
    or address:find "^%w[%w._-]*@%w[%w.-]*:[^:]" ~= nil
    or address:find "^/" ~= nil
end

return url
