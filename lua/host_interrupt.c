/* Ctrl-C as an error in the running Lua, for the REPL. */
#define _XOPEN_SOURCE 700
#include <signal.h>
#include <unistd.h>

#include "lua/modules.h"

enum { INSTRUCTIONS_BETWEEN_LOOKS = 1000, STATUS_INTERRUPTED = 128 + SIGINT };

static volatile sig_atomic_t is_running;
static volatile sig_atomic_t unanswered; /* signals that the hook has yet to see */
static bool was_interrupted;

/* No hook runs within one call into C, such as a pattern that backtracks. */
static void count_signal(int signal_number) {
  static const char message[] = "\nthis call cannot be stopped; Ctrl-C once more ends the REPL\n";
  (void)signal_number;
  if (!is_running) return;
  unanswered++;
  if (unanswered == 2) {
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
  } else if (unanswered > 2) {
    _exit(STATUS_INTERRUPTED);
  }
}

/* The user's code fails again at each instruction, so that no pcall keeps it going. The stdlib
 * fails once, and is then left to restore its state. */
static void look_for_signal(lua_State *L, lua_Debug *frame) {
  bool is_new = unanswered > 0;
  unanswered = 0;
  was_interrupted |= is_new;
  lua_sethook(L, look_for_signal, LUA_MASKCOUNT, was_interrupted ? 1 : INSTRUCTIONS_BETWEEN_LOOKS);
  if (!was_interrupted) return;
  lua_getinfo(L, "S", frame);
  if (!is_new && is_stdlib_frame(frame)) return;
  lua_pushliteral(L, "interrupted");
  lua_error(L);
}

/* Without SA_RESTART, so that the signal also ends a wait for input. */
static int host_catch(lua_State *L) {
  (void)L;
  sigaction(SIGINT, &(struct sigaction){.sa_handler = count_signal}, NULL);
  return 0;
}

/* The hook is set from the start, since a coroutine takes that of its maker and no later one. */
static int host_run(lua_State *L) {
  lua_settop(L, 2);
  lua_insert(L, 1);
  unanswered = 0;
  was_interrupted = false;
  is_running = true;
  lua_sethook(L, look_for_signal, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_LOOKS);
  int status = lua_pcall(L, 0, 1, 1);
  lua_sethook(L, NULL, 0, 0);
  is_running = false;
  lua_pushboolean(L, status == LUA_OK);
  lua_insert(L, -2);
  lua_pushboolean(L, was_interrupted);
  return 3;
}

const luaL_Reg HOST_INTERRUPT[] = {
    {"catch", host_catch},
    {"run", host_run},
    {NULL, NULL},
};
