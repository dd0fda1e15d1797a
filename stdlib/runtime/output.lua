-- What a run has emitted and written. It leaves the process only if the run succeeds.

local check = require "runtime.check"
local documents = require "runtime.documents"
local host = require "host.tree"
local lists = require "runtime.lists"
local report = require "runtime.report"
local schemas = require "host.schema"
local syntax = require "host.syntax"

local output = {
  ---Sees each document that is emitted or saved. Replaced once there is a secret to look for.
  ---@type fun(doc: any)
  inspect = function() end,
  ---Whether `emit` was called, even with no documents.
  is_meant = false,
  ---By document: the line of the recipe that emitted it.
  ---@type table<Tree, string>
  places = setmetatable({}, { __mode = "k" }),
}

---Text, and runs of documents. A run may be `formatted` already, and then holds no trees.
---@type (string|{ formatted: string?, settled: integer?, [integer]: Tree })[]
local pieces = {}

---Decides which of a resource's empty tables are lists.
---@param value any Edited in place.
local function settle(value)
  if host.kind(value) == "map" and schemas.has_undecided(value) and value.kind then
    schemas.settle(value, require("k8s.kinds").schema(value))
    if value.kind == "List" and host.kind(value.items) then
      schemas.settle(value.items, { type = "array" })
      for _, item in ipairs(value.items) do
        settle(item)
      end
    end
  end
end

---The value as it should be written; a copy if that differs from the original.
---@param value any
---@return any
function output.settled(value)
  if type(value) ~= "table" or host.kind(value) and not schemas.has_undecided(value) then
    return value
  end
  value = host.copy(value)
  settle(value)
  for _, item in ipairs(host.kind(value) == "list" and value or {}) do
    settle(item)
  end
  return value
end

---@param doc any
---@param place string?
local function append(doc, place)
  local run = pieces[#pieces]
  if type(run) ~= "table" or run.formatted then
    run = {}
    pieces[#pieces + 1] = run
  end
  if place and place ~= "" then
    output.places[doc] = place
  end
  run[#run + 1] = doc
end

---Once no user's code can edit a tree any more: those that were added without a copy.
---@type table<Tree, true>?
local adopted

---@param value Value
---@return any
local function snapshot(value)
  if not adopted or adopted[value] or not host.kind(value) then
    return host.copy(value)
  end
  adopted[value] = true
  return value
end

---The places of the documents that are waiting for their copies, and belong after `pieces`.
---@type string[]
local late_places = {}

---Comes before any use of `pieces`.
local function append_late()
  if not late_places[1] then
    return
  end
  for position, doc in ipairs(host.take_late_copies(adopted ~= nil) or {}) do
    append(adopted and snapshot(doc) or doc, late_places[position])
  end
  late_places = {}
end

---Says that the user's code has ended, so that no document needs a copy any more.
function output.stop_copying()
  adopted = adopted or {}
  append_late()
end

---Adds one value of any type as a document.
---@param value Value
---@param place? string
function output.add(value, place)
  -- A table that stands for a tree may refuse keys that it lacks, as `params` does.
  value = check.metamethod(value, "__tree") or value
  ---@cast value Tree
  if not adopted and host.kind(value) and value.kind ~= "CustomResourceDefinition" then
    output.inspect(value)
    late_places[#late_places + 1] = place or ""
    host.copy_late(value)
    return
  end
  append_late()
  local doc = snapshot(value)
  documents.notice(doc)
  output.inspect(doc)
  append(doc, place)
end

---@param value any
---@param depth integer
---@param place string
local function emit(value, depth, place)
  local docs_of = check.metamethod(value, "__docs")
  if docs_of then
    value = docs_of(value)
  end
  if host.kind(value) == "map" and next(value) then
    output.add(value, place)
  elseif check.is(value, "list") and depth < 4 then
    for position, doc in pairs(value) do
      if math.type(position) ~= "integer" or position > 1 and value[position - 1] == nil then
        report.fail(nil, "emit: this list has holes or named keys; leave no nil between documents")
      end
      emit(doc, depth + 1, place)
    end
  elseif check.is(value, "map") then
    output.add(value, place)
  else
    report.fail(
      nil,
      "emit takes maps and lists of maps, not %s; io.write prints text",
      check.describe(value)
    )
  end
end

---Adds documents to the output, as they are now: later edits do not change what was emitted.
---
---    emit { apiVersion = "v1", kind = "Namespace", metadata = { name = "shop" } }
---@param docs Tree|Tree[]
---@param ... Tree|Tree[]
function output.emit(docs, ...)
  local place = report.place()
  output.is_meant = true
  emit(docs, 0, place)
  for position = 1, select("#", ...) do
    emit(select(position, ...), 0, place)
  end
end

---@param ... string|number
function output.write(...)
  append_late()
  for position = 1, select("#", ...) do
    local text = select(position, ...)
    if type(text) ~= "number" then
      check.argument("io.write", "what it prints", text, "string")
    end
    pieces[#pieces + 1] = tostring(text)
  end
end

---Adds documents that `format` has turned into text.
---@param text string
function output.add_formatted(text)
  append_late()
  pieces[#pieces + 1] = text ~= "" and { formatted = text } or nil
end

---Calls a function, and returns what it emits and writes instead of adding that to the output.
---@param produce function
---@return Tree[] docs
---@return string text
---@return boolean is_meant Whether it called `emit`.
function output.capture(produce)
  append_late()
  local outer, was_meant = pieces, output.is_meant
  pieces, output.is_meant = {}, false
  local succeeded, problem = xpcall(produce, report.handler)
  local docs, text, is_meant = output.documents(), output.render(nil), output.is_meant
  pieces, output.is_meant = outer, was_meant
  if not succeeded then
    error(problem, 0)
  end
  return docs, text, is_meant
end

---@return boolean
function output.is_empty()
  append_late()
  return #pieces == 0
end

---Every document emitted so far. A CRD may follow its resources, so they are settled only now.
---@return Tree[]
function output.documents()
  append_late()
  local docs = {}
  for _, piece in ipairs(pieces) do
    if type(piece) == "table" then
      for position = (piece.settled or 0) + 1, #piece do
        local doc = piece[position]
        if host.kind(doc) and schemas.has_undecided(doc) then
          -- One that was adopted may be a part of another.
          piece[position] = host.copy(doc)
          output.places[piece[position]] = output.places[doc]
          settle(piece[position])
        end
      end
      piece.settled = #piece
      lists.append(docs, piece)
    end
  end
  return docs
end

---@param docs Tree[]
---@param format "yaml"|"json"
---@return string
function output.format(docs, format)
  if format == "yaml" then
    return syntax.write(docs)
  end
  local texts = {}
  for position, doc in ipairs(docs) do
    texts[position] = syntax.write_json(doc, "  ") .. "\n"
  end
  return table.concat(texts)
end

---@param text string
---@return boolean
local function starts_with_marker(text)
  return text:find "^%-%-%-%s" ~= nil
end

---@param format "yaml"|"json"|nil Nil leaves the documents out.
---@return string[]
local function texts_of(format)
  output.documents()
  local texts, needs_marker = {}, false
  for _, piece in ipairs(pieces) do
    local last = texts[#texts]
    if type(piece) == "string" then
      texts[#texts + 1] = piece ~= "" and piece or nil
      needs_marker = needs_marker and not starts_with_marker(piece)
    elseif format then
      local text = piece.formatted or output.format(piece, format)
      if last then
        text = text:gsub("^\u{FEFF}", "")
        texts[#texts + 1] = last:sub(-1) ~= "\n" and "\n" or nil
      end
      texts[#texts + 1] = needs_marker and not starts_with_marker(text) and "---\n" or nil
      texts[#texts + 1] = text
      needs_marker = format == "yaml"
    end
  end
  return texts
end

---@param format "yaml"|"json"|nil Nil leaves the documents out.
---@return string
function output.render(format)
  local texts = texts_of(format)
  return #texts == 1 and texts[1] or table.concat(texts)
end

---The same for `commit.finish`, without the copy that one string would be.
---@param format "yaml"|"json"
---@return host.Printable
function output.render_to_print(format)
  local docs, only = output.documents(), #pieces == 1 and pieces[1]
  if format == "yaml" and type(only) == "table" and not only.formatted then
    return syntax.write_held(docs)
  end
  return texts_of(format)
end

return output
