-- File paths as text. `..` is left for the system to resolve, since a link may precede it.

local paths = {}

---@param folder string
---@param path string
---@return string
function paths.join(folder, path)
  if folder == "." or path:sub(1, 1) == "/" then
    return path
  elseif path == "." then
    return folder
  end
  return folder:gsub("/+$", "") .. "/" .. path:gsub("^%./", "")
end

---@param path string
---@return string folder
---@return string name
function paths.split(path)
  local folder, name = path:match "^(.*)/([^/]*)$"
  if not folder then
    return ".", path
  end
  return folder == "" and "/" or folder, name
end

---The way from a folder to a path. Both are real paths.
---@param path string
---@param folder string
---@return string
function paths.relative(path, folder)
  local ups = {}
  while not paths.is_within(path, folder) do
    ups[#ups + 1], folder = "..", paths.split(folder)
  end
  ups[#ups + 1] = path:sub(#folder + 1):match "[^/].*"
  return #ups > 0 and table.concat(ups, "/") or "."
end

---Whether a path is a folder, or below it. Both are real paths.
---@param path string
---@param folder string
---@return boolean
function paths.is_within(path, folder)
  return folder == "/" or (path .. "/"):sub(1, #folder + 1) == folder .. "/"
end

---@param path string
---@return string extension In lower case and without the dot; "" if there is none.
function paths.extension(path)
  return (path:match "%.([^./]*)$" or ""):lower()
end

return paths
