-- Argo CD's Go types. They say more than its CRDs do: the order in which fields are rendered, and
-- which empty values are written. core/argo/argo.h explains the notation.

local host = require "host.argo"
local syntax = require "host.syntax"

local types = {}

local APPLICATION = [[
Application: {apiVersion: string, kind: string, metadata: required Metadata, spec: required Spec,
  operation: pointer Operation}
Metadata: {name: string, namespace: string, labels: map string, annotations: map string,
  finalizers: list string}
Spec: {source: pointer Source, destination: required Destination, project: required string,
  syncPolicy: pointer SyncPolicy, ignoreDifferences: list IgnoredDifference, info: list Pair,
  revisionHistoryLimit: pointer integer, sources: list Source, sourceHydrator: pointer Hydrator}
Destination: {server: string, namespace: string, name: string}
Pair: {name: required string, value: required string}
IgnoredDifference: {group: string, kind: required string, name: string, namespace: string,
  jsonPointers: list string, jqPathExpressions: list string, managedFieldsManagers: list string}

Source: {repoURL: required string, path: string, targetRevision: string, helm: pointer Helm,
  kustomize: pointer Kustomize, directory: pointer Directory, plugin: pointer Plugin,
  chart: string, ref: string, name: string, tagPrefix: string}
Helm: {valueFiles: list string, parameters: list HelmParameter, releaseName: string,
  values: string, fileParameters: list HelmFileParameter, version: string,
  passCredentials: boolean, ignoreMissingValueFiles: boolean, skipCrds: boolean,
  valuesObject: pointer any, namespace: string, kubeVersion: string, apiVersions: list string,
  skipTests: boolean, skipSchemaValidation: boolean}
HelmParameter: {name: string, value: string, forceString: boolean}
HelmFileParameter: {name: string, path: string}
Kustomize: {namePrefix: string, nameSuffix: string, images: list string, commonLabels: map string,
  version: string, commonAnnotations: map string, forceCommonLabels: boolean,
  forceCommonAnnotations: boolean, namespace: string, commonAnnotationsEnvsubst: boolean,
  replicas: list KustomizeReplicas, patches: list KustomizePatch, components: list string,
  ignoreMissingComponents: boolean, labelWithoutSelector: boolean, kubeVersion: string,
  apiVersions: list string, labelIncludeTemplates: boolean}
KustomizeReplicas: {name: required string, count: required integer-or-string}
KustomizePatch: {path: string, patch: string, target: pointer KustomizeTarget, options: map boolean}
KustomizeTarget: {group: string, version: string, kind: string, name: string, namespace: string,
  annotationSelector: string, labelSelector: string}
Directory: {recurse: boolean, jsonnet: Jsonnet, exclude: string, include: string,
  disableExtensionFilter: boolean}
Jsonnet: {extVars: list JsonnetVariable, tlas: list JsonnetVariable, libs: list string}
JsonnetVariable: {name: required string, value: required string, code: boolean}
Plugin: {name: string, env: list Pair, parameters: list PluginParameter}
PluginParameter: {name: required string, string: pointer string, map: pointer map string,
  array: pointer list string}

SyncPolicy: {automated: pointer Automated, syncOptions: list string, retry: pointer Retry,
  managedNamespaceMetadata: pointer NamespaceMetadata}
Automated: {prune: pointer boolean, selfHeal: pointer boolean, allowEmpty: pointer boolean,
  enabled: pointer boolean}
Retry: {limit: integer, backoff: pointer Backoff, refresh: boolean}
Backoff: {duration: string, factor: pointer integer, maxDuration: string}
NamespaceMetadata: {labels: map string, annotations: map string}

Hydrator: {drySource: required DrySource, syncSource: required SyncSource,
  hydrateTo: pointer HydrateTo}
DrySource: {repoURL: required string, targetRevision: required string, path: required string,
  helm: pointer Helm, kustomize: pointer Kustomize, directory: pointer Directory,
  plugin: pointer Plugin}
SyncSource: {targetBranch: required string, path: required string, repoURL: string}
HydrateTo: {targetBranch: required string}

Operation: {sync: pointer Sync, initiatedBy: required Initiator, info: list Pair,
  retry: required Retry}
Initiator: {username: string, automated: boolean}
Sync: {revision: string, prune: boolean, dryRun: boolean, syncStrategy: pointer SyncStrategy,
  resources: list SyncResource, source: pointer Source, manifests: list string,
  syncOptions: list string, sources: list Source, revisions: list string,
  autoHealAttemptsCount: integer}
SyncStrategy: {apply: pointer Force, hook: pointer Force}
Force: {force: boolean}
SyncResource: {group: string, kind: required string, name: required string, namespace: string}
]]

local APPLICATION_SET = [[
ApplicationSet: {apiVersion: string, kind: string, metadata: required map any,
  spec: required SetSpec, status: any}
SetSpec: {goTemplate: boolean, generators: required list Generator, template: required Template,
  syncPolicy: required SetSyncPolicy, strategy: any, preservedFields: any,
  goTemplateOptions: required list string, applyNestedSelectors: boolean,
  ignoreApplicationDifferences: any, templatePatch: pointer string}
SetSyncPolicy: {preserveResourcesOnDeletion: boolean, applicationsSync: string}
Template: {metadata: required Metadata, spec: required Spec}

Generator: {<<: &simple {list: pointer List, clusters: pointer Clusters, git: pointer Git,
    scmProvider: pointer ScmProvider, clusterDecisionResource: pointer Decision,
    pullRequest: pointer PullRequest, selector: pointer Selector, plugin: pointer PluginGenerator},
  matrix: pointer Matrix, merge: pointer Merge}
Matrix: {generators: required list Child, template: pointer Template}
Merge: {generators: required list Child, mergeKeys: required list string,
  template: pointer Template}
Child: {<<: *simple, matrix: pointer NestedMatrix, merge: pointer NestedMerge}
NestedMatrix: {generators: required list Grandchild}
NestedMerge: {generators: required list Grandchild, mergeKeys: required list string}
Grandchild: *simple

Selector: {matchLabels: map string, matchExpressions: list Requirement}
Requirement: {key: required string, operator: required string, values: required list string}
List: {elements: required list any, template: pointer Template, elementsYaml: string}
Clusters: {selector: Selector, template: pointer Template, values: map string, flatList: boolean}
Git: {repoURL: required string, directories: list GitPath, files: list GitPath, revision: string,
  requeueAfterSeconds: integer, template: pointer Template, pathParamPrefix: string,
  values: map string}
GitPath: {path: required string, exclude: boolean}
PluginGenerator: {configMapRef: required PluginName, input: required PluginInput,
  requeueAfterSeconds: integer, template: pointer Template, values: map string}
PluginName: {name: required string}
PluginInput: {parameters: required map any}
ScmProvider: {github: pointer any, gitlab: pointer any, bitbucket: pointer any,
  bitbucketServer: pointer any, gitea: pointer any, azureDevOps: pointer any,
  awsCodeCommit: pointer any, filters: list any, cloneProtocol: string,
  requeueAfterSeconds: integer, template: pointer Template, values: map string}
PullRequest: {github: pointer any, gitlab: pointer any, gitea: pointer any,
  bitbucketServer: pointer any, bitbucket: pointer any, azuredevops: pointer any,
  filters: list any, continueOnRepoNotFoundError: boolean, requeueAfterSeconds: integer,
  template: pointer Template, values: map string}
Decision: {configMapRef: string, name: string, requeueAfterSeconds: integer,
  labelSelector: Selector, template: pointer Template, values: map string}
]]

---By name: a struct's fields, and their types.
---@type table<string, table<string, string>>
types.STRUCTS = syntax.read_yaml(APPLICATION .. APPLICATION_SET, "(Argo CD's types)")[1]

---A copy with the fields that Argo CD would keep. Warns of the others, and fails on wrong types.
---@param type string
---@param value Value
---@return Tree
function types.decode(type, value)
  return host.decode(types.STRUCTS, type, value)
end

---The same for an Application that was just rendered, and that nothing else holds.
---@param app Tree Is used up.
---@param ignores_case? boolean Of field names.
---@return Tree
function types.decode_rendered(app, ignores_case)
  return host.decode(types.STRUCTS, "Application", app, ignores_case, true)
end

---A copy without the Go types that generators give to parameters, for a recipe to have.
---@param value Tree
---@return Tree
function types.untyped(value)
  return types.decode("any", value)
end

return types
