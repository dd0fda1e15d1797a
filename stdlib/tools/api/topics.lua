-- The API as topics, each of which `help` shows and the reference lists.

---@class api.Topic
---@field name string
---@field kind "module"|"function"|"value"|"type"
---@field heading string A signature, or what a type is.
---@field prose string Markdown.
---@field slots api.Slot[] What the heading leaves unsaid: parameters, results, fields or choices.
---@field members string[]? The names of a module's topics.

---@param member api.Member
---@return api.Topic
local function of_member(member)
  local comment, params, results, slots = member.comment, {}, {}, {}
  for position, param in ipairs(comment.params) do
    -- Otherwise the next parameter would read as a second result.
    local has_result = param.type:find "^fun%b():" and position < #comment.params
    params[position] = (has_result and "%s: (%s)" or "%s: %s"):format(param.name, param.type)
    slots[#slots + 1] = param.text ~= "" and { name = param.name, text = param.text } or nil
  end
  for position, result in ipairs(comment.returns) do
    results[position] = result.type
    slots[#slots + 1] = result.text ~= "" and { name = "returns", text = result.text } or nil
  end
  local signature = ("(%s)%s%s"):format(
    table.concat(params, ", "),
    #results > 0 and ": " or "",
    table.concat(results, ", ")
  )
  return {
    name = member.name,
    kind = comment.type and "value" or "function",
    heading = member.name .. (comment.type and ": " .. comment.type or signature),
    prose = table.concat(comment.prose, "\n"),
    slots = slots,
  }
end

---@param module api.Module
---@return api.Topic
local function of_module(module)
  local topic = module.call and of_member(module.call)
    or { name = module.name, heading = module.name, prose = "", slots = {} }
  local introduction = table.concat(module.prose, "\n")
  topic.prose = topic.prose == "" and introduction or introduction .. "\n\n" .. topic.prose
  topic.kind, topic.members = "module", {}
  for position, member in ipairs(module.members) do
    topic.members[position] = member.name
  end
  return topic
end

---@param type api.Type
---@return api.Topic
local function of_type(type)
  local slots = table.move(type.fields, 1, #type.fields, 1, {})
  for position, choice in ipairs(type.choices) do
    slots[position] = { name = choice.type, text = choice.text }
  end
  return {
    name = type.name,
    kind = "type",
    heading = (type.type or "") ~= "" and type.name .. " = " .. type.type or type.name,
    prose = table.concat(type.prose, "\n"),
    slots = slots,
  }
end

---@param surface api.Surface
---@return api.Topic[] topics The globals, each module followed by its members, and the types.
return function(surface)
  local topics = {}
  for _, member in ipairs(surface.globals) do
    table.insert(topics, of_member(member))
  end
  for _, module in ipairs(surface.modules) do
    table.insert(topics, of_module(module))
    for _, member in ipairs(module.members) do
      table.insert(topics, of_member(member))
    end
  end
  for _, type in ipairs(surface.types) do
    table.insert(topics, of_type(type))
  end
  return topics
end
