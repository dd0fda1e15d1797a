/* The REPL's input: libedit on a terminal, its history, and plain lines otherwise. There is one
 * terminal and libedit's callbacks take no context, so the editor is static. */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "lua/descriptor.h"
#include "lua/modules.h"
#include "lua/value.h"

enum { HISTORY_SIZE = 1000, USUAL_ROWS = 24, USUAL_COLUMNS = 80, COMPLETER = 2 };

static struct {
  EditLine *line;
  History *history;
  const char *prompt;
  lua_State *reader; /* in host_edit, whose second argument completes */
} editor;

static char *prompt_of(EditLine *line) {
  (void)line;
  return (char *)editor.prompt;
}

/* An error must not unwind through libedit, so the call is protected. */
static int call_completer(lua_State *L) {
  const LineInfo *typed = el_line(editor.line);
  lua_pushlstring(L, typed->buffer, (size_t)(typed->cursor - typed->buffer));
  lua_call(L, 1, 3);
  el_deletestr(editor.line, (int)luaL_checkinteger(L, 1));
  el_insertstr(editor.line, luaL_checkstring(L, 2));
  if (lua_isnil(L, 3)) return 0;
  (void)fprintf(stderr, "\n%s", luaL_checkstring(L, 3));
  lua_pushboolean(L, true);
  return 1;
}

static unsigned char complete(EditLine *line, int key) {
  (void)line, (void)key;
  lua_State *L = editor.reader;
  lua_pushcfunction(L, call_completer);
  lua_pushvalue(L, COMPLETER);
  int status = lua_pcall(L, 1, 1, 0);
  bool has_listed = lua_toboolean(L, -1);
  lua_pop(L, 1);
  if (status != LUA_OK) return CC_ERROR;
  return has_listed ? CC_REDISPLAY : CC_REFRESH;
}

static History *new_history(Heap *heap) {
  History *entries = history_init();
  if (!entries) fail_out_of_memory(heap);
  history(entries, &(HistEvent){0}, H_SETSIZE, HISTORY_SIZE);
  history(entries, &(HistEvent){0}, H_SETUNIQUE, 1);
  return entries;
}

static int host_open(lua_State *L) {
  // Keys that shells have and libedit's defaults lack.
  static const char *const bindings[][2] = {{"^I", "complete"},
                                            {"^R", "em-inc-search-prev"},
                                            {"^W", "ed-delete-prev-word"},
                                            {"^U", "vi-kill-line-prev"},
                                            {"\\e[3~", "ed-delete-next-char"},
                                            {"\\e[1~", "ed-move-to-beg"},
                                            {"\\e[4~", "ed-move-to-end"},
                                            {"\\e[1;5C", "em-next-word"},
                                            {"\\e[1;5D", "ed-prev-word"}};
  Heap *heap = enter(L);
  // Lua and YAML are UTF-8, whatever the user's locale is.
  (void)setlocale(LC_CTYPE, "C.UTF-8");
  editor.history = new_history(heap);
  editor.line = el_init("gitops-lua", stdin, stderr, stderr);
  if (!editor.line) fail_out_of_memory(heap);
  el_set(editor.line, EL_EDITOR, "emacs");
  el_set(editor.line, EL_SIGNAL, 1);
  el_set(editor.line, EL_PROMPT, prompt_of);
  el_set(editor.line, EL_HIST, history, editor.history);
  el_set(editor.line, EL_ADDFN, "complete", "Complete a name", complete);
  for (size_t i = 0; i < COUNT_OF(bindings); i++)
    el_set(editor.line, EL_BIND, bindings[i][0], bindings[i][1], NULL);
  el_source(editor.line, NULL);
  return 0;
}

static int host_edit(lua_State *L) {
  editor.prompt = luaL_checkstring(L, 1);
  editor.reader = L;
  el_resize(editor.line);
  // Before the prompt shows, or what is typed at once would be echoed twice.
  el_set(editor.line, EL_PREP_TERM, 1);
  int count;
  const char *line = el_gets(editor.line, &count);
  bool is_cancelled = !line && count < 0 && errno == EINTR;
  lua_pushstring(L, line);
  lua_pushboolean(L, is_cancelled);
  return 2;
}

static int host_read(lua_State *L) {
  luaL_Buffer line;
  luaL_buffinit(L, &line);
  int byte = 0;
  while (byte != '\n' && (byte = getchar()) != EOF)
    luaL_addchar(&line, (char)byte);
  luaL_pushresult(&line);
  return lua_rawlen(L, -1) > 0;
}

static int host_remember(lua_State *L) {
  history(editor.history, &(HistEvent){0}, H_ENTER, luaL_checkstring(L, 1));
  return 0;
}

/* NULL if there is to be none. Lua never names the file, so it cannot reach another. */
static char *history_path(Heap *heap) {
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

static void end_history(void *entries) {
  history_end(entries);
}

static int host_load_history(lua_State *L) {
  Heap *heap = enter(L);
  const char *path = history_path(heap);
  Node *list = list_new(heap, NO_ORIGIN);
  History *entries = new_history(heap);
  Cleanup cleanup;
  defer(heap, &cleanup, end_history, entries);
  HistEvent event;
  if (path) history(entries, &event, H_LOAD, path);
  for (int step = H_LAST; history(entries, &event, step) == 0; step = H_PREV)
    list_append(heap, list, string_new(heap, NO_ORIGIN, text_of(event.str)));
  cleanup_run(heap);
  push_node(L, list);
  return 1;
}

static int host_save_history(lua_State *L) {
  Heap *heap = enter(L);
  char *path = history_path(heap);
  if (!path) return 0;
  const Node *list = to_node_list(L, 1);
  History *entries = new_history(heap);
  HistEvent event;
  for (size_t i = 0; i < list->count; i++)
    history(entries, &event, H_ENTER, tree_value(list, i)->string.bytes);
  bool is_saved = make_folders_above(path) && history(entries, &event, H_SAVE, path) >= 0;
  int cause = errno;
  history_end(entries);
  if (!is_saved)
    warn_at(heap, NO_ORIGIN, "cannot keep the history in %s: %s", path, strerror(cause));
  return 0;
}

static int host_is_input(lua_State *L) {
  lua_pushboolean(L, isatty(STDIN_FILENO));
  return 1;
}

static int host_become_input(lua_State *L) {
  lua_pushboolean(L, freopen("/dev/tty", "r", stdin) != NULL);
  return 1;
}

static int host_size(lua_State *L) {
  struct winsize size = {0};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0) ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  lua_pushinteger(L, size.ws_row ? size.ws_row : USUAL_ROWS);
  lua_pushinteger(L, size.ws_col ? size.ws_col : USUAL_COLUMNS);
  return 2;
}

const luaL_Reg HOST_TERMINAL[] = {
    {"open", host_open},
    {"edit", host_edit},
    {"read", host_read},
    {"remember", host_remember},
    {"load_history", host_load_history},
    {"save_history", host_save_history},
    {"is_input", host_is_input},
    {"become_input", host_become_input},
    {"size", host_size},
    {NULL, NULL},
};
