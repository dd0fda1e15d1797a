-- Renders, finds the resources that KIND/NAME means, and groups those with one explanation.

local Application = require "render.application"
local confidential = require "explain.confidential"
local deletions = require "explain.deletions"
local encoding = require "host.encoding"
local fields = require "explain.fields"
local fleet = require "render.fleet"
local kinds = require "k8s.kinds"
local owners = require "render.owners"
local progress = require "cli.progress"
local report = require "runtime.report"
local resource = require "k8s.resource"
local syntax = require "host.syntax"

local MOST_NAMES_LISTED = 10
local HASHED_NAME = "^(.*)%-" .. ("[245-9bcdfghkmt]"):rep(10) .. "$"

---@class explain.Resource
---@field kind string
---@field name string
---@field namespace string?
---@field application string?
---@field cluster string?

---@class explain.Group
---@field resources explain.Resource[]
---@field fields explain.Field[]

---@alias explain.Match { resource: explain.Resource, fields: explain.Field[] }

---What some documents hold. It is plain data, since a worker may make it.
---@class explain.Haul
---@field matches explain.Match[]
---@field deleted explain.Match?
---@field others string[] KIND/NAME of the rest.

---@class explain.Search
---@field kind string In lower case.
---@field name string A glob.
---@field path PathStep[]
---@field flags cli.Flags
---@field groups explain.Group[]
---@field by_explanation table<string, explain.Group>
---@field deleted explain.Match[] They count only if no such resource is left.
---@field others table<string, true>
---@field has_failed boolean
local Search = {}
Search.__index = Search

---@param wanted string KIND/NAME
---@param field string
---@param flags cli.Flags
---@return explain.Search
function Search.new(wanted, field, flags)
  local kind, name = wanted:match "^([^/]+)/(.+)$"
  if not kind then
    report.fail(nil, "'%s' names no resource; write KIND/NAME, such as Deployment/web", wanted)
  end
  return setmetatable({
    kind = kind:lower(),
    name = name,
    path = fields.parse_path(field),
    flags = flags,
    groups = {},
    by_explanation = {},
    deleted = {},
    others = {},
    has_failed = false,
  }, Search)
end

---A kind may have its group after a dot, as in kubectl, and a name may lack kustomize's hash.
---@param doc Tree
---@return boolean
function Search:is_meant(doc)
  local kind, name = tostring(doc.kind):lower(), resource.name(doc) or ""
  if self.kind ~= kind and self.kind ~= kind .. "." .. (kinds.group_of(doc) or "") then
    return false
  end
  local stem = (kind == "configmap" or kind == "secret") and name:match(HASHED_NAME)
  return name == self.name or stem == self.name or encoding.matches_glob(name, self.name)
end

---@param doc Tree
---@param owner render.Owner?
---@return explain.Resource
local function identify(doc, owner)
  return {
    kind = tostring(doc.kind),
    name = resource.name(doc) or "",
    namespace = resource.namespace(doc),
    application = owner and owner.name,
    cluster = owner and owner.cluster,
  }
end

---@param docs Tree[]
---@param owner render.Owner?
---@return explain.Haul
function Search:examine(docs, owner)
  local haul, hidden = { matches = {}, others = {} }, nil
  for _, doc in ipairs(docs) do
    if self:is_meant(doc) then
      hidden = hidden or confidential.find(docs)
      local found = confidential.hide(fields.explain(doc, self.path), hidden)
      table.insert(haul.matches, { resource = identify(doc, owner), fields = found })
    elseif resource.name(doc) then
      table.insert(haul.others, ("%s/%s"):format(doc.kind, resource.name(doc)))
    end
  end
  for _, deletion in ipairs(deletions.take()) do
    if not haul.deleted and self:is_meant(deletion.doc) then
      local found = fields.explain_deleted(deletion, self.path)
      confidential.hide(found, hidden or confidential.find(docs))
      haul.deleted = { resource = identify(deletion.doc, owner), fields = found }
    end
  end
  return haul
end

---@param haul explain.Haul
function Search:take(haul)
  for _, match in ipairs(haul.matches) do
    local key = syntax.write_json(match.fields)
    if not self.by_explanation[key] then
      self.by_explanation[key] = { resources = {}, fields = match.fields }
      table.insert(self.groups, self.by_explanation[key])
    end
    table.insert(self.by_explanation[key].resources, match.resource)
  end
  self.deleted[#self.deleted + 1] = haul.deleted
  for _, name in ipairs(haul.others) do
    self.others[name] = true
  end
end

---@return boolean
function Search:is_filtered()
  return #self.flags.app + #self.flags.cluster > 0
end

---@param read render.Inputs
---@return integer matched The Applications that a recipe has rendered, and the flags choose.
function Search:look_at_given(read)
  local matched = 0
  for _, batch in ipairs(read.batches) do
    local unowned, groups = owners.group(batch)
    self:take(self:examine(self:is_filtered() and {} or unowned))
    for _, group in ipairs(groups) do
      if
        fleet.is_chosen(self.flags --[[@as render.Choice]], group.owner)
      then
        matched = matched + 1
        self:take(self:examine(group.docs, group.owner))
      end
    end
  end
  for _, doc in ipairs(read.applications) do
    self:take(self:examine { doc.kind == "ApplicationSet" and doc or nil })
  end
  return matched
end

---@param applications Tree[]
---@param stops_at_apps boolean
---@return integer matched
function Search:look_at_fleet(applications, stops_at_apps)
  local choice = setmetatable({ stop_at_apps = stops_at_apps }, { __index = self.flags })
  ---@cast choice render.Choice
  local matched = fleet.render(applications, choice, {
    reset = deletions.take,
    work = function(app, docs)
      -- An Application that another deploys has a turn of its own.
      local own = { app.doc }
      for _, doc in ipairs(docs) do
        own[#own + 1] = Application.kind_of(doc) ~= "Application" and doc or nil
      end
      return self:examine(own, app.owner)
    end,
    take = function(_, haul)
      self:take(haul)
    end,
    fail = function(problem)
      progress.erase()
      if not self.flags.keep_going then
        error(problem, 0)
      end
      report.write(problem .. "\n")
      self.has_failed = true
    end,
    progress = function(done, known)
      progress.show(("searched %d of %d Applications"):format(done, known))
    end,
  })
  progress.erase()
  return matched
end

---The names that hold the wanted one, as after a prefix; or else the nearest that there are.
---@return string[]
function Search:near_names()
  local alike, namesakes, of_kind, all = {}, {}, {}, report.keys(self.others)
  for _, other in ipairs(all) do
    local kind, name = other:match "^([^/]*)/(.*)$"
    local is_of_kind = kind:lower():find(self.kind:gsub("s$", ""), 1, true) == 1
    of_kind[#of_kind + 1] = is_of_kind and other or nil
    alike[#alike + 1] = is_of_kind and name:find(self.name, 1, true) and other or nil
    namesakes[#namesakes + 1] = name == self.name and other or nil
  end
  return alike[1] and alike or namesakes[1] and namesakes or of_kind[1] and of_kind or all
end

---@param wanted string
function Search:fail_to_find(wanted)
  local near = self:near_names()
  local more = #near - MOST_NAMES_LISTED
  report.fail(
    nil,
    "nothing that is rendered is %s%s%s%s",
    wanted,
    report.hint(wanted, report.keys(self.others)),
    near[1] and "\n  there is " .. table.concat(near, ", ", 1, #near - math.max(more, 0)) or "",
    more > 0 and (", and %d more"):format(more) or ""
  )
end

---An Application or ApplicationSet that was given is explained without its sources.
---@param read render.Inputs
function Search:run(read)
  local matched = self:look_at_given(read)
  local kind = self.kind:gsub("%.argoproj%.io$", "")
  if kind == "application" then
    matched = matched + self:look_at_fleet(read.applications, true)
  end
  if not self.groups[1] or kind ~= "application" and kind ~= "applicationset" then
    matched = matched + self:look_at_fleet(read.applications, false)
  end
  if not self.groups[1] then
    self:take { matches = self.deleted, others = {} }
  end
  if matched == 0 and not self.groups[1] and self:is_filtered() and not self.has_failed then
    report.fail(nil, "no Application matches --app and --cluster; render --stop-at-apps prints all")
  end
end

return Search
