#include "lua/reads.h"

#include "core/history.h"

enum { MOST_READS = 32, LONGEST_STATEMENT = 30 };

/* The stdlib's own reads count only in a metamethod, such as the one that guards `params`. */
static bool is_users_read(lua_State *L, int level) {
  lua_Debug frame;
  if (!lua_getstack(L, level, &frame) || !lua_getinfo(L, "Sn", &frame) || frame.what[0] == 'C')
    return false;
  if (!is_stdlib_frame(&frame)) return true;
  return strcmp(frame.namewhat, "metamethod") == 0 && is_users_read(L, level + 1);
}

void reads_note(lua_State *L, const Node *value, int level) {
  if (!is_absent(value) && !is_collection(value) && is_users_read(L, level)) reads_add(L, value);
}

/* Each item of `reads` is a list of one value, whose origin is the line that read it. */
void reads_add(lua_State *L, const Node *value) {
  Runtime *runtime = runtime_of(L);
  Heap *heap = &runtime->heap;
  runtime->thread = L; // Not `enter`, whose collection would take what the binding holds.
  if (!runtime->reads) runtime->reads = list_new(heap, NO_ORIGIN);
  if (runtime->reads->count == MOST_READS) list_remove(runtime->reads, 0);
  Node *read = list_new(heap, recipe_origin(L));
  list_append(heap, read, (Node *)value);
  list_append(heap, runtime->reads, read);
}

const Node *reads_find_text(const Runtime *runtime, Text text) {
  for (size_t i = runtime->reads ? runtime->reads->count : 0; i-- > 0;) {
    const Node *value = tree_value(tree_value(runtime->reads, i), 0);
    if (is_string(value) && text_equal(value->string, text)) return value;
  }
  return NULL;
}

/* A call is at its first line, and its arguments may go on below. Two values, true and false, are
 * too few for a match there to mean anything. */
static Node *find_read(Runtime *runtime, const Node *scalar, Origin site) {
  for (size_t i = runtime->reads ? runtime->reads->count : 0; i-- > 0;) {
    const Node *read = tree_value(runtime->reads, i);
    uint32_t line = read->origin.start;
    if (read->origin.source != site.source || line < site.start ||
        line > site.start + LONGEST_STATEMENT)
      break;
    Node *value = tree_value(read, 0);
    bool is_telling = line == site.start || scalar->type != TYPE_BOOLEAN;
    if (is_telling && tree_equal(&runtime->heap, value, scalar)) return value;
  }
  return NULL;
}

Node *reads_credit(Runtime *runtime, Node *fresh) {
  Origin site = fresh->origin;
  Node *read = find_read(runtime, fresh, site);
  if (read) fresh->origin = history_derived(&runtime->heap, site, site, &read, 1);
  return fresh;
}
