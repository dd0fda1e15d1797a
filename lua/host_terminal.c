/* The REPL's input: libedit on a terminal, and plain lines otherwise. There is one
 * terminal and libedit's callbacks take no context, so the editor is static. */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "lua/modules.h"
#include "lua/value.h"

enum { RECALLED_ENTRIES = 2000, USUAL_ROWS = 24, USUAL_COLUMNS = 80, COMPLETER = 2 };

static struct {
  EditLine *line;
  History *history;
  const char *prompt;
  bool is_cancelled;
  cc_t interrupt_character;
  lua_State *reader; /* in host_edit, whose second argument completes */
} editor;

static char *prompt_of(EditLine *line) {
  (void)line;
  return (char *)editor.prompt;
}

/* While editing, Ctrl-C is a key: as a signal, it would be lost if it came between two reads.
 * libedit restores the terminal's own setting once it has a line. Returns the earlier one. */
static cc_t set_interrupt_character(cc_t character) {
  struct termios modes = {0};
  tcgetattr(STDIN_FILENO, &modes);
  cc_t earlier = modes.c_cc[VINTR];
  modes.c_cc[VINTR] = character;
  tcsetattr(STDIN_FILENO, TCSANOW, &modes);
  return earlier;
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
  set_interrupt_character(editor.interrupt_character);
  int status = lua_pcall(L, 1, 1, 0);
  set_interrupt_character(_POSIX_VDISABLE);
  bool has_listed = lua_toboolean(L, -1);
  lua_pop(L, 1);
  if (status != LUA_OK) return CC_ERROR;
  return has_listed ? CC_REDISPLAY : CC_REFRESH;
}

static unsigned char cancel(EditLine *line, int key) {
  (void)line, (void)key;
  editor.is_cancelled = true;
  return CC_EOF;
}

static int host_open(lua_State *L) {
  // Keys that shells have and libedit's defaults lack.
  static const char *const bindings[][2] = {
      {"^I", "complete"},           {"^C", "cancel"},
      {"^R", "em-inc-search-prev"}, {"^W", "ed-delete-prev-word"},
      {"^U", "vi-kill-line-prev"},  {"\\e[3~", "ed-delete-next-char"},
      {"\\e[1~", "ed-move-to-beg"}, {"\\e[4~", "ed-move-to-end"},
      {"\\e[1;5C", "em-next-word"}, {"\\e[1;5D", "ed-prev-word"}};
  Heap *heap = enter(L);
  // Lua and YAML are UTF-8, whatever the user's locale is.
  (void)setlocale(LC_CTYPE, "C.UTF-8");
  editor.history = history_init();
  editor.line = el_init("gitops-lua", stdin, stderr, stderr);
  if (!editor.history || !editor.line) fail_out_of_memory(heap);
  history(editor.history, &(HistEvent){0}, H_SETSIZE, RECALLED_ENTRIES);
  history(editor.history, &(HistEvent){0}, H_SETUNIQUE, 1);
  el_set(editor.line, EL_EDITOR, "emacs");
  el_set(editor.line, EL_SIGNAL, 1);
  el_set(editor.line, EL_PROMPT, prompt_of);
  el_set(editor.line, EL_HIST, history, editor.history);
  el_set(editor.line, EL_ADDFN, "complete", "Complete a name", complete);
  el_set(editor.line, EL_ADDFN, "cancel", "Drop the entry", cancel);
  for (size_t i = 0; i < COUNT_OF(bindings); i++)
    el_set(editor.line, EL_BIND, bindings[i][0], bindings[i][1], NULL);
  el_source(editor.line, NULL);
  return 0;
}

static int host_edit(lua_State *L) {
  editor.prompt = luaL_checkstring(L, 1);
  editor.reader = L;
  editor.is_cancelled = false;
  el_resize(editor.line);
  // Before the prompt shows, or what is typed at once would be echoed twice.
  el_set(editor.line, EL_PREP_TERM, 1);
  editor.interrupt_character = set_interrupt_character(_POSIX_VDISABLE);
  int count;
  const char *line = el_gets(editor.line, &count);
  bool was_signalled = !line && count < 0 && errno == EINTR;
  lua_pushstring(L, line);
  lua_pushboolean(L, editor.is_cancelled || was_signalled);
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
    {"open", host_open},         {"edit", host_edit},
    {"read", host_read},         {"remember", host_remember},
    {"is_input", host_is_input}, {"become_input", host_become_input},
    {"size", host_size},         {NULL, NULL},
};
