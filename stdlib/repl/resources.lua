-- A list of resources as a table.

local owners = require "runtime.owners"
local resource = require "k8s.resource"
local screen = require "repl.screen"
local tree = require "tree"

local resources = {}

local HEADINGS = { "#", "APPLICATION", "KIND", "NAMESPACE", "NAME", "ORIGIN" }
local NAME, ORIGIN = 5, 6
local GAP = "  "
local NARROWEST_NAME = 20

---@param value any
---@return boolean
function resources.is_list(value)
  if tree.type(value) ~= "list" or #value == 0 then
    return false
  end
  local manifests, others = 0, 0
  for _, item in ipairs(value) do
    if tree.type(item) ~= "map" or type(item.kind) ~= "string" then
      others = others + 1
    elseif tree.type(item.metadata) == "map" then
      manifests = manifests + 1
    end
  end
  -- A folder may hold a file of values among its manifests.
  return manifests > others
end

---@param position integer
---@param doc any
---@return string[]
local function row_of(position, doc)
  doc = type(doc) == "table" and doc or {}
  local owner, origin = owners.of(doc), next(doc) and tree.origin(doc)
  local cells = {
    tostring(position),
    owner and owner.folder or "",
    type(doc.kind) == "string" and doc.kind or "",
    resource.namespace(doc) or "",
    resource.name(doc) or "",
    origin and ("%s:%d"):format(origin.file, origin.line) or "",
  }
  for column, cell in ipairs(cells) do
    cells[column] = screen.safe(cell)
  end
  return cells
end

---@param rows string[][]
---@return integer[] widths 0 for a column with nothing in it.
local function widths_of(rows)
  local widths = {}
  for column, heading in ipairs(HEADINGS) do
    local width = 0
    for _, row in ipairs(rows) do
      width = math.max(width, screen.width_of(row[column]))
    end
    widths[column] = width > 0 and math.max(width, #heading) or 0
  end
  return widths
end

---Takes what is too much from the folders of the origins, and then from the names.
---@param widths integer[] Edited in place.
---@param rows string[][]
---@param columns integer
local function narrow(widths, rows, columns)
  local excess, least = -columns - #GAP, { [NAME] = NARROWEST_NAME, [ORIGIN] = #HEADINGS[ORIGIN] }
  for _, width in ipairs(widths) do
    excess = excess + (width > 0 and width + #GAP or 0)
  end
  for _, row in ipairs(rows) do
    least[ORIGIN] = math.max(least[ORIGIN], screen.width_of(row[ORIGIN]:match "/?[^/]*$") + 1)
  end
  for _, column in ipairs { ORIGIN, NAME } do
    local taken = math.max(math.min(excess, widths[column] - least[column]), 0)
    widths[column], excess = widths[column] - taken, excess - taken
  end
end

---The end of a name or a path says more than its start.
---@param cell string
---@param width integer
---@return string
local function shorten(cell, width)
  if screen.width_of(cell) <= width or not utf8.len(cell) then
    return cell
  end
  local kept = cell:sub(utf8.offset(cell, 1 - width))
  return "…" .. (kept:match "/.*" or kept)
end

---@param row string[]
---@param widths integer[]
---@param styles table<integer, colour.Style> By column.
---@return string
local function line_of(row, widths, styles)
  local cells = {}
  for column, width in ipairs(widths) do
    if width > 0 then
      local cell = shorten(row[column], width)
      cell = styles[column] and screen.paint(styles[column], cell) or cell
      table.insert(cells, column < ORIGIN and screen.pad(cell, width) or cell)
    end
  end
  return table.concat(cells, GAP)
end

---@param docs any[]
---@return string[] lines
function resources.table(docs)
  local rows = {}
  for position, doc in ipairs(docs) do
    rows[position] = row_of(position, doc)
  end
  local widths, columns = widths_of(rows), screen.columns()
  if columns then
    narrow(widths, rows, columns)
  end
  local lines = { screen.paint("bold", line_of(HEADINGS, widths, {})) }
  for position, row in ipairs(rows) do
    lines[position + 1] = line_of(row, widths, { [1] = "dim", [3] = "cyan", [ORIGIN] = "dim" })
  end
  return lines
end

return resources
