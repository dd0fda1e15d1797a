/* Paths with slashes, as text. Nothing here looks at a file. */
#include "core/template/library/library.h"

/* Where the part after the last slash starts. */
static size_t name_start(Text path) {
  size_t start = path.length;
  while (start > 0 && path.bytes[start - 1] != '/')
    start--;
  return start;
}

Text path_base(Text path) {
  if (!path.length) return TEXT(".");
  while (text_ends_with(path, TEXT("/")))
    path.length--;
  return path.length ? text_from(path, name_start(path)) : TEXT("/");
}

static Node *result_cleaned(Call *call, Text path) {
  bool is_rooted = text_starts_with(path, TEXT("/"));
  const Node *parts = result_split(call, path, TEXT("/"), -1);
  Node *kept = result_list(call, GO_PLAIN, parts->count);
  for (size_t i = 0; i < parts->count; i++) {
    Node *part = tree_value(parts, i);
    bool goes_up = string_is(part, "..");
    if (goes_up && kept->count && !string_is(tree_value(kept, kept->count - 1), "..")) {
      list_truncate(kept, kept->count - 1);
    } else if (part->string.length && !string_is(part, ".") && !(goes_up && is_rooted)) {
      list_append(call->heap, kept, part);
    }
  }
  for (size_t i = 0; i < kept->count; i++) {
    buffer_repeat(call->out, '/', i > 0 || is_rooted);
    buffer_add(call->out, tree_value(kept, i)->string);
  }
  if (!kept->count) buffer_add_byte(call->out, is_rooted ? '/' : '.');
  return result_written(call);
}

static Node *function_base(Call *call) {
  return result_text(call, path_base(text_at(call, 0)));
}

static Node *function_dir(Call *call) {
  Text path = text_at(call, 0);
  return result_cleaned(call, text_slice(path, 0, name_start(path)));
}

static Node *function_clean(Call *call) {
  return result_cleaned(call, text_at(call, 0));
}

static Node *function_ext(Call *call) {
  Text name = text_from(text_at(call, 0), name_start(text_at(call, 0)));
  for (size_t at = name.length; at-- > 0;) {
    if (name.bytes[at] == '.') return result_text(call, text_from(name, at));
  }
  return result_text(call, TEXT(""));
}

static Node *function_is_abs(Call *call) {
  return result_boolean(call, text_starts_with(text_at(call, 0), TEXT("/")));
}

const Function PATH_FUNCTIONS[] = {
    {"base", "s", function_base, 0},
    {"osBase", "s", function_base, 0},
    {"dir", "s", function_dir, 0},
    {"osDir", "s", function_dir, 0},
    {"clean", "s", function_clean, 0},
    {"osClean", "s", function_clean, 0},
    {"ext", "s", function_ext, 0},
    {"osExt", "s", function_ext, 0},
    {"isAbs", "s", function_is_abs, 0},
    {"osIsAbs", "s", function_is_abs, 0},
    {0},
};
