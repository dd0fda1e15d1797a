-- Spreads tasks over forked copies of this process. Results and messages are taken in the order of
-- the tasks, so the number of workers never shows.
--
-- Tasks go out in runs, and their replies come back together: a switch between processes empties
-- the processor's caches, which costs about as much as a small task does.

local host = require "host.workers"
local host_report = require "host.report"
local report = require "runtime.report"

local workers = {}

local RUNS_IN_HAND = 2 -- A worker starts its next run while the parent is busy.
local RUNS_AHEAD = 4 -- For each worker. Bounds the results that wait for a slow task before them.
local LONGEST_RUN = 32
local RUN_BYTES = 128 * 1024 -- The replies to a run should fit a channel's buffer.
local MANY_TASKS = 8 -- With this many each, workers lose little by waiting for one.

local is_worker, is_handed_back = false, false

---@class workers.Job
---@field count integer
---@field work fun(position: integer): any In a worker, its result is all that survives: plain data.
---@field take fun(position: integer, result: any) Runs in the parent.
---@field describe fun(position: integer): string

---@class workers.Run
---@field first integer
---@field last integer

---@class workers.Worker
---@field id integer
---@field channel integer
---@field runs workers.Run[] Those given to it, and not yet answered.

---@class workers.Reply
---@field result any
---@field problem string?
---@field is_handed_back boolean
---@field messages { text: string, key: string? }[]

---Call this before a step whose effect the parent must see. A worker gives up its task, and the
---parent does that task again.
function workers.hand_back()
  if is_worker then
    is_handed_back = true
    error("this task is for the parent process", 0)
  end
end

---@param job workers.Job
---@param position integer
---@return workers.Reply
local function reply_to(job, position)
  is_handed_back = false
  local succeeded, outcome = xpcall(job.work, report.handler, position)
  local reply = { is_handed_back = is_handed_back, messages = host_report.hold() }
  if not is_handed_back then
    reply[succeeded and "result" or "problem"] = outcome
  end
  return reply
end

---@param job workers.Job
---@param channel integer
local function serve(job, channel)
  is_worker = true
  host_report.hold()
  for request in host.receive, channel do
    local run, pieces = host.unpack(request, 1), {}
    for position = run.first, run.last do
      pieces[#pieces + 1] = host.pack(reply_to(job, position))
    end
    host.send(channel, table.concat(pieces))
  end
end

---@class workers.Pool
---@field job workers.Job
---@field size integer
---@field members workers.Worker[]
---@field given integer The last task that was given out.
---@field taken integer The last task whose reply was taken.
---@field run_length integer Follows the size of the latest replies.
---@field replies table<integer, workers.Reply>
local Pool = {}
Pool.__index = Pool

function Pool:start()
  for position = 1, self.size do
    local id, channel = host.start()
    if id == 0 then
      host.leave(pcall(serve, self.job, channel) and 0 or 2)
    end
    self.members[position] = { id = id, channel = channel, runs = {} }
  end
end

---Runs get shorter towards the end, so that the workers finish together.
---@param worker workers.Worker
function Pool:give_run(worker)
  local share = math.ceil((self.job.count - self.given) / (self.size * RUNS_AHEAD))
  local run = { first = self.given + 1, last = self.given + math.min(self.run_length, share) }
  self.given = run.last
  table.insert(worker.runs, run)
  host.send(worker.channel, host.pack(run))
end

function Pool:give_tasks()
  local last = math.min(self.job.count, self.taken + self.size * RUNS_AHEAD * self.run_length)
  for in_hand = 1, RUNS_IN_HAND do
    for _, worker in ipairs(self.members) do
      if #worker.runs < in_hand and self.given < last then
        self:give_run(worker)
      end
    end
  end
end

---@param worker workers.Worker
---@param run workers.Run? What it was working on.
function Pool:fail_for(worker, run)
  local more = run and run.last - run.first or 0
  report.fail(
    nil,
    "a worker died (%s)%s%s; if memory ran out, lower --jobs or raise --max-memory",
    host.stop(worker.id, worker.channel),
    run and " on " .. self.job.describe(run.first) or "",
    more > 0 and (" or the %d after it"):format(more) or ""
  )
end

function Pool:receive_replies()
  local channels = {}
  for position, worker in ipairs(self.members) do
    channels[position] = worker.channel
  end
  local ready = host.wait(channels)
  local worker = self.members[ready]
  local bytes, run = host.receive(worker.channel), table.remove(worker.runs, 1)
  if not bytes then
    self:fail_for(table.remove(self.members, ready), run)
  end
  ---@cast bytes string
  local offset = 1
  for position = run.first, run.last do
    self.replies[position], offset = host.unpack(bytes, offset)
  end
  local fitting = math.ceil(RUN_BYTES * (run.last - run.first + 1) / #bytes)
  self.run_length = math.min(fitting, self.run_length * 2, LONGEST_RUN)
end

---@param position integer
---@return any result
function Pool:result_of(position)
  if self.size == 0 then
    return self.job.work(position)
  end
  self:give_tasks()
  while not self.replies[position] do
    self:receive_replies()
    self:give_tasks()
  end
  local reply = self.replies[position]
  self.replies[position], self.taken = nil, position
  for _, message in ipairs(reply.messages) do
    -- The worker will not repeat a warning, but the parent will repeat what was printed.
    if message.key or not reply.is_handed_back then
      report.write(message.text, message.key)
    end
  end
  if reply.problem then
    error(reply.problem, 0)
  end
  return reply.is_handed_back and self.job.work(position) or reply.result
end

function Pool:run()
  -- What the first task loads and compiles, no worker then has to.
  if self.size > 0 and self.job.count >= self.size * MANY_TASKS then
    self.job.take(1, self.job.work(1))
    self.given, self.taken = 1, 1
  end
  self:start()
  for position = self.taken + 1, self.job.count do
    self.job.take(position, self:result_of(position))
  end
end

---Does every task of a job.
---@param job workers.Job
---@param size integer? The most workers to start; by default, one for each core.
function workers.run(job, size)
  size = math.min(size or host.cores(), job.count)
  size = size > 1 and not is_worker and size or 0
  local pool =
    { job = job, size = size, members = {}, given = 0, taken = 0, run_length = 1, replies = {} }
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
    host.leave(pcall(host.send, channel, host.pack(reply)) and 0 or 2)
  end
  local bytes = host.receive(channel)
  local cause = host.stop(id, channel)
  if not bytes then
    report.fail(nil, "a worker died (%s) on %s", cause, subject)
  end
  local reply = host.unpack(bytes --[[@as string]], 1)
  if reply.problem then
    error(reply.problem, 0)
  end
  return reply.result
end

return workers
