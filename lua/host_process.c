/* The process itself: its limits and its standard output. */
#define _XOPEN_SOURCE 700
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "lua/held_text.h"
#include "lua/modules.h"
#include "lua/value.h"

static int host_limit_memory(lua_State *L) {
  Runtime *runtime = runtime_of(L);
  runtime->heap.limit = (size_t)luaL_checkinteger(L, 1);
  runtime->next_collection = 0;
  return 0;
}

static int host_allow_garbage(lua_State *L) {
  Runtime *runtime = runtime_of(L);
  runtime->garbage_allowance = (size_t)luaL_checkinteger(L, 1);
  // Otherwise Lua's own garbage would grow to the size of all that it keeps.
  lua_gc(L, LUA_GCGEN, 0, 0);
  runtime->next_collection = 0;
  return 0;
}

/* A hook would not stop a pcall loop, a backtracking pattern or a long call into C. Leaving at once
 * is safe, because nothing is written before the commit, which stops the timer. */
static void time_out(int signal_number) {
  static const char message[] = "gitops-lua: the run took longer than --timeout allows\n";
  (void)signal_number;
  ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
  (void)written;
  _exit(2);
}

static int host_limit_time(lua_State *L) {
  int64_t microseconds = (int64_t)(luaL_checknumber(L, 1) * 1e6);
  struct itimerval timer = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
  if (sigaction(SIGALRM, &(struct sigaction){.sa_handler = time_out}, NULL) != 0 ||
      setitimer(ITIMER_REAL, &timer, NULL) != 0)
    fail_at(enter(L), NO_ORIGIN, "cannot set the timer: %s", strerror(errno));
  return 0;
}

static int host_id(lua_State *L) {
  lua_pushinteger(L, getpid());
  return 1;
}

static int host_environment(lua_State *L) {
  lua_pushstring(L, getenv(luaL_checkstring(L, 1)));
  return 1;
}

static int host_environment_names(lua_State *L) {
  extern char **environ;
  lua_newtable(L);
  for (lua_Integer at = 0; environ && environ[at]; at++) {
    lua_pushlstring(L, environ[at], strcspn(environ[at], "="));
    lua_rawseti(L, -2, at + 1);
  }
  return 1;
}

static bool write_value(lua_State *L, int index) {
  Text text = check_held_text(L, index);
  return fwrite(text.bytes, 1, text.length, stdout) == text.length;
}

static bool write_each(lua_State *L, int array) {
  for (lua_Integer position = 1; lua_rawgeti(L, array, position) != LUA_TNIL; position++) {
    if (!write_value(L, -1)) return false;
    lua_pop(L, 1);
  }
  return true;
}

static int host_write(lua_State *L) {
  bool is_written = lua_istable(L, 1) ? write_each(L, 1) : write_value(L, 1);
  if (!is_written || fflush(stdout) != 0)
    fail_at(enter(L), NO_ORIGIN, "cannot write the output: %s", strerror(errno));
  return 0;
}

static int host_output_goes_to_terminal(lua_State *L) {
  lua_pushboolean(L, isatty(STDOUT_FILENO));
  return 1;
}

static int host_errors_go_to_terminal(lua_State *L) {
  lua_pushboolean(L, isatty(STDERR_FILENO));
  return 1;
}

const luaL_Reg HOST_PROCESS[] = {
    {"limit_memory", host_limit_memory},
    {"allow_garbage", host_allow_garbage},
    {"limit_time", host_limit_time},
    {"id", host_id},
    {"environment", host_environment},
    {"environment_names", host_environment_names},
    {"write", host_write},
    {"output_goes_to_terminal", host_output_goes_to_terminal},
    {"errors_go_to_terminal", host_errors_go_to_terminal},
    {NULL, NULL},
};
