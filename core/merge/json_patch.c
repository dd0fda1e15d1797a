#include "core/buffer.h"
#include "core/history.h"
#include "core/json/json.h"
#include "core/merge/merge.h"
#include "core/number.h"
#include "core/replace.h"
#include "core/yaml/reread.h"

typedef struct Patcher {
  Heap *heap;
  Entry root;
  const Node *operation;
  bool as_kustomize;
} Patcher;

/* Where a pointer leads: `token` in `parent`, or the root if that is NULL. */
typedef struct Target {
  Text pointer;
  Node *parent;
  Text token;
} Target;

static _Noreturn void fail_on(const Patcher *patcher, Text pointer, const char *problem) {
  fail(patcher->heap, patcher->operation, "cannot %s %.*s: %s",
       map_field(patcher->operation, "op")->string.bytes, TEXT_ARGS(pointer), problem);
}

static Node *member(const Patcher *patcher, const char *name) {
  Node *value = map_field(patcher->operation, name);
  if (!value && patcher->as_kustomize && strcmp(name, "value") == 0)
    return null_new(patcher->heap, patcher->operation->origin);
  if (!value)
    fail(patcher->heap, patcher->operation, "this JSON patch operation has no '%s'", name);
  return value;
}

static Text string_member(const Patcher *patcher, const char *name) {
  const Node *value = member(patcher, name);
  if (!is_string(value))
    fail(patcher->heap, value, "'%s' must be a string, not %s", name, type_phrase(value));
  return value->string;
}

static Text unescape(Heap *heap, Text token) {
  Buffer out = buffer_new(heap);
  for (size_t i = 0; i < token.length; i++) {
    bool is_escape =
        token.bytes[i] == '~' && i + 1 < token.length && is_one_of(token.bytes[i + 1], "01");
    buffer_add_byte(&out, (char)(!is_escape                ? token.bytes[i]
                                 : token.bytes[++i] == '0' ? '~'
                                                           : '/'));
  }
  return buffer_text(&out);
}

/* `may_append` allows the place after the last item, which is also written as "-". */
static size_t list_position(const Patcher *patcher, Target target, bool may_append) {
  Text token = target.token;
  size_t count = target.parent->count;
  int64_t position;
  if (may_append && text_is(token, "-")) return count;
  bool is_canonical = is_digit(token.bytes[0]) && (token.bytes[0] != '0' || token.length == 1);
  if (!(is_canonical || patcher->as_kustomize) || !number_parse_integer(token, 10, &position))
    fail_on(patcher, target.pointer,
            text_format(patcher->heap, "'%s' is no position in a list", token.bytes).bytes);
  if (position < 0) position += (int64_t)(count + may_append);
  if ((size_t)position >= count + may_append)
    fail_on(patcher, target.pointer,
            text_format(patcher->heap, "the list has %zu items, and pointers count from 0", count)
                .bytes);
  return (size_t)position;
}

static Entry *existing_entry(Patcher *patcher, Target target) {
  if (!target.parent) return &patcher->root;
  if (is_list(target.parent))
    return tree_entry(target.parent, list_position(patcher, target, false));
  Entry *entry = map_entry(target.parent, target.token);
  if (entry) return entry;
  Heap *heap = patcher->heap;
  fail_on(patcher, target.pointer,
          text_format(heap, "there is no key '%s' in the map at %s%s", target.token.bytes,
                      origin_describe(heap, target.parent->origin),
                      key_hint(heap, target.parent, target.token))
              .bytes);
}

static Target locate(Patcher *patcher, const char *name) {
  Target target = {.pointer = string_member(patcher, name)};
  Text pointer = target.pointer;
  size_t first = pointer.length ? text_find(pointer, TEXT("/"), 0) : 0;
  if (first == TEXT_NOT_FOUND || (first > 0 && !patcher->as_kustomize))
    fail_on(patcher, pointer, "a pointer starts with /");
  if (first > 0)
    warn_at(patcher->heap, patcher->operation->origin,
            "kustomize ignores the '%.*s' of %s; start the pointer with /", (int)first,
            pointer.bytes, pointer.bytes);
  for (size_t start = first; start < pointer.length;) {
    size_t end = text_find(pointer, TEXT("/"), start + 1);
    if (end == TEXT_NOT_FOUND) end = pointer.length;
    Node *parent = existing_entry(patcher, target)->value;
    if (!is_collection(parent))
      fail_on(
          patcher, pointer,
          text_format(patcher->heap, "'%.*s' is %s", (int)start, pointer.bytes, type_phrase(parent))
              .bytes);
    target.parent = parent;
    target.token = unescape(patcher->heap, text_slice(pointer, start + 1, end));
    start = end;
  }
  return target;
}

/* A moved entry brings its comments, unless it takes the place of another. */
static void add(Patcher *patcher, Entry entry) {
  Heap *heap = patcher->heap;
  Target target = locate(patcher, "path");
  if (target.parent && (text_is(target.token, "-") || text_is(target.token, "0")))
    settle_as_list(target.parent);
  if (is_list(target.parent)) {
    entry.key = NULL;
    list_insert(heap, target.parent, list_position(patcher, target, true), entry);
  } else if (!target.parent || map_entry(target.parent, target.token)) {
    entry_replace(heap, existing_entry(patcher, target), entry.value);
  } else {
    if (!entry.key || !text_equal(entry.key->string, target.token))
      entry.key = string_new(heap, patcher->operation->origin, target.token);
    tree_append(heap, target.parent, entry);
  }
}

static Entry take(Patcher *patcher, const char *name) {
  Target target = locate(patcher, name);
  if (!target.parent) fail_on(patcher, TEXT("the whole document"), "nothing would be left");
  Origin cause = member(patcher, name)->origin;
  if (is_list(target.parent)) {
    size_t position = list_position(patcher, target, false);
    note_item_removal(patcher->heap, target.parent, position, cause);
    return list_remove(target.parent, position);
  }
  Entry entry = *existing_entry(patcher, target);
  map_remove(patcher->heap, target.parent, target.token, cause);
  return entry;
}

static Entry *find(Patcher *patcher, const char *name) {
  return existing_entry(patcher, locate(patcher, name));
}

static bool reads_as_null(Patcher *patcher, const char *name) {
  if (!patcher->as_kustomize) return false;
  Target target = locate(patcher, name);
  return is_map(target.parent) && !map_entry(target.parent, target.token);
}

static const Node *value_at(Patcher *patcher, const char *name) {
  if (reads_as_null(patcher, name)) return null_new(patcher->heap, patcher->operation->origin);
  return find(patcher, name)->value;
}

/* A scalar that is moved or copied has the operation in its history. */
static Entry carried(const Patcher *patcher, Entry entry) {
  Heap *heap = patcher->heap;
  if (!heap->keeps_history || is_collection(entry.value)) return entry;
  Origin site = member(patcher, "from")->origin;
  Origin origin = history_derived(heap, entry.value->origin, site, &entry.value, 1);
  entry.value = history_move(heap, entry.value, origin);
  return entry;
}

static void move(Patcher *patcher) {
  Text from = string_member(patcher, "from");
  Text to = string_member(patcher, "path");
  if (text_equal(from, to)) {
    find(patcher, "from");
    return;
  }
  if (text_starts_with(to, from) && to.bytes[from.length] == '/')
    fail_on(patcher, from, "a value cannot move into itself");
  add(patcher, carried(patcher, take(patcher, "from")));
}

static void test(Patcher *patcher) {
  const Node *found = value_at(patcher, "path");
  if (tree_equal(patcher->heap, found, member(patcher, "value"))) return;
  // The values could be a Secret's, so the message points at them instead.
  fail(patcher->heap, patcher->operation, "the test of %s failed: the value at %s is another",
       string_member(patcher, "path").bytes, origin_describe(patcher->heap, found->origin));
}

static void apply(Patcher *patcher) {
  Heap *heap = patcher->heap;
  Text name = string_member(patcher, "op");
  if (text_is(name, "add") || (text_is(name, "replace") && reads_as_null(patcher, "path"))) {
    add(patcher, (Entry){.value = tree_copy(heap, member(patcher, "value"))});
  } else if (text_is(name, "remove")) {
    take(patcher, "path");
  } else if (text_is(name, "replace")) {
    entry_replace(heap, find(patcher, "path"), tree_copy(heap, member(patcher, "value")));
  } else if (text_is(name, "move")) {
    move(patcher);
  } else if (text_is(name, "copy")) {
    add(patcher, carried(patcher, (Entry){.value = tree_copy(heap, value_at(patcher, "from"))}));
  } else if (text_is(name, "test")) {
    test(patcher);
  } else {
    fail(heap, patcher->operation,
         "'%s' is no JSON patch operation: use add, remove, replace, move, copy or test",
         name.bytes);
  }
}

/* kustomize passes the document through JSON, after which nothing is folded and no `key:` is bare.
 */
static void forget_styles(Heap *heap, Node *node, int depth) {
  check_depth(heap, node->origin, depth);
  for (size_t i = 0; i < node->count; i++) {
    Entry *entry = tree_entry(node, i);
    if (is_collection(entry->value)) forget_styles(heap, entry->value, depth + 1);
    if (is_string(entry->value) && entry->value->style == STYLE_FOLDED)
      entry->value = string_new(heap, entry->value->origin, entry->value->string);
    if (is_bare_null(entry->value)) entry->value = null_new(heap, entry->value->origin);
  }
}

Node *merge_json_patch(Heap *heap, Node *base, const Node *operations, bool as_kustomize) {
  if (!is_list(operations) && !operations->undecided)
    fail(heap, operations, "a JSON patch is a list of operations, not %s", type_phrase(operations));
  if (as_kustomize && is_collection(base)) reread_as_kustomize(heap, base, NULL);
  Patcher patcher = {.heap = heap, .root = {.value = base}, .as_kustomize = as_kustomize};
  for (size_t i = 0; i < operations->count; i++) {
    patcher.operation = tree_value(operations, i);
    apply(&patcher);
  }
  if (as_kustomize && is_collection(patcher.root.value)) forget_styles(heap, patcher.root.value, 1);
  return patcher.root.value;
}
