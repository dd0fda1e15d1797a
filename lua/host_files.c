/* Granting paths, and reading files and folders. */
#define _DEFAULT_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lua/descriptor.h"
#include "lua/modules.h"
#include "lua/sandbox.h"
#include "lua/value.h"

static int host_grant(lua_State *L) {
  enter(L);
  check_unsealed(runtime_of(L));
  grant_access(runtime_of(L), check_path(L, 1), (Access)luaL_checkoption(L, 2, NULL, ACCESS_NAMES));
  return 0;
}

static int host_seal(lua_State *L) {
  runtime_of(L)->sealed = true;
  return 0;
}

static int host_resolve(lua_State *L) {
  enter(L);
  Access access = (Access)luaL_checkoption(L, 2, "read", ACCESS_NAMES);
  lua_pushstring(L, check_access(runtime_of(L), check_path(L, 1), access));
  return 1;
}

static const char *check_readable(lua_State *L) {
  return check_access(runtime_of(L), check_path(L, 1), ACCESS_READ);
}

static int push_outcome(lua_State *L, Buffer *content, int cause) {
  if (cause) lua_pushnil(L);
  push_text(L, cause ? text_of(strerror(cause)) : buffer_text(content));
  return cause ? 2 : 1;
}

static int host_read(lua_State *L) {
  Buffer content = buffer_borrow(enter(L));
  const char *name = check_path(L, 1);
  const char *real = check_access(runtime_of(L), name, ACCESS_READ);
  int descriptor = open(real, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return push_outcome(L, &content, errno);
  Cleanup cleanup;
  defer(content.heap, &cleanup, close_descriptor, &descriptor);
  int cause = read_all(&content, descriptor, name) ? 0 : errno;
  cleanup_run(content.heap);
  if (cause) return push_outcome(L, &content, cause);
  push_text(L, buffer_text(&content));
  buffer_give_back(&content);
  lua_pushnil(L);
  lua_pushstring(L, real);
  return 3;
}

static int host_read_input(lua_State *L) {
  Buffer content = buffer_new(enter(L));
  return push_outcome(L, &content, read_all(&content, STDIN_FILENO, "standard input") ? 0 : errno);
}

static int host_kind(lua_State *L) {
  enter(L);
  struct stat status;
  if (stat(check_readable(L), &status) != 0) return 0;
  lua_pushstring(L, S_ISDIR(status.st_mode) ? "folder" : "file");
  lua_pushboolean(L, S_ISREG(status.st_mode));
  return 2;
}

static void close_folder(void *folder) {
  closedir(folder);
}

static int host_list(lua_State *L) {
  Heap *heap = enter(L);
  DIR *folder = opendir(check_readable(L));
  if (!folder) return push_outcome(L, NULL, errno);
  Cleanup cleanup;
  defer(heap, &cleanup, close_folder, folder);
  Node *names = list_new(heap, NO_ORIGIN);
  for (const struct dirent *entry; (entry = readdir(folder));) {
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
      list_append(heap, names, string_new(heap, NO_ORIGIN, text_of(entry->d_name)));
  }
  cleanup_run(heap);
  push_node(L, names);
  return 1;
}

static int host_link(lua_State *L) {
  Heap *heap = enter(L);
  const char *name = check_path(L, 2);
  luaL_argcheck(L, !strchr(name, '/'), 2, "name expected");
  const char *path = text_format(heap, "%s/%s", check_readable(L), name).bytes;
  char target[PATH_MAX];
  ssize_t length = readlink(path, target, sizeof target);
  if (length < 0) return 0;
  push_text(L, (Text){target, (size_t)length});
  return 1;
}

const luaL_Reg HOST_FILES[] = {
    {"grant", host_grant}, {"seal", host_seal}, {"resolve", host_resolve},
    {"read", host_read},   {"kind", host_kind}, {"read_input", host_read_input},
    {"list", host_list},   {"link", host_link}, {NULL, NULL},
};
