/* Evaluates pipelines, commands, operands and fields. */
#include "core/history.h"
#include "core/template/call.h"

enum { ARGUMENTS_ON_STACK = 8 };

/* What an operand is applied to: the operands after it, and then the value piped in. */
typedef struct Arguments {
  const Origin *site;
  Operand *first;
  size_t count; /* with the piped value */
  Node *piped;
} Arguments;

static Node *evaluate_operand(Run *run, const Frame *frame, Operand *operand,
                              const Arguments *arguments);

static Node *evaluate_argument(Run *run, const Frame *frame, Operand *operand) {
  if (operand->kind == OPERAND_CONSTANT) return operand->constant;
  if (operand->kind == OPERAND_NIL) return NULL;
  return evaluate_operand(run, frame, operand, &(Arguments){.site = &operand->origin});
}

/* Calls */

/* `and` and `or` stop at the first argument that settles them. */
static Node *call_lazily(Run *run, const Frame *frame, const Arguments *arguments, bool settling) {
  Node *value = NULL;
  size_t taken = 0;
  for (Operand *operand = arguments->first; operand; operand = operand->next, taken++) {
    value = evaluate_argument(run, frame, operand);
    if (value_is_true(value) == settling) return value;
  }
  return taken < arguments->count ? arguments->piped : value;
}

static Node *call_library(Run *run, const Frame *frame, Operand *callee, const Function *function,
                          Node *receiver, const Arguments *arguments) {
  size_t count = arguments->count;
  run->site = arguments->site;
  call_check_count(run, function, count);
  if (function->variant & IS_LAZY)
    return call_lazily(run, frame, arguments, function->variant & VARIANT_MASK);

  // A null that is piped in is passed as itself, as an operand is, and so keeps its history.
  Node *piped_null = run->heap->keeps_history ? (Node *)run->nothing : NULL;
  Node *few[ARGUMENTS_ON_STACK];
  Node **values = count <= COUNT_OF(few) ? few : heap_bytes(run->heap, count * sizeof(Node *));
  Operand *operand = arguments->first;
  for (size_t i = 0; i < count; i++) {
    Node *value = operand ? evaluate_argument(run, frame, operand) : arguments->piped;
    run->site = arguments->site;
    values[i] = call_convert(run, function, i, value, operand && operand->kind == OPERAND_CONSTANT);
    if (!operand && piped_null && values[i] == run->engine->nil) values[i] = piped_null;
    if (operand) operand = operand->next;
  }
  Call call = {.receiver = receiver, .arguments = values, .count = count};
  call.has_warned = &callee->has_warned;
  return call_function(run, function, &call);
}

static Node *call_host(Run *run, const Frame *frame, const Node *name, const Arguments *arguments) {
  Heap *heap = run->heap;
  Node *values = collection_new(heap, *arguments->site, TYPE_LIST, arguments->count);
  Operand *operand = arguments->first;
  for (size_t i = 0; i < arguments->count; i++) {
    Node *value = operand ? evaluate_argument(run, frame, operand) : arguments->piped;
    list_append(heap, values, value_export(heap, value, KEYS_AS_THEY_ARE));
    if (operand) operand = operand->next;
  }
  run->site = arguments->site;
  run->function = name->string.bytes;
  if (!run->host) run_fail(run, "it was not supplied for this run");
  Node *result = run->host->call(run->host->context, name, values);
  run->function = NULL;
  return template_import(heap, run->dialect, result);
}

/* Fields */

static const Function *find_method(const Node *receiver, Text name) {
  if (!receiver || receiver->go_type == GO_PLAIN) return NULL;
  for (const Function *method = value_type(receiver)->methods; method && method->name; method++) {
    if (text_is(name, method->name)) return method;
  }
  return NULL;
}

static const char *hint_at_keys(Heap *heap, const Node *map, Text name, const char *otherwise) {
  const char *hint = is_map(map) ? key_hint(heap, map, name) : "";
  return hint[0] ? hint : otherwise;
}

static Node *missing_key(Run *run, const Node *map, Text name) {
  if (run->missing_key == MISSING_KEY_ERROR)
    run_fail(run, "map has no entry for key \"%.*s\"%s", TEXT_ARGS(name),
             hint_at_keys(run->heap, map, name, "; supply it, or read it with `index`"));
  if (run->missing_key == MISSING_KEY_INVALID) return NULL;
  Node *removal = history_removal(map, name);
  if (map->go_type != GO_STRING_MAP && map->go_type != GO_FILES)
    return removal ? removal : run->engine->nil;
  return value_in_map(run->heap, map, string_new(run->heap, NO_ORIGIN, TEXT("")));
}

static Node *read_field(Run *run, const Node *receiver, Text name) {
  if (!receiver) {
    if (run->missing_key != MISSING_KEY_ERROR) return NULL;
    run_fail(run, "nil data; no entry for key \"%.*s\"", TEXT_ARGS(name));
  }
  Node *value = map_get(receiver, name);
  if (value) return value_in_map(run->heap, receiver, value);
  if (value_kind(receiver) == KIND_MAP) return missing_key(run, receiver, name);
  if (receiver->type == TYPE_NULL)
    fail(run->heap, receiver,
         "nil pointer evaluating interface {}.%.*s; what comes before .%.*s is missing or null",
         TEXT_ARGS(name), TEXT_ARGS(name));
  fail(run->heap, receiver, "can't evaluate field %.*s in type %s%s", TEXT_ARGS(name),
       value_type(receiver)->name, hint_at_keys(run->heap, receiver, name, ""));
}

static Node *follow_fields(Run *run, const Frame *frame, Operand *operand, Node *value,
                           const Arguments *arguments) {
  const Arguments none = {.site = &operand->origin};
  for (const Field *field = operand->fields; field; field = field->next) {
    const Arguments *given = field->next ? &none : arguments;
    const Function *method = find_method(value, field->name);
    if (method) {
      value = call_library(run, frame, operand, method, value, given);
      continue;
    }
    run->site = &operand->origin;
    if (given->count && value)
      run_fail(run, "%.*s is not a method but has arguments", TEXT_ARGS(field->name));
    value = read_field(run, value, field->name);
  }
  return value;
}

/* Operands and pipelines */

static Node **variable_at(Run *run, const Frame *frame, uint32_t place) {
  if (place == UNDEFINED_VARIABLE) run_fail(run, "undefined variable; declare it first, with :=");
  return &frame->variables[place];
}

void assign_variable(Run *run, const Frame *frame, uint32_t place, Node *value) {
  *variable_at(run, frame, place) = value;
}

static Node *evaluate_term(Run *run, const Frame *frame, Operand *operand,
                           const Arguments *arguments) {
  if (operand->kind == OPERAND_FUNCTION)
    return call_library(run, frame, operand, operand->function, NULL, arguments);
  if (operand->kind == OPERAND_HOST_FUNCTION)
    return call_host(run, frame, operand->constant, arguments);

  run->site = arguments->site;
  if (arguments->count)
    run_fail(run, "can't give argument to non-function %.*s",
             TEXT_ARGS(origin_text(operand->origin)));
  if (operand->kind == OPERAND_DOT) return frame->dot;
  if (operand->kind == OPERAND_VARIABLE) return *variable_at(run, frame, operand->variable);
  if (operand->kind == OPERAND_CONSTANT) return operand->constant;
  if (operand->kind == OPERAND_NIL) run_fail(run, "nil is not a command");
  run_descend(run);
  Node *value = evaluate_pipeline(run, frame, operand->pipeline);
  run_ascend(run);
  return value;
}

static Node *evaluate_operand(Run *run, const Frame *frame, Operand *operand,
                              const Arguments *arguments) {
  if (!operand->fields) return evaluate_term(run, frame, operand, arguments);
  Node *value = evaluate_term(run, frame, operand, &(Arguments){.site = &operand->origin});
  return follow_fields(run, frame, operand, value, arguments);
}

Node *evaluate_pipeline(Run *run, const Frame *frame, const Pipeline *pipeline) {
  Node *value = NULL;
  for (const Command *command = pipeline->commands; command; command = command->next) {
    Arguments arguments = {.site = &command->origin, .first = command->head->next, .piped = value};
    arguments.count = command->argument_count + (command != pipeline->commands);
    value = evaluate_operand(run, frame, command->head, &arguments);
    if (!is_absent(value)) continue;
    run->nothing = value;
    value = NULL;
  }
  run->site = &pipeline->origin;
  for (size_t i = 0; i < pipeline->variable_count; i++)
    assign_variable(run, frame, pipeline->variables[i], value);
  return value;
}
