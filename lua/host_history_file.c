/* The REPL's history file, in libedit's format. Lua never names it, and so cannot reach another. */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <histedit.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lua/descriptor.h"
#include "lua/modules.h"
#include "lua/value.h"

enum { MOST_ENTRIES = 1000 };

static char *configured_path(Heap *heap) {
  const char *named = getenv("GITOPS_LUA_HISTORY");
  if (named) return *named ? (char *)text_format(heap, "%s", named).bytes : NULL;
  static const char *const places[][2] = {{"XDG_STATE_HOME", ""}, {"HOME", "/.local/state"}};
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    const char *folder = getenv(places[i][0]);
    if (folder && *folder)
      return (char *)text_format(heap, "%s%s/gitops-lua/history", folder, places[i][1]).bytes;
  }
  return NULL;
}

/* NULL if there is to be none, as /dev/null also says: libedit would change that file's mode. */
static char *history_path(Heap *heap, bool *has_content) {
  char *path = configured_path(heap);
  struct stat status;
  bool exists = path && stat(path, &status) == 0;
  *has_content = exists && status.st_size > 0;
  return exists && !S_ISREG(status.st_mode) ? NULL : path;
}

static void end_history(void *entries) {
  history_end(entries);
}

static History *new_history(Heap *heap, Cleanup *cleanup) {
  History *entries = history_init();
  if (!entries) fail_out_of_memory(heap);
  defer(heap, cleanup, end_history, entries);
  history(entries, &(HistEvent){0}, H_SETSIZE, MOST_ENTRIES);
  history(entries, &(HistEvent){0}, H_SETUNIQUE, 1);
  return entries;
}

static int host_load(lua_State *L) {
  Heap *heap = enter(L);
  bool has_content;
  const char *path = history_path(heap, &has_content);
  if (!path) return 0;
  Cleanup cleanup;
  History *entries = new_history(heap, &cleanup);
  HistEvent event;
  bool is_history = !has_content || history(entries, &event, H_LOAD, path) >= 0;
  Node *list = list_new(heap, NO_ORIGIN);
  for (int step = H_LAST; history(entries, &event, step) == 0; step = H_PREV)
    list_append(heap, list, string_new(heap, NO_ORIGIN, text_of(event.str)));
  cleanup_run(heap);
  if (!is_history) warn_at(heap, NO_ORIGIN, "cannot read %s as a history, so none is kept", path);
  push_node(L, is_history ? list : NULL);
  return 1;
}

static int host_save(lua_State *L) {
  Heap *heap = enter(L);
  bool has_content;
  char *path = history_path(heap, &has_content);
  if (!path) return 0;
  const Node *list = to_node_list(L, 1);
  Cleanup cleanup;
  History *entries = new_history(heap, &cleanup);
  HistEvent event;
  for (size_t i = 0; i < list->count; i++)
    history(entries, &event, H_ENTER, tree_value(list, i)->string.bytes);
  bool is_saved = make_folders_above(path) && history(entries, &event, H_SAVE, path) >= 0;
  int cause = errno;
  cleanup_run(heap);
  if (!is_saved)
    warn_at(heap, NO_ORIGIN, "cannot keep the history in %s: %s", path, strerror(cause));
  return 0;
}

const luaL_Reg HOST_HISTORY_FILE[] = {
    {"load", host_load},
    {"save", host_save},
    {NULL, NULL},
};
