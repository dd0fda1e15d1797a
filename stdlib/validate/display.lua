-- Findings as text, for people and for programs.

local findings = require "validate.findings"
local lists = require "runtime.lists"
local printable = require("runtime.colour").printable
local report = require "runtime.report"

local display = {}

local MOST_KINDS_NAMED = 5

---@param finding validate.Finding
---@return string
local function headline(finding)
  local parts = {
    finding.file and findings.place(finding --[[@as schema.Origin]]) or "gitops-lua",
  }
  parts[#parts + 1] = finding.severity == "warning" and "warning" or nil
  -- A finding in an Application's own document names it once.
  local application = finding.application
  if application and application ~= (finding.resource or ""):match "^Application/(%S+)" then
    parts[#parts + 1] = "Application " .. application
  end
  parts[#parts + 1] = finding.resource
  parts[#parts + 1] = finding.path ~= "" and finding.path or nil
  parts[#parts + 1] = ("%s [%s]"):format(finding.message, finding.rule)
  return table.concat(parts, ": ")
end

---@param finding validate.Finding
---@param repeats validate.Finding[] The same fault, in other Applications.
---@param with_source boolean
---@return string
local function describe(finding, repeats, with_source)
  local lines = { headline(finding) }
  if with_source and finding.excerpt then
    local margin = ("%6d"):format(finding.line)
    lines[#lines + 1] = ("%s | %s"):format(margin, finding.excerpt)
    lines[#lines + 1] = ("%s | %s^"):format((" "):rep(#margin), (" "):rep(finding.column - 1))
  end
  lines[#lines + 1] = finding.value_from and "  the value is from " .. finding.value_from
  local others = lists.distinct_names(repeats, function(other)
    return other.application
  end)
  if #others > 0 then
    local count = report.counted(#others, "more Application")
    lines[#lines + 1] = ("  and in %s: %s"):format(count, table.concat(others, ", "))
  end
  if finding.recipe and lines[1]:sub(1, #finding.recipe + 1) ~= finding.recipe .. ":" then
    lines[#lines + 1] = "  at " .. finding.recipe
  end
  for position, line in ipairs(lines) do
    lines[position] = printable(line) .. "\n"
  end
  return table.concat(lines)
end

---@param found validate.Finding[]
---@return table<string, integer> counts Of the resources without a schema, by kind.
---@return integer total
local function count_unchecked(found)
  local counts, total = {}, 0
  for _, finding in ipairs(found) do
    if finding.severity == "note" then
      counts[finding.message], total = (counts[finding.message] or 0) + 1, total + 1
    end
  end
  return counts, total
end

---@param found validate.Finding[]
---@return string
local function note(found)
  local counts, total = count_unchecked(found)
  if total == 0 then
    return ""
  end
  return ("gitops-lua: note: no schema for %s (%s); give CRDs with --schema\n"):format(
    report.counted(total, "resource"),
    printable(report.first_of(report.keys(counts), MOST_KINDS_NAMED))
  )
end

---What a finding has in common with those that the same line causes in other Applications.
---@param finding validate.Finding
---@return string?
local function fault_of(finding)
  if not finding.application or not finding.file then
    return nil
  end
  return table.concat({
    findings.place(finding --[[@as schema.Origin]]),
    finding.severity,
    finding.path or "",
    finding.message,
    finding.value_from or "",
    finding.recipe or "",
  }, "\n")
end

---@param found validate.Finding[]
---@return { finding: validate.Finding, repeats: validate.Finding[] }[] entries Without the notes.
local function fold(found)
  local entries, by_fault = {}, {}
  for _, finding in ipairs(found) do
    local fault = fault_of(finding)
    local first = by_fault[fault]
    if first and first.finding.application ~= finding.application then
      table.insert(first.repeats, finding)
    elseif finding.severity ~= "note" then
      table.insert(entries, { finding = finding, repeats = {} })
      if fault then
        by_fault[fault] = entries[#entries]
      end
    end
  end
  return entries
end

---@param found validate.Finding[]
---@param with_source boolean Shows each line at fault, with a caret.
---@return string
function display.text(found, with_source)
  local texts = {}
  for position, entry in ipairs(fold(found)) do
    texts[position] = describe(entry.finding, entry.repeats, with_source)
  end
  return table.concat(texts) .. note(found)
end

---One object to a line.
---@param found validate.Finding[]
---@return string json
---@return string note
function display.json(found)
  local lines = {}
  for _, finding in ipairs(found) do
    if finding.severity ~= "note" then
      local object = require("host.tree").copy(finding)
      object.excerpt = nil
      lines[#lines + 1] = require("host.syntax").write_json(object) .. "\n"
    end
  end
  return table.concat(lines), note(found)
end

return display
