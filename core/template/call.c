#include "core/template/call.h"

#include "core/history.h"

void call_check_count(Run *run, const Function *function, size_t count) {
  size_t length = strlen(function->signature);
  bool is_variadic = length && function->signature[length - 1] == '*';
  size_t least = is_variadic ? length - 2 : length;
  if (count < least || (count > least && !is_variadic))
    run_fail(run, "wrong number of args for %s: want %s%zu, got %zu", function->name,
             is_variadic ? "at least " : "", least, count);
}

static char parameter_at(const char *signature, size_t position) {
  while (position-- > 0 && signature[1] != '*')
    signature++;
  return *signature;
}

static bool is_plain(const Node *value, Type type) {
  return is_type(value, type) && value->go_type == GO_PLAIN;
}

static bool fits(const Node *value, char parameter) {
  switch (parameter) {
  case 's':
    return is_plain(value, TYPE_STRING);
  case 'b':
    return is_plain(value, TYPE_BOOLEAN);
  case 'i':
    return is_plain(value, TYPE_INTEGER);
  case 'n':
    return is_type(value, TYPE_INTEGER);
  case 'f':
    return is_plain(value, TYPE_FLOAT);
  case 'l':
    return is_plain(value, TYPE_LIST);
  case 'm':
    return is_plain(value, TYPE_MAP) || is_go_type(value, GO_VALUES) ||
           is_go_type(value, GO_SUBCHART_VALUES);
  case 't':
    return is_go_type(value, GO_TIME);
  case 'v':
    return is_go_type(value, GO_VERSION);
  case 'c':
    return is_go_type(value, GO_CERTIFICATE);
  default:
    return value != NULL;
  }
}

static Node *adapt_number(Heap *heap, Node *number, char parameter) {
  if (parameter == 'f' && number->type == TYPE_INTEGER)
    return float_new(heap, number->origin, (double)number->integer);
  if (!is_one_of(parameter, "in")) return NULL;
  Node *whole = number->type == TYPE_FLOAT ? number_new(heap, number->origin, number->real)
                                           : integer_new(heap, number->origin, number->integer);
  return whole->type == TYPE_INTEGER ? whole : NULL;
}

/* The default dialect waives the distinctions of Go's that data in YAML does not have. */
static Node *adapt_leniently(Heap *heap, Node *value, char parameter) {
  if (is_number(value)) return adapt_number(heap, value, parameter);
  if (parameter == 'l' && (is_list(value) || value->undecided)) return value;
  if (parameter == 'm' && value->go_type == GO_STRING_MAP) return value;
  if (parameter == 'c' && is_string(map_field(value, "Cert")) && is_string(map_field(value, "Key")))
    return value;
  if (parameter == 'v' && is_plain(value, TYPE_STRING)) return value;
  return NULL;
}

static Node *nil_collection(Run *run, Type type) {
  Node *collection = collection_new(run->heap, NO_ORIGIN, type, 0);
  collection->go_nil = true;
  return collection;
}

static _Noreturn void refuse_argument(Run *run, const Function *function, size_t position,
                                      const Node *value) {
  static const char letters[] = "sbinflmtvc";
  static const char *const names[] = {"string",
                                      "bool",
                                      "int",
                                      "integer",
                                      "float64",
                                      "[]interface {}",
                                      "map[string]interface {}",
                                      "time.Time",
                                      "*semver.Version",
                                      "sprig.certificate"};
  char parameter = parameter_at(function->signature, position);
  const char *hint = is_absent(value)                       ? "; set the value, or use `default`"
                     : parameter == 's'                     ? "; convert it with `toString`"
                     : parameter == 'i' && is_number(value) ? "; convert it with `int`"
                                                            : "";
  fail_at(run->heap, value ? value->origin : NO_ORIGIN,
          "wrong type for argument %zu of %s: expected %s, got %s%s", position + 1, function->name,
          names[strchr(letters, parameter) - letters],
          is_absent(value) ? "nil" : value_type(value)->name, hint);
}

Node *call_convert(Run *run, const Function *function, size_t position, Node *value,
                   bool is_constant) {
  char parameter = parameter_at(function->signature, position);
  if (fits(value, parameter)) return value;
  if (parameter == 'a') return run->engine->nil;

  Node *adapted = NULL;
  if (!value || (is_absent(value) && run->dialect == DIALECT_DEFAULT)) {
    if (parameter == 'm') adapted = nil_collection(run, TYPE_MAP);
    if (parameter == 'l') adapted = nil_collection(run, TYPE_LIST);
  } else if (run->dialect == DIALECT_DEFAULT) {
    adapted = adapt_leniently(run->heap, value, parameter);
  } else if (is_constant && is_number(value)) {
    adapted = adapt_number(run->heap, value, parameter);
  }
  if (!adapted) refuse_argument(run, function, position, value);
  return adapted;
}

/* Sprig's functions take their subject last, and constants are seldom what a reader is after. */
static Origin origin_for_result(const Call *call, Origin site) {
  for (size_t i = call->count; i-- > 0;) {
    Origin origin = call->arguments[i]->origin;
    if (origin.source && origin.source != site.source) return origin;
  }
  return site;
}

/* What a digest is made from is often a secret, and says nothing about its text. */
static bool hides_arguments(const Function *function) {
  static const char *const names[] = {"bcrypt", "derivePassword", "encryptAES", "htpasswd"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    if (strcmp(function->name, names[i]) == 0) return true;
  }
  return text_ends_with(text_of(function->name), TEXT("sum"));
}

/* Whatever the function makes takes the call's origin, and so has the arguments in its history. */
static Node *call_with_history(const Function *function, Call *call) {
  size_t count = hides_arguments(function) ? 0 : call->count;
  call->origin =
      history_derived(call->heap, call->origin, *call->run->site, call->arguments, count);
  Node *result = function->body(call);
  bool is_shared = is_type(result, TYPE_BOOLEAN) && !result->origin.source;
  return is_shared ? history_move(call->heap, result, call->origin) : result;
}

Node *call_function(Run *run, const Function *function, Call *call) {
  call->run = run;
  call->heap = run->heap;
  call->variant = function->variant & VARIANT_MASK;
  call->origin = origin_for_result(call, *run->site);
  call->out = &run->out;
  call->mark = run_mark(run);
  run->function = function->name;
  Node *result =
      run->heap->keeps_history ? call_with_history(function, call) : function->body(call);
  run->function = NULL;
  return result ? result : run->engine->nil;
}

/* Outside a template */

static const Function *find_callable(TemplateEngine *engine, Text name) {
  const Function *function = engine_function(engine, DIALECT_DEFAULT, name);
  if (function && !(function->variant & (NEEDS_TEMPLATE | IS_LAZY))) return function;
  if (function) fail_at(engine->heap, NO_ORIGIN, "%s works only in a template", function->name);
  NearMiss miss = {.word = name};
  engine_offer_functions(engine, DIALECT_DEFAULT, &miss);
  fail_at(engine->heap, NO_ORIGIN, "templates have no function '%.*s'%s", TEXT_ARGS(name),
          near_miss_hint(engine->heap, &miss));
}

void template_check_function(TemplateEngine *engine, Text name) {
  find_callable(engine, name);
}

typedef struct Request {
  const Function *function;
  const Node *arguments;
} Request;

static Node *run_request(Run *run, void *context) {
  const Request *request = context;
  const Function *function = request->function;
  const Node *given = request->arguments;
  if (function->variant & CHANGES_DATA) given = tree_copy(run->heap, given);
  call_check_count(run, function, given->count);
  Node **arguments = heap_array(run->heap, given->count, sizeof(Node *));
  for (size_t i = 0; i < given->count; i++)
    arguments[i] = call_convert(run, function, i, tree_value(given, i), false);
  Call call = {.arguments = arguments, .count = given->count, .has_warned = &(bool){false}};
  return value_export(run->heap, call_function(run, function, &call), KEYS_AS_THEY_ARE);
}

Node *template_call(TemplateEngine *engine, Text name, const Node *arguments, Origin site) {
  Request request = {find_callable(engine, name), arguments};
  Run run = run_new(engine, &(TemplateOptions){0}, NULL);
  run.site = &site;
  return run_guarded(&run, run_request, &request);
}
