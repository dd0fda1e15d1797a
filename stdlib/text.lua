-- The functions of templates, under the same names and with their arguments in the same order.
-- Every function of the default dialect is here, but those that need a template around them, such
-- as `include`. The commonest are listed.
--
--     text.trunc(63, text.sha256sum(name))
--     text.semverCompare(">=1.29-0", version)

local host = require "host.template"

---@class text
---@field b64enc fun(bytes: string): string Encodes in base64.
---@field b64dec fun(encoded: string): string Decodes base64.
---@field sha1sum fun(bytes: string): string The SHA-1 digest, in hexadecimal.
---@field sha256sum fun(bytes: string): string The SHA-256 digest, in hexadecimal.
---@field base64 fun(bytes: string): string The same as `b64enc`.
---@field sha256 fun(bytes: string): string The same as `sha256sum`.
---@field trim fun(subject: string): string Removes white space from both ends.
---@field trimPrefix fun(prefix: string, subject: string): string Removes the prefix, if it is there.
---@field trimSuffix fun(suffix: string, subject: string): string Removes the suffix, if it is there.
---@field trunc fun(bytes: integer, subject: string): string Shortens. A negative count keeps the end.
---@field contains fun(part: string, subject: string): boolean Whether the subject holds the part.
---@field hasPrefix fun(prefix: string, subject: string): boolean Whether the subject starts so.
---@field hasSuffix fun(suffix: string, subject: string): boolean Whether the subject ends so.
---@field replace fun(old: string, new: string, subject: string): string Replaces every occurrence of a plain text.
---@field splitList fun(separator: string, subject: string): string[] The parts between separators.
---@field join fun(separator: string, list: Tree): string The items as text, with the separator between them.
---@field indent fun(spaces: integer, subject: string): string Indents every line.
---@field quote fun(value: Value): string The value as text in double quotes, escaped as in Go.
---@field lower fun(subject: string): string In lower case.
---@field upper fun(subject: string): string In upper case.
---@field camelcase fun(subject: string): string `http_server` becomes `HttpServer`.
---@field kebabcase fun(subject: string): string `FirstName` becomes `first-name`.
---@field snakecase fun(subject: string): string `FirstName` becomes `first_name`.
---@field normalize fun(name: string): string A DNS name, as Argo CD makes one.
---@field regexMatch fun(pattern: string, subject: string): boolean Whether a Go regular expression matches anywhere.
---@field regexFind fun(pattern: string, subject: string): string The first match, or an empty string.
---@field regexFindAll fun(pattern: string, subject: string, most: integer): string[] The matches; -1 is all.
---@field regexReplaceAll fun(pattern: string, subject: string, replacement: string): string `$1` is a group.
---@field regexSplit fun(pattern: string, subject: string, most: integer): string[] The parts; -1 is all.
---@field semver fun(version: string): string The version in full, without a leading `v`.
---@field semverCompare fun(constraint: string, version: string): boolean Whether the version meets the constraint.
---@field urlParse fun(url: string): table<string, string> The `scheme`, `host`, `path`, `query` and other parts.
---@field toYaml fun(value: Value): string As Helm writes it: sorted, and without comments.
---@field toToml fun(value: Tree): string The value as TOML.
---@field fromToml fun(toml: string): Tree The value in a TOML text.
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
