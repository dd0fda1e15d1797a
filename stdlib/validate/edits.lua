-- With -w, tells the findings that an edit introduced from those that a file already had.

local documents = require "runtime.documents"
local validate = require "validate"

local edits = {}

---An old finding is known by its place, which outlasts renaming and reordering, or else by its text.
---@param finding validate.Finding
---@return string[]
local function marks_of(finding)
  local field = (finding.path or ""):gsub("%[%d+%]", ""):gsub("^.*%.", "")
  return {
    ("%s %s:%s:%s %s"):format(finding.rule, finding.file, finding.line, finding.column, field),
    ("%s %s %s"):format(finding.resource, finding.path, finding.message),
  }
end

---@param docs Tree[] A file's documents after the edit.
---@param before string Its text until then.
---@param path string
---@return validate.Finding[]
function edits.introduced(docs, before, path)
  local after = validate.check(docs)
  if not validate.has_errors(after) then
    return {}
  end
  local counts = {}
  for _, finding in ipairs(validate.check(documents.read_either(before, path))) do
    for _, mark in ipairs(marks_of(finding)) do
      counts[mark] = (counts[mark] or 0) + 1
    end
  end

  local introduced = {}
  for _, finding in ipairs(after) do
    local is_old = finding.severity == "note"
    for _, mark in ipairs(marks_of(finding)) do
      is_old = is_old or (counts[mark] or 0) > 0
      counts[mark] = (counts[mark] or 0) - 1
    end
    introduced[#introduced + 1] = not is_old and finding or nil
  end
  return introduced
end

return edits
