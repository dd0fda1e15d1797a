-- Renders, finds the resources that KIND/NAME means, and groups those with one explanation.

local Application = require "render.application"
local Subject = require "explain.subject"
local conditions = require "explain.conditions"
local confidential = require "explain.confidential"
local deletions = require "runtime.deletions"
local fields = require "explain.fields"
local lists = require "runtime.lists"
local omissions = require "runtime.omissions"
local report = require "runtime.report"
local resource = require "k8s.resource"
local scopes = require "render.scopes"
local syntax = require "host.syntax"
local walk = require "explain.walk"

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
---@field former explain.Match[] Those that had the name until they were renamed or deleted.
---@field omitted explain.Match? The conditions that may have left it out.
---@field others string[] KIND/NAME of the rest.

---@class explain.Search
---@field subject explain.Subject
---@field path PathStep[]
---@field flags cli.Flags
---@field groups explain.Group[]
---@field by_explanation table<string, explain.Group>
---@field former explain.Match[] They count only if no resource has the name now.
---@field omitted explain.Match?
---@field others table<string, true>
---@field has_failed boolean
local Search = {}
Search.__index = Search

---@param wanted string KIND/NAME
---@param field string
---@param flags cli.Flags
---@return explain.Search
function Search.new(wanted, field, flags)
  -- Charts note what they leave out from now on.
  omissions.take()
  return setmetatable({
    subject = Subject.new(wanted),
    path = walk.parse(field),
    flags = flags,
    groups = {},
    by_explanation = {},
    former = {},
    others = {},
    has_failed = false,
  }, Search)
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
---@param notes explain.ChartNotes
---@return explain.Match?
function Search:find_omitted(docs, owner, notes)
  local omitted = conditions.of_resource(notes, self.subject)
  if not omitted[1] then
    return nil
  end
  local found = confidential.hide({ fields.explain_omitted(omitted) }, confidential.find(docs))
  return { resource = identify({ kind = omitted[1].kind }, owner), fields = found }
end

---@param docs Tree[]
---@param owner render.Owner?
---@return explain.Haul
function Search:examine(docs, owner)
  local haul, subject, hidden = { matches = {}, former = {}, others = {} }, self.subject, nil
  local function add(matches, doc, found)
    hidden = hidden or confidential.find(docs)
    confidential.hide(found, hidden)
    table.insert(matches, { resource = identify(doc, owner), fields = found })
  end
  for _, doc in ipairs(docs) do
    if subject:means(doc) then
      add(haul.matches, doc, fields.explain(doc, self.path))
    elseif subject:once_meant(doc) then
      add(haul.former, doc, fields.explain(doc, self.path))
    elseif resource.name(doc) then
      table.insert(haul.others, ("%s/%s"):format(doc.kind, resource.name(doc)))
    end
  end
  for _, deletion in ipairs(deletions.take()) do
    if not haul.former[1] and subject:means(deletion.doc) then
      add(haul.former, deletion.doc, fields.explain_deleted(deletion, self.path))
    end
  end
  local notes = omissions.take()
  if not (haul.matches[1] or self.groups[1] or self.omitted) then
    haul.omitted = self:find_omitted(docs, owner, notes)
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
  lists.append(self.former, haul.former)
  self.omitted = self.omitted or haul.omitted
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
    reset = function()
      deletions.take()
      omissions.take()
    end,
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
    fail = function()
      self.has_failed = true
    end,
  })
end

---The names that hold the wanted one, as after a prefix; or else the nearest that there are.
---@return string[]
function Search:near_names()
  local alike, namesakes, of_kind, all = {}, {}, {}, report.keys(self.others)
  local wanted = self.subject.name
  for _, other in ipairs(all) do
    local kind, name = other:match "^([^/]*)/(.*)$"
    local is_of_kind = self.subject:means_kind(kind)
    of_kind[#of_kind + 1] = is_of_kind and other or nil
    alike[#alike + 1] = is_of_kind and name:find(wanted, 1, true) and other or nil
    namesakes[#namesakes + 1] = name == wanted and other or nil
  end
  return alike[1] and alike or namesakes[1] and namesakes or of_kind[1] and of_kind or all
end

---An Application or ApplicationSet that was given is explained without its sources.
---@param read render.Inputs
function Search:run(read)
  local matched, stops_at_apps = 0, self.flags.stop_at_apps
  if self.subject:means_kind "ApplicationSet" then
    self:take(self:examine(read.applications))
  end
  if not self.groups[1] and (stops_at_apps or self.subject:means_kind "Application") then
    matched = self:look(read, true)
  end
  if not self.groups[1] and not stops_at_apps then
    matched = matched + self:look(read, false)
  end
  if not self.groups[1] then
    self:take { matches = self.former, former = {}, others = {} }
  end
  if not self.groups[1] and not self.has_failed then
    scopes.check_matched(self.flags --[[@as render.Choice]], matched)
  end
end

return Search
