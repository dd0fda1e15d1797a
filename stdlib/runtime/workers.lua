-- Spreads tasks over forked copies of this process. Results and messages are taken in the order of
-- the tasks, so the number of workers never shows.

local host = require "host.workers"
local host_report = require "host.report"
local report = require "runtime.report"

local workers = {}

local TASKS_IN_HAND = 2 -- A worker starts its next task while the parent is busy.
local LEAD_PER_WORKER = 4 -- Bounds the results that wait for a slow task before them.

local is_worker, is_handed_back = false, false

---@class workers.Job
---@field count integer
---@field work fun(position: integer): any In a worker, its result is all that survives: plain data.
---@field take fun(position: integer, result: any) Runs in the parent.
---@field describe fun(position: integer): string

---@class workers.Worker
---@field id integer
---@field channel integer
---@field tasks integer[] Those given to it, and not yet answered.

---@class workers.Reply
---@field result any
---@field problem string?
---@field is_handed_back boolean
---@field messages { text: string, once: boolean }[]

local FORMATS = { s = "s4", i = "j", f = "n" }

---@param value any
---@param pieces string[]
---@return string[] pieces
local function pack(value, pieces)
  if type(value) == "table" then
    pieces[#pieces + 1] = "{"
    for key, item in pairs(value) do
      pack(item, pack(key, pieces))
    end
    pieces[#pieces + 1] = "}"
  elseif type(value) == "boolean" then
    pieces[#pieces + 1] = value and "+" or "-"
  else
    local tag = (math.type(value) or type(value)):sub(1, 1)
    pieces[#pieces + 1] = string.pack("c1" .. FORMATS[tag], tag, value)
  end
  return pieces
end

---@param bytes string
---@param position integer
---@return any value
---@return integer next
local function unpack(bytes, position)
  local tag = bytes:sub(position, position)
  if FORMATS[tag] then
    return string.unpack(FORMATS[tag], bytes, position + 1)
  elseif tag ~= "{" then
    return tag == "+", position + 1
  end
  local value = {}
  position = position + 1
  while bytes:sub(position, position) ~= "}" do
    local key, after = unpack(bytes, position)
    value[key], position = unpack(bytes, after)
  end
  return value, position + 1
end

---Call this before a step whose effect the parent must see. A worker gives up its task, and the
---parent does that task again.
function workers.hand_back()
  if is_worker then
    is_handed_back = true
    error("this task is for the parent process", 0)
  end
end

---@param job workers.Job
---@param channel integer
local function serve(job, channel)
  is_worker = true
  host_report.hold()
  for task in host.receive, channel do
    is_handed_back = false
    local succeeded, outcome = xpcall(job.work, report.handler, tonumber(task))
    local reply = { is_handed_back = is_handed_back, messages = host_report.hold() }
    if not is_handed_back then
      reply[succeeded and "result" or "problem"] = outcome
    end
    host.send(channel, table.concat(pack(reply, {})))
  end
end

---@class workers.Pool
---@field job workers.Job
---@field size integer
---@field members workers.Worker[]
---@field given integer The last task that was given out.
---@field taken integer The last task whose reply was taken.
---@field replies table<integer, workers.Reply>
local Pool = {}
Pool.__index = Pool

function Pool:start()
  for position = 1, self.size do
    local id, channel = host.start()
    if id == 0 then
      host.leave(pcall(serve, self.job, channel) and 0 or 2)
    end
    self.members[position] = { id = id, channel = channel, tasks = {} }
  end
end

function Pool:give_tasks()
  local last = math.min(self.job.count, self.taken + self.size * LEAD_PER_WORKER)
  for in_hand = 1, TASKS_IN_HAND do
    for _, worker in ipairs(self.members) do
      if #worker.tasks < in_hand and self.given < last then
        self.given = self.given + 1
        table.insert(worker.tasks, self.given)
        host.send(worker.channel, tostring(self.given))
      end
    end
  end
end

function Pool:receive_reply()
  local channels = {}
  for position, worker in ipairs(self.members) do
    channels[position] = worker.channel
  end
  local ready = host.wait(channels)
  local worker = self.members[ready]
  local bytes, task = host.receive(worker.channel), table.remove(worker.tasks, 1)
  if not bytes then
    table.remove(self.members, ready)
    report.fail(
      nil,
      "a worker died (%s)%s; if memory ran out, lower --jobs or raise --max-memory",
      host.stop(worker.id, worker.channel),
      task and " on " .. self.job.describe(task) or ""
    )
  end
  self.replies[task] = unpack(bytes --[[@as string]], 1)
end

---@param position integer
---@return any result
function Pool:result_of(position)
  if self.size == 0 then
    return self.job.work(position)
  end
  self:give_tasks()
  while not self.replies[position] do
    self:receive_reply()
    self:give_tasks()
  end
  local reply = self.replies[position]
  self.replies[position], self.taken = nil, position
  for _, message in ipairs(reply.messages) do
    -- The worker will not repeat a warning, but the parent will repeat what was printed.
    if message.once or not reply.is_handed_back then
      report.write(message.text, message.once)
    end
  end
  if reply.problem then
    error(reply.problem, 0)
  end
  return reply.is_handed_back and self.job.work(position) or reply.result
end

function Pool:run()
  self:start()
  for position = 1, self.job.count do
    self.job.take(position, self:result_of(position))
  end
end

---Does every task of a job.
---@param job workers.Job
---@param size integer? The most workers to start; by default, one for each core.
function workers.run(job, size)
  size = math.min(size or host.cores(), job.count)
  size = size > 1 and not is_worker and size or 0
  local pool = { job = job, size = size, members = {}, given = 0, taken = 0, replies = {} }
  local succeeded, problem = xpcall(Pool.run, report.handler, setmetatable(pool, Pool))
  for _, worker in ipairs(pool.members) do
    host.stop(worker.id, worker.channel)
  end
  if not succeeded then
    error(problem, 0)
  end
end

---Calls a function in a forked copy of this process, so that nothing it changes lasts.
---@param produce fun(): any Gives plain data.
---@param subject string What it works on, for the message if it dies.
---@return any result
function workers.apart(produce, subject)
  local id, channel = host.start()
  if id == 0 then
    local succeeded, outcome = xpcall(produce, report.handler)
    local reply = { [succeeded and "result" or "problem"] = outcome }
    host.leave(pcall(host.send, channel, table.concat(pack(reply, {}))) and 0 or 2)
  end
  local bytes = host.receive(channel)
  local cause = host.stop(id, channel)
  if not bytes then
    report.fail(nil, "a worker died (%s) on %s", cause, subject)
  end
  local reply = unpack(bytes --[[@as string]], 1)
  if reply.problem then
    error(reply.problem, 0)
  end
  return reply.result
end

return workers
