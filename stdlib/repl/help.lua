-- The text of `help`, from the annotations that editors use.

local lists = require "runtime.lists"
local relay = require "runtime.relay"
local report = require "runtime.report"
local screen = require "repl.screen"

local help = {}

local OVERVIEW = [[
Type Lua: a value is shown, and becomes `_`. Variables last, `local` ones too.

  docs                   the documents of the paths, as a table
  docs[1].spec.<Tab>     Tab completes keys, functions and file names
  .spec.replicas         an entry that starts with . or : goes on from `_`
  why(docs[1], "spec")   where a value came from, and what it replaced
  more()                 the rest of a long result
  help(k8s.find)         a function, a module, or a type by its name

Ctrl-C stops an entry, Ctrl-R searches the history, and Ctrl-D leaves.
]]

---The REPL's own functions.
---@type api.Topic[]
local OWN_TOPICS = {
  {
    name = "help",
    kind = "function",
    heading = "help(subject?: function|table|string)",
    prose = "Describes a function or a module, or whatever has that name, such as a type.",
    slots = {},
  },
  {
    name = "more",
    kind = "function",
    heading = 'more(amount?: "all")',
    prose = "Shows the next screenful of the last result, or all the rest.",
    slots = {},
  },
  {
    name = "why",
    kind = "function",
    heading = "why(doc: Tree, path?: string)",
    prose = "Where a value came from, and what it replaced.",
    slots = {},
  },
}

---@type table<string, api.Topic> By name.
help.TOPICS = {}
for _, list in ipairs { require("api").topics, OWN_TOPICS } do
  for _, topic in ipairs(list) do
    help.TOPICS[topic.name] = topic
  end
end

---The modules that are globals here. `test` is one only in test files.
---@return string[]
function help.modules()
  return lists.filter(report.keys(help.TOPICS), function(name)
    return help.TOPICS[name].kind == "module" and name:find "^%l" and name ~= "test"
  end)
end

---@param globals table
---@param topic api.Topic
---@return any
local function value_of(globals, topic)
  local owner, member = topic.name:match "^([%w_]+)[.:]?(.*)"
  local holder = owner == "Pipeline" and require "pipeline" {} or globals[owner]
  return member == "" and holder or holder[member]
end

---The topic of a function or a module.
---@param value any
---@param globals table
---@return api.Topic?
function help.topic_of(value, globals)
  for name, topic in pairs(help.TOPICS) do
    if topic.kind == "module" and rawget(globals, name) == value then
      return topic
    elseif topic.kind == "function" and type(value) == "function" then
      -- The user may have given a module's name to something else.
      local is_there, own = report.try(value_of, globals, topic)
      if is_there and relay.target_of(own) == relay.target_of(value) then
        return topic
      end
    end
  end
end

---Fills lines with words, under a lead.
---@param lines string[]
---@param lead string
---@param text string
local function wrap(lines, lead, text)
  local width, line = math.min(screen.columns() or 100, 100), lead
  local margin = (" "):rep(math.min(screen.width_of(lead), 20))
  local is_fresh = true
  for word in text:gmatch "%S+" do
    if not is_fresh and screen.width_of(line) + 1 + #word > width then
      table.insert(lines, line)
      line, is_fresh = margin, true
    end
    line, is_fresh = line .. (is_fresh and "" or " ") .. word, false
  end
  table.insert(lines, (line:gsub(" +$", "")))
end

---@param lines string[]
---@param prose string
local function add_prose(lines, prose)
  for paragraph in (prose .. "\n\n"):gmatch "(..-)\n\n" do
    table.insert(lines, "")
    if paragraph:find "^    " then
      for line in paragraph:gmatch "[^\n]+" do
        table.insert(lines, screen.paint("green", line))
      end
    else
      wrap(lines, "", paragraph)
    end
  end
end

---@param lines string[]
---@param slots api.Slot[]
local function add_slots(lines, slots)
  for _, slot in ipairs(slots) do
    local type = slot.type and ": " .. slot.type or ""
    wrap(lines, ("  %s%s  "):format(screen.paint("cyan", slot.name), type), slot.text)
  end
end

---Each with the first sentence of its description.
---@param lines string[]
---@param names string[]
local function add_members(lines, names)
  local width = 0
  for _, name in ipairs(names) do
    width = math.max(width, #name)
  end
  table.insert(lines, "")
  for _, name in ipairs(names) do
    local prose = help.TOPICS[name].prose
    local lead = "  " .. screen.pad(screen.paint("cyan", name), width + 2)
    wrap(lines, lead, prose:match "^(.-%.)%s" or prose)
  end
end

---@param topic api.Topic
---@return string[] lines
function help.describe(topic)
  local lines = { screen.paint("bold", topic.heading) }
  add_prose(lines, topic.prose)
  lines[#lines + 1] = #topic.slots > 0 and "" or nil
  add_slots(lines, topic.slots)
  if topic.members then
    add_members(lines, topic.members)
  end
  -- Options are what one looks a function up for.
  for name in (topic.heading:match "%b()" or ""):gmatch ": ([%w_.]+)" do
    local type = help.TOPICS[name]
    if type and type.kind == "type" and #type.slots > 0 then
      table.insert(lines, "")
      table.insert(lines, screen.paint("bold", name))
      add_slots(lines, type.slots)
    end
  end
  return lines
end

---@return string[] lines
local function overview()
  local lines = screen.lines_of(OVERVIEW)
  table.insert(lines, "")
  wrap(lines, "Modules: ", table.concat(help.modules(), ", "))
  return lines
end

---@param subject any
---@param globals table
---@return string[] lines
function help.about(subject, globals)
  if subject == nil then
    return overview()
  end
  local is_name = type(subject) == "string"
  local topic = is_name and help.TOPICS[subject] or help.topic_of(subject, globals)
  if not topic and is_name then
    report.fail(
      nil,
      "there is no help on '%s'%s",
      subject,
      report.hint(subject, report.keys(help.TOPICS))
    )
  elseif not topic and type(subject) == "function" then
    report.fail(nil, "there is no help on this function; help() lists the modules that have it")
  end
  return help.describe(topic or help.TOPICS[type(subject) == "table" and "Tree" or "Value"])
end

return help
