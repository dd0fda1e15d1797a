-- Colour, for a terminal only, and never against NO_COLOR.

local process = require "host.process"

local colour = {}

---@alias colour.Style "bold"|"dim"|"red"|"green"|"yellow"|"blue"|"magenta"|"cyan"
---@alias colour.Painter fun(style: colour.Style, text: string): string

local CODES = {
  bold = 1,
  dim = 2,
  red = 31,
  green = 32,
  yellow = 33,
  blue = 34,
  magenta = 35,
  cyan = 36,
}

---@param stream "output"|"errors" Standard output or standard error.
---@return boolean
function colour.is_wanted(stream)
  local is_terminal = stream == "output" and process.output_goes_to_terminal
    or process.errors_go_to_terminal
  return is_terminal()
    and (process.environment "NO_COLOR" or "") == ""
    and process.environment "TERM" ~= "dumb"
end

---@param style colour.Style
---@param text string
---@return string
function colour.paint(style, text)
  return text == "" and text or ("\27[%dm%s\27[0m"):format(CODES[style], text)
end

---Stands in for `paint` where no colour is wanted, as in a file of -o.
---@param _ colour.Style
---@param text string
---@return string
function colour.plain(_, text)
  return text
end

---@param stream "output"|"errors"
---@return colour.Painter
function colour.painter(stream)
  return colour.is_wanted(stream) and colour.paint or colour.plain
end

---Users' text may hold what would break a line or drive a terminal. Only a tab is left as it is.
---@param line string
---@return string
function colour.printable(line)
  return (
    line:gsub("[\0-\8\n-\31\127]", function(byte)
      return ("\\x%02X"):format(byte:byte())
    end)
  )
end

return colour
