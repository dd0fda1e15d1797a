-- Colours YAML line by line. It reads only what the writer wrote, and a mistake costs only a colour.

local WORDS = { ["true"] = true, ["false"] = true, null = true, ["~"] = true }

---@param text string What follows a key or a dash.
---@param paint colour.Painter
---@return string
local function paint_value(text, paint)
  local quoted = text:match '^ *%b""' or text:match "^ *%b''" or ""
  local start = text:find("%f[^%s%z]#", #quoted + 1) or #text + 1
  local space, value = text:sub(1, start - 1):match "^( *)(.*)"
  local word = value:match "^(%S*) *$"
  if word and (WORDS[word] or tonumber(word)) then
    value = paint("yellow", value)
  elseif word == "<redacted>" then
    value = paint("magenta", value)
  elseif not value:find "^[|>{[]" then
    value = paint("green", value)
  end
  return space .. value .. paint("dim", text:sub(start))
end

---@param text string A line without its indentation and dashes.
---@return string key Empty if there is none.
local function key_of(text)
  return text:match '^(%b""):%f[%s%z]'
    or text:match "^(%b''):%f[%s%z]"
    or text:match "^([^\"'#{[].-):%f[%s%z]"
    or ""
end

---@param lines string[] Edited in place.
---@param paint colour.Painter
---@return string[] lines
return function(lines, paint)
  ---@type integer? The lines of the current scalar are indented further than this.
  local scalar_depth
  local is_block = false
  for position, line in ipairs(lines) do
    local depth = (line:find "%S" or math.maxinteger) - 1
    if scalar_depth and depth > scalar_depth and (is_block or not line:find "^ *#") then
      lines[position] = paint("green", line)
    elseif line == "---" then
      lines[position], scalar_depth = paint("dim", line), nil
    else
      local lead = line:match "^[ -]* " or ""
      local key = key_of(line:sub(#lead + 1))
      local colon = key ~= "" and ":" or ""
      local value = line:sub(#lead + #key + #colon + 1)
      lines[position] = lead .. paint("cyan", key) .. colon .. paint_value(value, paint)
      if value:find "^ *[^ #&!]" then
        scalar_depth = key ~= "" and #lead or #lead - 2
        is_block = value:find "^ *[|>]" ~= nil
      elseif not value:find "^#" then
        scalar_depth = nil
      end
    end
  end
  return lines
end
