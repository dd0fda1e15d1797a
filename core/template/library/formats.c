#include "core/template/library/formats.h"

#include "core/json/json.h"
#include "core/yaml/yaml.h"

typedef struct Trial {
  Call *call;
  Node *(*body)(Call *call);
  Node *result;
} Trial;

static void run_trial(Heap *heap, void *context) {
  (void)heap;
  Trial *trial = context;
  trial->result = trial->body(trial->call);
}

/* NULL if `body` fails and the function is one that hides faults. A value that is too deep or too
 * large is never hidden, since Go would not have come back from it. */
static Node *try_unless_must(Call *call, Node *(*body)(Call *call)) {
  if (call->variant & MUST) return body(call);
  Trial trial = {call, body, NULL};
  if (attempt(call->heap, run_trial, &trial)) return trial.result;
  if (call->heap->failure.past_limit) fail_with(call->heap, call->heap->failure);
  call->out->length = call->mark.text;
  call->run->pieces.length = call->mark.pieces;
  return NULL;
}

/* Writing */

static Node *write_json(Call *call) {
  JsonStyle style = {.escape_html = !(call->variant & RAW), .escape_as_go = true, .quiet = true};
  if (call->variant & PRETTY) style.indent = TEXT("  ");
  json_write(call->out, value_export(call->heap, call->arguments[0], KEYS_SORTED), style);
  return result_written(call);
}

static Node *write_yaml(Call *call) {
  yaml_marshal(call->run, call->arguments[0], call->variant & PRETTY);
  if (text_ends_with(buffer_text(call->out), TEXT("\n"))) call->out->length--;
  Node *result = result_written(call);
  result->origin = call->origin;
  return result;
}

static Node *write_toml(Call *call) {
  toml_write(call->out, call->arguments[0]);
  return result_written(call);
}

static Node *function_to_json(Call *call) {
  Node *result = try_unless_must(call, write_json);
  return result ? result : result_text(call, TEXT(""));
}

Node *function_to_yaml(Call *call) {
  Node *result = try_unless_must(call, write_yaml);
  return result ? result : result_text(call, TEXT(""));
}

Node *function_to_toml(Call *call) {
  if (is_absent(call->arguments[0])) call_fail(call, "TOML has no nil; use `default dict`");
  Node *result = try_unless_must(call, write_toml);
  return result ? result : result_text(call, text_of(call->heap->failure.message));
}

/* Reading */

static Source *source_of_argument(const Call *call) {
  const Node *string = call->arguments[0];
  Text name = text_of(call->run->function);
  if (!string->map) return source_of_string(call->heap, name, string);
  return source_of_output(call->heap, name, string, 0, string->string.length);
}

/* Charts print these messages where they take them for data, so they keep Go's words. */
static Node *checked_document(Call *call, const Node *document, const char *prefix) {
  static const char *const json_names[] = {
      [TYPE_BOOLEAN] = "bool",  [TYPE_INTEGER] = "number", [TYPE_FLOAT] = "number",
      [TYPE_STRING] = "string", [TYPE_LIST] = "array",     [TYPE_MAP] = "object"};
  if (!(call->variant & (AS_MAP | AS_LIST)))
    return template_import(call->heap, call->run->dialect, document);
  Node *empty = (call->variant & AS_MAP ? result_map : result_list)(call, GO_PLAIN, 0);
  if (is_absent(document)) return empty;
  if (document->type != empty->type)
    call_fail(call, "%sjson: cannot unmarshal %s into Go value of type %s", prefix,
              json_names[document->type], value_type(empty)->name);
  return template_import(call->heap, call->run->dialect, document);
}

static Node *read_json(Call *call) {
  const Node *stream = json_read(call->heap, source_of_argument(call));
  if (stream->count == 0) call_fail(call, "unexpected end of JSON input");
  if (stream->count > 1) call_fail(call, "invalid character after top-level value");
  Node *value = checked_document(call, tree_value(stream, 0), "");
  if (is_absent(tree_value(stream, 0)) && is_collection(value)) value->go_nil = true;
  return value;
}

static Node *read_yaml(Call *call) {
  YamlOptions options = {.quiet = true, .first_only = true};
  const Node *stream = yaml_read(call->heap, source_of_argument(call), options);
  return checked_document(call, stream->count ? tree_value(stream, 0) : NULL,
                          "error unmarshaling JSON: while decoding JSON: ");
}

static Node *read_toml(Call *call) {
  return toml_read(call->heap, source_of_argument(call));
}

/* A fault gives {Error: message}, [message] or nil. */
static Node *read_or_describe(Call *call, Node *(*read)(Call *call)) {
  Node *result = try_unless_must(call, read);
  if (result || !(call->variant & (AS_MAP | AS_LIST))) return result;
  Node *message = result_text(call, text_of(call->heap->failure.message));
  bool is_keyed = call->variant & AS_MAP;
  result = (is_keyed ? result_map : result_list)(call, GO_PLAIN, 1);
  Node *key = is_keyed ? result_text(call, TEXT("Error")) : NULL;
  tree_append(call->heap, result, (Entry){.key = key, .value = message});
  return result;
}

Node *function_from_json(Call *call) {
  return read_or_describe(call, read_json);
}

Node *function_from_yaml(Call *call) {
  return read_or_describe(call, read_yaml);
}

Node *function_from_toml(Call *call) {
  return read_or_describe(call, read_toml);
}

const Function JSON_FUNCTIONS[] = {
    {"toJson", "a", function_to_json, 0},
    {"mustToJson", "a", function_to_json, MUST},
    {"toPrettyJson", "a", function_to_json, PRETTY},
    {"mustToPrettyJson", "a", function_to_json, PRETTY | MUST},
    {"toRawJson", "a", function_to_json, RAW | MUST},
    {"mustToRawJson", "a", function_to_json, RAW | MUST},
    {"fromJson", "s", function_from_json, 0},
    {"mustFromJson", "s", function_from_json, MUST},
    {0},
};
