-- Transforms of Kubernetes resources. Each edits `docs` in place and returns it.

local builders = require "k8s.builders"
local checksum = require "k8s.checksum"
local metadata = require "k8s.metadata"
local names = require "k8s.names"
local order = require "k8s.order"
local patches = require "k8s.patches"
local selection = require "k8s.selection"
local validation = require "k8s.validation"
local workloads = require "k8s.workloads"

return {
  add = selection.add,
  annotations = metadata.annotations,
  checksum = checksum.checksum,
  config_map = builders.config_map,
  each = selection.each,
  filter = selection.filter,
  find = selection.find,
  images = workloads.images,
  labels = metadata.labels,
  namespace = names.namespace,
  one = selection.one,
  override = patches.override,
  patch = patches.patch,
  prefix = names.prefix,
  reject = selection.reject,
  replicas = workloads.replicas,
  secret = builders.secret,
  sort = order.sort,
  suffix = names.suffix,
  validate = validation.validate,
}
