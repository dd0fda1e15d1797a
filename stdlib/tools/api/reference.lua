-- The API as one page of the manual.

local INTRODUCTION = [[
# API reference

Every global that a recipe has besides [Lua's own](sandbox.md), and the [types](#types) they take.
A `?` marks what may be left out. [Editors](editors.md) and the [REPL](repl.md)'s `help` show the same
text. `./build.sh docs` writes this page from the annotations in `stdlib/`.
]]

---@param prose string
---@return string markdown Its indented examples are fenced, to be shown as Lua.
local function fenced(prose)
  local paragraphs = {}
  for paragraph in (prose .. "\n\n"):gmatch "(.-)\n\n" do
    local example = paragraph:match "^    (.*)"
    paragraphs[#paragraphs + 1] = example and "```lua\n" .. example:gsub("\n    ", "\n") .. "\n```"
      or paragraph
  end
  return table.concat(paragraphs, "\n\n")
end

---@param slots api.Slot[]
---@return string
local function listed(slots)
  local lines = {}
  for position, slot in ipairs(slots) do
    local type = slot.type and ": " .. slot.type or ""
    lines[position] = ("- `%s%s` %s"):format(slot.name, type, slot.text):gsub(" $", "")
  end
  return table.concat(lines, "\n")
end

---@param topic api.Topic
---@return string
local function section(topic)
  local parts = { (topic.kind == "module" and "## " or "### ") .. topic.name }
  parts[#parts + 1] = topic.heading ~= topic.name and ("`%s`"):format(topic.heading) or nil
  parts[#parts + 1] = topic.prose ~= "" and fenced(topic.prose) or nil
  parts[#parts + 1] = #topic.slots > 0 and listed(topic.slots) or nil
  return table.concat(parts, "\n\n") .. "\n"
end

---@param topics api.Topic[]
---@return string
return function(topics)
  local links, sections = { "[Globals](#globals)" }, { "## Globals\n" }
  for position, topic in ipairs(topics) do
    if topic.kind == "type" and topics[position - 1].kind ~= "type" then
      table.insert(sections, "## Types\n")
    elseif topic.kind == "module" and topic.name:find "^%l" then
      table.insert(links, ("[%s](#%s)"):format(topic.name, topic.name))
    end
    table.insert(sections, section(topic))
  end
  return ("%s\n%s\n\n%s"):format(
    INTRODUCTION,
    table.concat(links, " ·\n"),
    table.concat(sections, "\n")
  )
end
