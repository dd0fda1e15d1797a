/* The methods of a chart's .Values, .Files and .Capabilities. */
#include "core/template/library/formats.h"

enum { AS_TEXT, AS_BYTES };

/* .Values */

/* One map cannot have two types here, so from now on it also passes for a plain one. */
static Node *method_as_map(Call *call) {
  return with_go_type(call->receiver, GO_SUBCHART_VALUES);
}

static Node *method_yaml(Call *call) {
  yaml_marshal(call->run, call->receiver, false);
  return result_written(call);
}

static Node *value_at_path(Call *call) {
  const Node *keys = result_split(call, text_at(call, 0), TEXT("."), -1);
  Node *value = call->receiver;
  for (size_t i = 0; i < keys->count; i++)
    value = map_get(value, tree_value(keys, i)->string);
  return value;
}

static Node *method_table(Call *call) {
  Node *table = value_at_path(call);
  if (value_kind(table) != KIND_MAP)
    call_fail(call, "\"%s\" is not a table", text_at(call, 0).bytes);
  return table;
}

static Node *method_path_value(Call *call) {
  Node *value = value_at_path(call);
  if (!value || is_map(value)) call_fail(call, "\"%s\" is not a value", text_at(call, 0).bytes);
  return value;
}

const Function VALUES_METHODS[] = {
    {"AsMap", "", method_as_map, 0},
    {"YAML", "", method_yaml, 0},
    {"Table", "s", method_table, 0},
    {"PathValue", "s", method_path_value, 0},
    {0},
};

/* .Files */

static Node *file_at(Call *call) {
  Node *file = map_get(call->receiver, text_at(call, 0));
  return value_kind(file) == KIND_STRING ? file : result_text(call, TEXT(""));
}

static Node *method_get(Call *call) {
  Node *file = file_at(call);
  return call->variant == AS_TEXT ? file : value_in_map(call->heap, call->receiver, file);
}

static Node *method_lines(Call *call) {
  Text text = file_at(call)->string;
  if (!map_entry(call->receiver, text_at(call, 0))) return result_list(call, GO_STRINGS, 0);
  if (!text.length)
    call_fail(call, "the file is empty, which Helm refuses; test it with .Get first");
  text.length -= text_ends_with(text, TEXT("\n"));
  return result_split(call, text, TEXT("\n"), -1);
}

/* Copies a class such as [a-z] or [!abc], whose bracket is before `*at`. */
static void translate_class(Buffer *pattern, Text glob, size_t *at) {
  bool is_negated = *at < glob.length && glob.bytes[*at] == '!';
  buffer_add_string(pattern, is_negated ? "[^" : "[");
  for (*at += is_negated; *at < glob.length && glob.bytes[*at] != ']'; ++*at)
    regex_quote(pattern, text_slice(glob, *at, *at + 1));
  if (*at < glob.length) buffer_add_byte(pattern, glob.bytes[(*at)++]);
}

/* Only `**` crosses a slash, and `{a,b}` is a choice. */
static Text glob_as_regex(Heap *heap, Text glob) {
  Buffer pattern = buffer_new(heap);
  size_t open_braces = 0;
  buffer_add_string(&pattern, "(?s)^");
  for (size_t at = 0; at < glob.length;) {
    char byte = glob.bytes[at++];
    if (byte == '*') {
      size_t more = text_span(text_from(glob, at), "*");
      buffer_add_string(&pattern, more ? ".*" : "[^/]*");
      at += more;
    } else if (byte == '?') {
      buffer_add_string(&pattern, "[^/]");
    } else if (byte == '[') {
      translate_class(&pattern, glob, &at);
    } else if (byte == '{' || (open_braces && is_one_of(byte, ",}"))) {
      buffer_add_string(&pattern, byte == '{' ? "(?:" : byte == ',' ? "|" : ")");
      open_braces = open_braces + (byte == '{') - (byte == '}');
    } else {
      at += byte == '\\' && at < glob.length;
      regex_quote(&pattern, text_slice(glob, at - 1, at));
    }
  }
  buffer_repeat(&pattern, ')', open_braces);
  buffer_add_byte(&pattern, '$');
  return buffer_text(&pattern);
}

/* A malformed pattern matches every file, as in Helm. */
static Node *method_glob(Call *call) {
  const char *problem;
  const Regex *regex = regex_compile(call->heap, call->run->engine->regexes,
                                     glob_as_regex(call->heap, text_at(call, 0)), &problem);
  Node *matches = result_map(call, GO_FILES, 0);
  for (size_t i = 0; i < call->receiver->count; i++) {
    const Entry *file = tree_entry(call->receiver, i);
    if (!regex || regex_matches(call->heap, regex, file->key->string, call->origin))
      tree_append(call->heap, matches, *file);
  }
  return matches;
}

/* The YAML of a ConfigMap's or Secret's data. */
static Node *method_as_data(Call *call) {
  const Entry *files = map_sorted_entries(call->heap, call->receiver);
  Node *data = result_map(call, GO_PLAIN, call->receiver->count);
  for (size_t i = 0; i < call->receiver->count; i++) {
    Node *content = files[i].value;
    if (call->variant == AS_BYTES) content = value_in_map(call->heap, call->receiver, content);
    value_put(call->heap, data, result_text(call, path_base(files[i].key->string)), content);
  }
  Call to_yaml = *call;
  to_yaml.arguments = &data;
  to_yaml.variant = 0;
  return function_to_yaml(&to_yaml);
}

const Function FILES_METHODS[] = {
    {"Get", "s", method_get, AS_TEXT},
    {"GetBytes", "s", method_get, AS_BYTES},
    {"Lines", "s", method_lines, 0},
    {"Glob", "s", method_glob, 0},
    {"AsConfig", "", method_as_data, AS_TEXT},
    {"AsSecrets", "", method_as_data, AS_BYTES},
    {0},
};

/* .Capabilities. No function changes a struct, so one can be its own copy. */

static Node *method_copy(Call *call) {
  return call->receiver;
}

/* Without a provider's suffix, as in v1.34.2-gke.100. */
void describe_kube_version(Buffer *out, const Node *value) {
  const Node *version = map_field(value, "Version");
  if (!is_string(version)) return;
  buffer_add(out, text_slice(version->string, 0, text_span(version->string, "v0123456789.")));
}

static Node *method_git_version(Call *call) {
  return map_field(call->receiver, "Version");
}

static Node *method_has(Call *call) {
  bool found = false;
  for (size_t i = 0; i < call->receiver->count && !found; i++)
    found = values_equal(call, tree_value(call->receiver, i), call->arguments[0]);
  return result_boolean(call, found);
}

const Function CAPABILITIES_METHODS[] = {
    {"Copy", "", method_copy, 0},
    {0},
};

const Function KUBE_VERSION_METHODS[] = {
    {"String", "", method_string, 0},
    {"GitVersion", "", method_git_version, 0},
    {0},
};

const Function VERSION_SET_METHODS[] = {
    {"Has", "s", method_has, 0},
    {0},
};
