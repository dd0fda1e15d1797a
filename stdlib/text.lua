-- The functions of templates, under the same names and with their arguments in the same order.
--
--     text.trunc(63, text.sha256sum(name))
--     text.semverCompare(">=1.29-0", version)

local host = require "host.template"

---Every function of the default dialect is here, but those that need a template around them, such
---as `include`. These are the commonest.
---@class text
---@field b64enc fun(bytes: string): string
---@field b64dec fun(encoded: string): string
---@field sha1sum fun(bytes: string): string
---@field sha256sum fun(bytes: string): string
---@field base64 fun(bytes: string): string The same as `b64enc`.
---@field sha256 fun(bytes: string): string The same as `sha256sum`.
---@field trim fun(subject: string): string
---@field trimPrefix fun(prefix: string, subject: string): string
---@field trimSuffix fun(suffix: string, subject: string): string
---@field trunc fun(bytes: integer, subject: string): string A negative count keeps the end.
---@field contains fun(part: string, subject: string): boolean
---@field hasPrefix fun(prefix: string, subject: string): boolean
---@field hasSuffix fun(suffix: string, subject: string): boolean
---@field replace fun(old: string, new: string, subject: string): string
---@field splitList fun(separator: string, subject: string): string[]
---@field join fun(separator: string, list: Tree): string
---@field indent fun(spaces: integer, subject: string): string
---@field quote fun(value: Value): string
---@field lower fun(subject: string): string
---@field upper fun(subject: string): string
---@field camelcase fun(subject: string): string
---@field kebabcase fun(subject: string): string
---@field snakecase fun(subject: string): string
---@field normalize fun(name: string): string A DNS name, as Argo CD makes one.
---@field regexMatch fun(pattern: string, subject: string): boolean
---@field regexFind fun(pattern: string, subject: string): string Empty without a match.
---@field regexFindAll fun(pattern: string, subject: string, most: integer): string[] -1 is all.
---@field regexReplaceAll fun(pattern: string, subject: string, replacement: string): string
---@field regexSplit fun(pattern: string, subject: string, most: integer): string[] -1 is all.
---@field semver fun(version: string): string The version in full, without a leading `v`.
---@field semverCompare fun(constraint: string, version: string): boolean
---@field urlParse fun(url: string): table<string, string>
---@field toYaml fun(value: Value): string As Helm writes it: sorted, and without comments.
---@field toToml fun(value: Tree): string
---@field fromToml fun(toml: string): Tree
---@field [string] function
local text = {}

---The plain names of two that Sprig abbreviates.
local ALIASES = { base64 = "b64enc", sha256 = "sha256sum" }

return setmetatable(text, {
  __index = function(_, name)
    local own_name = ALIASES[name] or tostring(name)
    host.check_function(own_name)
    text[name] = function(...)
      return host.call(own_name, ...)
    end
    return text[name]
  end,
})
