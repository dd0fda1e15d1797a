-- The addresses of Git and chart repositories.

local url = {}

---What all spellings of one repository share. As in Argo CD, case and a final .git do not count;
---nor does the way in, since a checkout is often cloned over SSH and deployed over HTTPS.
---@param address string
---@return string
function url.identity(address)
  local text = address:lower():match "^%s*(.-)/*%s*$"
  local scheme, rest = text:match "^(%a[%w+.-]*)://(.*)"
  rest = (rest or text):gsub("^[^/]*@", "")
  if scheme == "ssh" then
    rest = rest:gsub("^([^/:]*):%d*/", "%1/")
  elseif not scheme and text:find "^[^/]*@" or not scheme and not rest:find "^[^/:]*:%d+/" then
    rest = rest:gsub("^([^/:]*):/?", "%1/")
  end
  return (rest:gsub("%.git$", ""))
end

---The address without the password or token that it may hold, for messages and the lock file.
---@param address string
---@return string
function url.public(address)
  return (address:gsub("^(https?://)[^/]*@", "%1"))
end

return url
