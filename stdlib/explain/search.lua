-- Renders, finds the resources that KIND/NAME means, and groups those with one explanation.

local Application = require "render.application"
local confidential = require "explain.confidential"
local deletions = require "explain.deletions"
local encoding = require "host.encoding"
local fields = require "explain.fields"
local kinds = require "k8s.kinds"
local report = require "runtime.report"
local resource = require "k8s.resource"
local scopes = require "render.scopes"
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

---@param read render.Inputs
---@param stops_at_apps boolean
---@return integer matched
function Search:look(read, stops_at_apps)
  local choice = setmetatable({ stop_at_apps = stops_at_apps }, { __index = self.flags })
  ---@cast choice render.Choice
  return scopes.visit(read, choice, {
    activity = "searched",
    reset = deletions.take,
    take_unowned = function(batches)
      for _, batch in ipairs(batches) do
        self:take(self:examine(batch))
      end
    end,
    work = function(docs, owner, app)
      -- An Application that another deploys has a turn of its own.
      local own = { app and app.doc }
      for _, doc in ipairs(docs) do
        own[#own + 1] = Application.kind_of(doc) ~= "Application" and doc or nil
      end
      return self:examine(own, owner)
    end,
    take = function(haul)
      self:take(haul)
    end,
    fail = function(problem)
      scopes.report_failure(choice, problem)
      self.has_failed = true
    end,
  })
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
  local kind, matched = self.kind:gsub("%.argoproj%.io$", ""), 0
  if kind == "applicationset" then
    self:take(self:examine(read.applications))
  elseif kind == "application" then
    matched = self:look(read, true)
  end
  if not self.groups[1] then
    matched = matched + self:look(read, false)
  end
  if not self.groups[1] then
    self:take { matches = self.deleted, others = {} }
  end
  if not self.groups[1] and not self.has_failed then
    scopes.check_matched(self.flags --[[@as render.Choice]], matched)
  end
end

return Search
