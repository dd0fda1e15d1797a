-- The schedules that a CronJob takes.

local lists = require "runtime.lists"

local cron = {}

---@class cron.Field
---@field name string
---@field first integer
---@field last integer
---@field words? string The names of its values in order, of three letters each.

---@type cron.Field[]
local FIELDS = {
  { name = "minute", first = 0, last = 59 },
  { name = "hour", first = 0, last = 23 },
  { name = "day", first = 1, last = 31 },
  {
    name = "month",
    first = 1,
    last = 12,
    words = "jan feb mar apr may jun jul aug sep oct nov dec",
  },
  { name = "weekday", first = 0, last = 6, words = "sun mon tue wed thu fri sat" },
}

local MACROS = { "@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly" }
local UNITS = lists.as_set { "ns", "us", "µs", "μs", "ms", "s", "m", "h" }
-- stylua: ignore
local AREAS = lists.as_set {
  "Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Brazil", "Canada",
  "Chile", "Etc", "Europe", "Indian", "Mexico", "Pacific", "US", "posix", "right",
}

---@param text string
---@param field cron.Field
---@return number?
local function value_of(text, field)
  local at = field.words and text:find "^%a%a%a$" and field.words:find(text:lower(), 1, true)
  return at and field.first + (at - 1) / 4 or tonumber(text:match "^%+?(%d+)$" or "")
end

---@param item string Such as 5, 1-3 or */10.
---@param field cron.Field
---@return string?
local function item_problem(item, field)
  local range, step = item:match "^([^/]*)/(.*)"
  if step and not step:find "^%+?0*[1-9]%d*$" then
    return ("the step in '%s' must be a number above 0"):format(item)
  end
  range = range or item
  local from, to = range:match "^([^-]*)%-(.*)"
  if (from or range):find "^[*?]$" then
    return nil
  end
  local low, high = value_of(from or range, field), value_of(to or range, field)
  if not (low and high) or low < field.first or high > field.last then
    return ("the %s is from %d to %d, not '%s'"):format(field.name, field.first, field.last, range)
  end
  return low > high and ("the range %s runs backwards"):format(range) or nil
end

---As Go's time.ParseDuration reads one.
---@param text string
---@return boolean
local function is_duration(text)
  local unsigned = text:gsub("^[+-]", "")
  if unsigned == "0" then
    return true
  end
  for number, unit in unsigned:gmatch "([%d.]*)([^%d.]*)" do
    if not tonumber(number) or not UNITS[unit] then
      return false
    end
  end
  return true
end

---@param schedule string
---@return string? problem
function cron.problem(schedule)
  if schedule:find "TZ" then
    return "put the zone in timeZone"
  elseif schedule:find "^@every " then
    return not is_duration(schedule:sub(8)) and "@every takes a duration such as 1h30m" or nil
  elseif schedule:find "^@" then
    return not lists.has(MACROS, schedule) and "the names are " .. table.concat(MACROS, " ") or nil
  end
  local parts = {}
  for part in schedule:gmatch "%S+" do
    parts[#parts + 1] = part
  end
  if #parts ~= #FIELDS then
    return ("it needs 5 fields (minute, hour, day, month, weekday), but has %d"):format(#parts)
  end
  for position, field in ipairs(FIELDS) do
    for item in parts[position]:gmatch "[^,]+" do
      local problem = item_problem(item, field)
      if problem then
        return problem
      end
    end
  end
end

---Which zones exist depends on the server's database, so only the form and the area are checked.
---@param zone string
---@return boolean
function cron.could_be_zone(zone)
  local area = zone:match "^([^/]*)/"
  if zone:find "[^%w/._+-]" or zone:lower() == "local" or zone:find "^%u%u%u[+-]%d*[1-9]%d*$" then
    return false
  end
  return not area or AREAS[area] == true
end

return cron
