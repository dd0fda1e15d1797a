---@meta api
-- The build makes this module from the annotations; see stdlib/tools/api.

return {
  ---By name: the files that editors read.
  ---@type table<string, string>
  definitions = {},
  ---@type api.Topic[]
  topics = {},
}
