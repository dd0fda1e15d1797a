/* Starts Lua and hands the command line to stdlib/cli. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lua/huge_pages.h"
#include "lua/modules.h"
#include "lua/report.h"

#define MEMORY_MESSAGE "out of memory: the run needs more than --max-memory allows"

enum { STATUS_FAILURE = 2 };

/* Takes a NULL-terminated array of arguments, and returns the exit status. */
static int run_command_line(lua_State *L) {
  char **arguments = lua_touserdata(L, 1);
  modules_open(L);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "cli");
  lua_call(L, 1, 1);
  lua_newtable(L);
  for (int i = 0; arguments[i]; i++) {
    lua_pushstring(L, arguments[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_call(L, 1, 1);
  return 1;
}

static int run(lua_State *L, char **arguments) {
  lua_pushcfunction(L, run_command_line);
  lua_pushlightuserdata(L, arguments);
  int outcome = lua_pcall(L, 1, 1, 0);
  if (outcome == LUA_OK) return (int)lua_tointeger(L, -1);
  // The command line reports its own errors, unless it has no memory left to do so.
  bool has_message = outcome != LUA_ERRMEM && lua_type(L, -1) == LUA_TSTRING;
  (void)fprintf(stderr, "gitops-lua: %s\n", has_message ? lua_tostring(L, -1) : MEMORY_MESSAGE);
  return STATUS_FAILURE;
}

/* A file that took the number of a closed stream would get its text. Writes to these still fail. */
static void occupy_closed_streams(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

int main(int count, char **arguments) {
  occupy_closed_streams();
  prefer_huge_pages();
  static Runtime runtime;
  lua_State *L = runtime_open(&runtime, (Host){.raise = report_raise, .warn = report_warning});
  if (!L) {
    (void)fputs("gitops-lua: " MEMORY_MESSAGE "\n", stderr);
    return STATUS_FAILURE;
  }
  runtime.collects_always = getenv("GITOPS_LUA_COLLECT_ALWAYS") != NULL;
  int status = run(L, arguments + (count > 0));
#ifdef __SANITIZE_ADDRESS__
  // Freeing each object is worth its time only where leaks are being looked for.
  runtime_close(&runtime, L);
#endif
  return status;
}
