-- ConfigMaps and Secrets. No message here may quote a value.

local encoding = require "host.encoding"
local report = require "runtime.report"
local rules = require("validate.rule_set").new()
local syntax = require "host.syntax"
local terms = require "validate.terms"
local tree = require "host.tree"

local KEYS = { propertyNames = terms.CONFIG_KEY }
local LARGEST = 1024 * 1024

rules:fields("data-keys", "core.v1.ConfigMap", { binaryData = KEYS, data = KEYS })
rules:fields("data-keys", "core.v1.Secret", { data = KEYS, stringData = KEYS })

rules:check_if("data-keys", "core.v1.ConfigMap", { "binaryData" }, function(map, fault)
  for key in pairs(map.data and map.binaryData or {}) do
    if map.data[key] then
      fault(map.binaryData, key, "is also in data")
    end
  end
end)

---@param text_field string
---@param base64_field string
---@return validate.Check
local function size_check(text_field, base64_field)
  return function(doc, fault)
    local texts, size = doc[text_field] or {}, 0
    for _, text in terms.entries(texts) do
      size = size + #text
    end
    for key, encoded in terms.entries(doc[base64_field]) do
      if type(encoded) == "string" and not texts[key] then
        local _, fillers = encoded:gsub("[=\r\n]", "")
        size = size + math.floor((#encoded - fillers) * 3 / 4)
      end
    end
    if size > LARGEST then
      fault(doc, doc.data and "data", "has %d bytes, but the limit is 1 MiB", size)
    end
  end
end

rules:check("data-size", "core.v1.ConfigMap", size_check("data", "binaryData"))
rules:check("data-size", "core.v1.Secret", size_check("stringData", "data"))

---By type: the keys that a Secret needs. Of those in one list, any will do.
local NEEDED_KEYS = {
  ["kubernetes.io/basic-auth"] = { { "username", "password" } },
  ["kubernetes.io/dockercfg"] = { { ".dockercfg" } },
  ["kubernetes.io/dockerconfigjson"] = { { ".dockerconfigjson" } },
  ["kubernetes.io/ssh-auth"] = { { "ssh-privatekey" } },
  ["kubernetes.io/tls"] = { { "tls.crt" }, { "tls.key" } },
}

local ACCOUNT_ANNOTATION = "kubernetes.io/service-account.name"

---@param secret Tree
---@param fault validate.Fault
---@param key string
local function check_registry_login(secret, fault, key)
  local field = (secret.stringData or {})[key] and "stringData" or "data"
  local text = (secret[field] or {})[key]
  if field == "data" and type(text) == "string" then
    text = encoding.decode_base64(text)
  end
  -- The schema reports what is no string, or no base64.
  if type(text) ~= "string" then
    return
  end
  local is_json, values = report.try(syntax.read_json, text, key)
  if not is_json or #values ~= 1 or tree.kind(values[1]) ~= "map" and values[1] ~= null then
    fault(secret[field], key, "must hold a JSON object")
  end
end

rules:check_if("secret-type", "core.v1.Secret", { "type" }, function(secret, fault)
  local data, texts = secret.data or {}, secret.stringData or {}
  for _, keys in terms.each(NEEDED_KEYS[secret.type]) do
    local first, last = keys[1], keys[#keys]
    if not (data[first] or texts[first] or data[last] or texts[last]) then
      fault(secret, "type", "%s needs the key %s", secret.type, table.concat(keys, " or "))
    elseif first:find "^%.docker" then
      check_registry_login(secret, fault, first)
    end
  end
  if secret.type == "kubernetes.io/service-account-token" then
    local annotations = tree.get(secret, "metadata.annotations") or {}
    if (annotations[ACCOUNT_ANNOTATION] or "") == "" then
      fault(secret, "type", "%s needs the annotation %s", secret.type, ACCOUNT_ANNOTATION)
    end
  end
end)

return rules
