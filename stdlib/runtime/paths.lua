-- File paths as text. `..` is left for the system to resolve, since a link may precede it.

local paths = {}

---No system takes a path of more bytes.
paths.LONGEST = 4096

---The pattern is anchored, since "/+$" would take quadratic time over a run of slashes.
---@param path string Or a URL.
---@return string
function paths.without_final_slashes(path)
  return path:match "^.*[^/]" or ""
end

---@param folder string
---@param path string
---@return string
function paths.join(folder, path)
  if folder == "." or path:sub(1, 1) == "/" then
    return path
  elseif path == "." then
    return folder
  end
  return paths.without_final_slashes(folder) .. "/" .. path:gsub("^%./", "")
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

local LONGEST_PART = 75 -- Three of them must fit the 255 bytes of a file name.

---Any text as a part of a file name.
---@param text string
---@return string
function paths.escape(text)
  if #text <= LONGEST_PART and text:find "^%w[%w.-]*$" then
    return text
  end
  local function escape_byte(byte)
    return ("%%%02X"):format(byte:byte())
  end
  local escaped = text:gsub("[^%w.-]", escape_byte):gsub("^[.-]", escape_byte)
  if #escaped > LONGEST_PART then
    return escaped:sub(1, LONGEST_PART - 9)
      .. "~"
      .. require("host.encoding").sha256(text):sub(1, 8)
  end
  return escaped
end

---A relative path without `.`, `..` and repeated slashes, as Go's filepath.Clean gives it.
---@param path string
---@return string? clean Nil if it leads out of the folder at which it starts.
function paths.clean(path)
  local names = {}
  for name in path:gmatch "[^/]+" do
    if name == ".." and not table.remove(names) then
      return nil
    elseif name ~= ".." and name ~= "." then
      names[#names + 1] = name
    end
  end
  return #names > 0 and table.concat(names, "/") or "."
end

return paths
