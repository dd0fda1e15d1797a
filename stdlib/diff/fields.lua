-- The changes between two versions of one value, as plain data that holds no Secret's data.

local Application = require "render.application"
local host = require "host.diff"
local is_immutable = require "diff.immutable"
local kinds = require "k8s.kinds"
local passwords = require "diff.passwords"
local places = require "diff.places"
local secrets = require "runtime.secrets"
local tree = require "host.tree"

local fields = {}

local CONTEXT_LINES = 2

---@class diff.Field
---@field path string "" for the whole value.
---@field old string? Packed. Nil on the side that lacks the field, and with `lines`.
---@field new string?
---@field lines string[]? The unified diff of two multi-line strings.
---@field is_order true? Items have changed places, and the two values list their names.
---@field is_immutable true?
---@field spans diff.Span[]? The lines that went into the new value.
---@field origin string? "file:line" of the one among them that was edited.

---@param value any
---@return any
local function as_tree(value)
  return type(value) == "table" and not tree.kind(value) and tree.copy(value) or value
end

---@param value any
---@return any hidden The value itself, if it is a resource that holds no Secret.
local function without_secrets(value)
  local is_resource = tree.kind(value) == "map" and value.apiVersion and value.kind
  if is_resource and #tree.find_maps(value, "kind", "Secret") == 0 then
    return value
  end
  return as_tree(secrets.hidden(value))
end

---@param value any At `path` in `root`.
---@param path string
---@param root any
---@param hidden any `root` without its secrets.
---@return any
local function shown(value, path, root, hidden)
  if value == nil or rawequal(root, hidden) then
    return value
  end
  local visible = tree.get(hidden, path)
  return visible == nil and secrets.REDACTED or visible
end

---Kubernetes merges these lists by key, and yet acts on their order.
---@param difference host.Difference
---@param new Tree
---@return boolean
local function order_matters(difference, new)
  local name = difference.path:match "%f[%w_][%w_]+$"
  if name ~= "env" then
    return name == "initContainers"
      or name == "webhooks" and new.kind == "MutatingWebhookConfiguration"
  end
  -- A variable can refer only to those before it.
  for _, value in ipairs(tree.select(new, difference.new_path .. "[*].value")) do
    if type(value) == "string" and value:find("$(", 1, true) then
      return true
    end
  end
  return false
end

---@param path string
---@param old any
---@param new any
---@param name string? What may tell that it is a password. Without it, none is hidden.
---@return diff.Field
local function new_field(path, old, new, name)
  local are_texts = type(old) == "string" and type(new) == "string"
  local is_password = name and passwords.is_telling(name)
  if are_texts and not is_password and (old .. new):find("\n", 1, true) then
    -- A secret of several lines could not be recognised in any one of them.
    old, new = secrets.redact(old), secrets.redact(new)
    local lines = host.lines(old, new, CONTEXT_LINES)
    if name then
      passwords.hide_in_rows(lines, old, new)
    end
    if #lines > 0 then
      return { path = path, lines = lines }
    end
    old, new = secrets.REDACTED, secrets.REDACTED
  elseif name then
    old, new = passwords.hidden(old, name), passwords.hidden(new, name)
  end
  return {
    path = path,
    old = old ~= nil and host.pack(old) or nil,
    new = new ~= nil and host.pack(new) or nil,
  }
end

---The field that stands for the whole of a value that only one side has.
---@param old any
---@param new any
---@param for_review? boolean Hide an Application's passwords.
---@return diff.Field
function fields.whole(old, new, for_review)
  local hides_passwords = for_review and Application.kind_of(old or new) ~= nil
  return new_field("", without_secrets(old), without_secrets(new), hides_passwords and "" or nil)
end

---@param old any
---@param new any
---@param for_review? boolean Pass over an order that means nothing, add origins and flags, and
---hide an Application's passwords.
---@return diff.Field[]
function fields.between(old, new, for_review)
  local found = {}
  local old_hidden, new_hidden = without_secrets(old), without_secrets(new)
  old, new = as_tree(old), as_tree(new)
  local schema = tree.kind(new) == "map" and kinds.schema(new) or nil
  local hides_passwords = for_review and Application.kind_of(new) ~= nil
  for _, difference in ipairs(host.keyed(old, new, schema, kinds.list_keys(new))) do
    local before, after = difference.old, difference.new
    local is_hidden_order = difference.is_order
      and type(shown(after, difference.new_path, new, new_hidden)) == "string"
    if not difference.is_order or is_hidden_order then
      before = shown(before, difference.old_path, old, old_hidden)
      after = shown(after, difference.new_path, new, new_hidden)
    end
    if not (for_review and difference.is_unordered) or order_matters(difference, new) then
      local name = hides_passwords and passwords.name_of(difference, old, new) or nil
      local field = new_field(difference.path, before, after, name)
      field.is_order = difference.is_order or nil
      if for_review then
        field.is_immutable = is_immutable(difference, old, new) or nil
        field.spans = after ~= nil and places.of_value(new, difference.new_path) or nil
      end
      found[#found + 1] = field
    end
  end
  return found
end

return fields
