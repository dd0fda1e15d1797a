/* Copies of this process, and the messages that pass between each and its parent. */
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lua/descriptor.h"
#include "lua/modules.h"
#include "lua/plain_data.h"
#include "lua/value.h"

static int check_int(lua_State *L, int index) {
  return (int)luaL_checkinteger(L, index);
}

static int host_cores(lua_State *L) {
  cpu_set_t cores;
  lua_pushinteger(L, sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1);
  return 1;
}

static _Noreturn void fail_to_start(Heap *heap, int cause) {
  fail_at(heap, NO_ORIGIN, "cannot start a worker: %s; lower --jobs", strerror(cause));
}

static int host_start(lua_State *L) {
  Heap *heap = enter(L);
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) fail_to_start(heap, errno);
  // If whoever started this process ignores the signal, waitpid would have nothing to tell.
  (void)signal(SIGCHLD, SIG_DFL);
  pid_t parent = getpid();
  pid_t worker = fork();
  if (worker < 0) {
    int cause = errno;
    close(ends[0]);
    close(ends[1]);
    fail_to_start(heap, cause);
  }
  // However the parent ends, by --timeout or by SIGKILL, no worker outlives it.
  if (worker == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)) _exit(2);
  close(ends[worker != 0]);
  lua_pushinteger(L, worker);
  lua_pushinteger(L, ends[worker == 0]);
  return 2;
}

static bool send_all(int channel, Text bytes) {
  while (bytes.length) {
    ssize_t count = send(channel, bytes.bytes, bytes.length, MSG_NOSIGNAL);
    if (count < 0) return false;
    bytes = text_from(bytes, (size_t)count);
  }
  return true;
}

/* If the other side is gone, the next `receive` says so. */
static int host_send(lua_State *L) {
  int channel = check_int(L, 1);
  Text message = check_text(L, 2);
  if (send_all(channel, (Text){(const char *)&message.length, sizeof message.length}))
    send_all(channel, message);
  return 0;
}

static int host_receive(lua_State *L) {
  int channel = check_int(L, 1);
  size_t length;
  if (!read_exactly(channel, &length, sizeof length)) return 0;
  luaL_Buffer message;
  if (!read_exactly(channel, luaL_buffinitsize(L, &message, length), length)) return 0;
  luaL_pushresultsize(&message, length);
  return 1;
}

static int host_pack(lua_State *L) {
  Buffer out = buffer_new(enter(L));
  plain_data_write(L, 1, &out);
  push_text(L, buffer_text(&out));
  return 1;
}

static int host_unpack(lua_State *L) {
  Text bytes = check_text(L, 1);
  size_t offset = (size_t)luaL_checkinteger(L, 2) - 1;
  luaL_argcheck(L, offset < bytes.length, 2, "position out of range");
  Text rest = text_from(bytes, offset);
  plain_data_read(L, &rest);
  lua_pushinteger(L, (lua_Integer)(bytes.length - rest.length) + 1);
  return 2;
}

static int host_wait(lua_State *L) {
  Heap *heap = enter(L);
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = lua_rawlen(L, 1);
  struct pollfd *channels = heap_array(heap, count, sizeof *channels);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    channels[i] = (struct pollfd){.fd = check_int(L, -1), .events = POLLIN};
    lua_pop(L, 1);
  }
  if (poll(channels, count, -1) < 0)
    fail_at(heap, NO_ORIGIN, "cannot wait for the workers: %s", strerror(errno));
  size_t ready = 0;
  while (ready + 1 < count && !channels[ready].revents)
    ready++;
  lua_pushinteger(L, (lua_Integer)ready + 1);
  return 1;
}

static int host_stop(lua_State *L) {
  pid_t worker = check_int(L, 1);
  luaL_argcheck(L, worker > 0, 1, "worker expected");
  close(check_int(L, 2));
  kill(worker, SIGKILL);
  int status = 0;
  waitpid(worker, &status, 0);
  if (WIFSIGNALED(status)) {
    lua_pushstring(L, strsignal(WTERMSIG(status)));
  } else {
    lua_pushfstring(L, "status %d", WEXITSTATUS(status));
  }
  return 1;
}

static int host_leave(lua_State *L) {
  _exit(check_int(L, 1));
}

const luaL_Reg HOST_WORKERS[] = {
    {"cores", host_cores},   {"start", host_start},
    {"send", host_send},     {"receive", host_receive},
    {"wait", host_wait},     {"stop", host_stop},
    {"leave", host_leave},   {"pack", host_pack},
    {"unpack", host_unpack}, {NULL, NULL},
};
