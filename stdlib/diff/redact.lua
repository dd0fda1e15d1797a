-- Hides the strings that a recipe has called secret. That comes before a value is written, since
-- quotes, indentation and cuts would keep a secret from being recognised.

local secrets = require "runtime.secrets"
local host = require "host.secret"
local tree = require "host.tree"

local redact = {}

---@param value any Edited in place.
---@return any
function redact.value(value)
  if type(value) == "string" then
    return secrets.redact(value)
  end
  for _, path in ipairs(tree.kind(value) and host.find_strings(value) or {}) do
    tree.set(value, path, secrets.redact(tree.get(value, path)))
  end
  return value
end

return redact
