-- Jobs and CronJobs.

local cron = require "validate.cron"
local rules = require("validate.rule_set").new()
local terms = require "validate.terms"

local LONGEST_LABEL = 63

rules:needs("jobs", "batch.v1.CronJob", "spec")
rules:needs("jobs", "batch.v1.Job", "spec")
rules:needs("jobs", "batch.v1.JobTemplateSpec", "spec")

rules:fields("jobs", "batch.v1.JobSpec", {
  activeDeadlineSeconds = terms.NON_NEGATIVE,
  backoffLimit = terms.NON_NEGATIVE,
  backoffLimitPerIndex = terms.NON_NEGATIVE,
  completions = terms.NON_NEGATIVE,
  maxFailedIndexes = terms.NON_NEGATIVE,
  parallelism = terms.NON_NEGATIVE,
  ttlSecondsAfterFinished = terms.NON_NEGATIVE,
})

rules:check("jobs", "batch.v1.JobSpec", function(job, fault)
  local pod = job.template and job.template.spec
  if pod and (pod.restartPolicy or "Always") == "Always" then
    fault(pod, "restartPolicy", "must be Never or OnFailure in a Job; the default is Always")
  elseif pod and pod.restartPolicy == "OnFailure" and job.podFailurePolicy then
    fault(pod, "restartPolicy", "must be Never, since the Job has a podFailurePolicy")
  end
  if job.completionMode ~= "Indexed" then
    local reason = "unless completionMode is Indexed"
    terms.forbid(job, fault, reason, "backoffLimitPerIndex", "maxFailedIndexes", "successPolicy")
  elseif job.parallelism then
    terms.demand(job, fault, "in an Indexed Job", "completions")
  end
end)

rules:exactly_one("jobs", "batch.v1.PodFailurePolicyRule", { "onExitCodes", "onPodConditions" })

rules:fields(
  "jobs",
  "batch.v1.PodFailurePolicyOnExitCodesRequirement",
  { values = { uniqueItems = true } }
)

rules:check_if("jobs", "batch.v1.JobSpec", { "podFailurePolicy" }, function(job, fault)
  local pod = job.podFailurePolicy and job.template and job.template.spec
  local names = {}
  for _, container in ipairs(pod and terms.containers(pod) or {}) do
    names[container.name or ""] = true
  end
  for _, rule in terms.each(pod and job.podFailurePolicy.rules) do
    local name = rule.onExitCodes and rule.onExitCodes.containerName
    if name and not names[name] then
      fault(rule.onExitCodes, "containerName", "the pod has no container '%s'", name)
    end
  end
end)

rules:check("jobs", "batch.v1.Job", function(job, fault)
  local spec, name = job.spec, job.metadata and job.metadata.name
  if not spec then
    return
  elseif spec.manualSelector then
    terms.demand(spec, fault, "with manualSelector", "selector")
    return
  elseif name and #name > LONGEST_LABEL then
    fault(job.metadata, "name", "becomes a label, so it may have only %d characters", LONGEST_LABEL)
  end
  local selector = spec.selector or {}
  for key in pairs(selector.matchLabels or {}) do
    if not key:find "job%-name$" and not key:find "controller%-uid$" then
      return fault(spec, "selector", "is made by the cluster; remove it, or set manualSelector")
    end
  end
end)

rules:fields("jobs", "batch.v1.CronJobSpec", {
  failedJobsHistoryLimit = terms.NON_NEGATIVE,
  startingDeadlineSeconds = terms.NON_NEGATIVE,
  successfulJobsHistoryLimit = terms.NON_NEGATIVE,
  timeZone = { minLength = 1 },
})

rules:check("jobs", "batch.v1.JobTemplateSpec", function(template, fault)
  if template.spec then
    terms.forbid(template.spec, fault, "in a CronJob", "selector")
    if template.spec.manualSelector then
      fault(template.spec, "manualSelector", "is not allowed in a CronJob")
    end
  end
end)

rules:check("schedule", "batch.v1.CronJobSpec", function(spec, fault)
  local problem = spec.schedule and cron.problem(spec.schedule)
  if problem then
    fault(spec, "schedule", "'%s' is no schedule: %s", spec.schedule, problem)
  end
  if spec.timeZone and not cron.could_be_zone(spec.timeZone) then
    fault(spec, "timeZone", "expected a zone such as Europe/Berlin, found '%s'", spec.timeZone)
  end
end)

return rules
