-- A report that fits a comment on a pull request. The user's text appears only inside code
-- fences, where markup, HTML and mentions mean nothing.

local blocks = require "diff.blocks"
local rows = require "diff.rows"

local counted = require("runtime.report").counted

---GitHub's limit is in characters, so counting bytes errs on the safe side.
local MOST_BYTES = 65536
local LONGEST_ROW = 500
---A block that cannot have this much is left out, rather than every block cut to nothing.
local LEAST_SHARE = 1500
local RESERVE = 600 -- For the headings, and the note on what is left out.
local CUT_NOTE = "# and %s, left out\n"
local LONGEST_CUT_NOTE = #CUT_NOTE:format "1000000000 more lines"

---@class diff.Block
---@field section string
---@field lines string[]
---@field fence string
---@field size integer In bytes, with its fences.
---@field has_cut_rows boolean

---@param section string
---@param list string[] Rows.
---@return diff.Block
local function new_block(section, list)
  local lines, size, fence, is_cut = {}, 0, "```", false
  for position, row in ipairs(list) do
    local line = rows.safe(row)
    if #line > LONGEST_ROW then
      line, is_cut = line:sub(1, utf8.offset(line, 0, LONGEST_ROW) - 1) .. "...", true
    end
    for run in line:gmatch "```+" do
      fence = #run >= #fence and run .. "`" or fence
    end
    lines[position], size = line .. "\n", size + #line + 1
  end
  size = size + 2 * #fence + #"diff\n\n\n"
  return { section = section, lines = lines, fence = fence, size = size, has_cut_rows = is_cut }
end

---@param warning string
---@return string[] rows
local function warning_rows(warning)
  local list = {}
  for line in warning:gmatch "[^\n]+" do
    list[#list + 1] = (#list == 0 and "! " or "  ") .. line
  end
  return list
end

---@param report diff.Report
---@return diff.Block[]
local function blocks_of(report)
  local found = {}
  for _, list in ipairs(blocks.of_removed(report.removed)) do
    table.insert(found, new_block("Removed Applications", list))
  end
  for _, warning in ipairs(report.warnings) do
    table.insert(found, new_block("Warnings", warning_rows(warning)))
  end
  for _, group in ipairs(report.groups) do
    table.insert(found, new_block("Resources", blocks.of_group(group)))
  end
  return found
end

---The most that one block may take, so that small ones stay whole and large ones are cut alike.
---@param found diff.Block[]
---@param room integer
---@return number
local function fair_share(found, room)
  local sizes = {}
  for position, block in ipairs(found) do
    sizes[position] = block.size
  end
  table.sort(sizes)
  for position, size in ipairs(sizes) do
    local share = room / (#sizes - position + 1)
    if size > share then
      return math.max(share, LEAST_SHARE)
    end
    room = room - size
  end
  return math.huge
end

---@param block diff.Block
---@param share number
---@return string text
---@return integer left_out Lines.
local function fenced(block, share)
  local size, count = block.size, #block.lines
  share = size > share and share - LONGEST_CUT_NOTE or share
  while size > share and count > 1 do
    size, count = size - #block.lines[count], count - 1
  end
  local left_out = #block.lines - count
  local note = left_out > 0 and CUT_NOTE:format(counted(left_out, "more line")) or ""
  local content = table.concat(block.lines, "", 1, count) .. note
  return block.fence .. "diff\n" .. content .. block.fence .. "\n\n", left_out
end

---@param entries integer
---@param lines integer
---@param has_cut_rows boolean
---@return string
local function omissions(entries, lines, has_cut_rows)
  local parts = {}
  parts[#parts + 1] = entries > 0 and "the last " .. counted(entries, "block") or nil
  parts[#parts + 1] = lines > 0 and counted(lines, "line") .. " of those above" or nil
  parts[#parts + 1] = has_cut_rows and "the ends of long lines" or nil
  local note = "**Left out to fit a comment:** %s. `--format text` shows every change.\n"
  return #parts > 0 and note:format(table.concat(parts, ", ")) or ""
end

---Readers may get no further than this, and do not see the exit status.
---@param report diff.Report
---@return string
local function headline(report)
  local summary = blocks.summary(report)
  if #report.failures == 0 then
    return summary ~= "" and summary or "No changes"
  end
  return ("Incomplete: %s to render. In the rest, %s"):format(
    counted(#report.failures, "failure"),
    summary ~= "" and summary or "nothing changes"
  )
end

---@param report diff.Report
---@return string
return function(report)
  local texts = { ("**%s**\n\n"):format(headline(report)) }
  local found, has_cut_rows = blocks_of(report), false
  local room = MOST_BYTES - RESERVE - #texts[1]
  local share, shown, lines_left_out = fair_share(found, room), 0, 0
  for position, block in ipairs(found) do
    local text, left_out = fenced(block, share)
    if #text > room then
      break
    elseif position == 1 or found[position - 1].section ~= block.section then
      texts[#texts + 1] = ("#### %s\n\n"):format(block.section)
    end
    texts[#texts + 1] = text
    room, shown, lines_left_out = room - #text, position, lines_left_out + left_out
    has_cut_rows = has_cut_rows or block.has_cut_rows
  end
  texts[#texts + 1] = omissions(#found - shown, lines_left_out, has_cut_rows)
  return (table.concat(texts):gsub("\n\n$", "\n"))
end
