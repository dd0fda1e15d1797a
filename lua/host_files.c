/* The only file that opens paths. Each is resolved, links and all, and checked against what the
 * command line granted. Once the grants are sealed, no Lua code can add to them. */
#define _DEFAULT_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/buffer.h"
#include "core/limits.h"
#include "lua/modules.h"
#include "lua/value.h"

typedef enum Access { ACCESS_READ, ACCESS_WRITE } Access;

static const char *const ACCESS_NAMES[] = {"read", "write", NULL};

/* The sandbox */

static const char *check_path(lua_State *L, int index) {
  Text path = check_text(L, index);
  if (path.length == 0 || path.length >= PATH_MAX || strlen(path.bytes) != path.length)
    fail_at(&runtime_of(L)->heap, NO_ORIGIN,
            "a file name cannot be empty, hold a NUL or be this long");
  return path.bytes;
}

/* The real path of as much as exists, followed by the rest. */
static Text resolve(Heap *heap, const char *path) {
  char real[PATH_MAX];
  if (realpath(path, real)) return text_copy(heap, text_of(real));
  int cause = errno;
  const char *slash = strrchr(path, '/');
  const char *name = slash ? slash + 1 : path;
  if (strcmp(name, "..") == 0 || strcmp(path, ".") == 0 || cause == ELOOP)
    fail_at(heap, NO_ORIGIN, "cannot find %s: %s", path, strerror(cause));

  Text folder = !slash ? TEXT(".") : (Text){path, slash == path ? 1 : (size_t)(slash - path)};
  folder = resolve(heap, text_copy(heap, folder).bytes);
  if (!*name || strcmp(name, ".") == 0) return folder;
  return text_format(heap, "%s/%s", text_is(folder, "/") ? "" : folder.bytes, name);
}

static bool is_granted(const Runtime *runtime, Text real, Access access) {
  for (size_t end = real.length; end > 0; end--) {
    if (end < real.length && real.bytes[end] != '/' && end > 1) continue;
    const Node *grant = map_get(runtime->grants, text_slice(real, 0, end));
    if (grant && grant->integer >= access) return true;
  }
  return false;
}

static const char *check_access(lua_State *L, int index, Access access) {
  Runtime *runtime = runtime_of(L);
  const char *path = check_path(L, index);
  Text real = resolve(&runtime->heap, path);
  if (runtime->sealed && !is_granted(runtime, real, access))
    fail_at(&runtime->heap, NO_ORIGIN,
            "cannot %s %s: it is outside the sandbox; allow its folder with --allow-%s",
            ACCESS_NAMES[access], path, ACCESS_NAMES[access]);
  return real.bytes;
}

static int host_grant(lua_State *L) {
  Heap *heap = enter(L);
  Runtime *runtime = runtime_of(L);
  if (runtime->sealed) return luaL_error(L, "the sandbox is sealed");
  Access access = (Access)luaL_checkoption(L, 2, NULL, ACCESS_NAMES);
  Text real = resolve(heap, check_path(L, 1));
  if (!runtime->grants) runtime->grants = map_new(heap, NO_ORIGIN);
  if (!is_granted(runtime, real, access))
    map_set(heap, runtime->grants, real, integer_new(heap, NO_ORIGIN, access));
  return 0;
}

static int host_seal(lua_State *L) {
  runtime_of(L)->sealed = true;
  return 0;
}

static int host_resolve(lua_State *L) {
  enter(L);
  lua_pushstring(L, check_access(L, 1, (Access)luaL_checkoption(L, 2, "read", ACCESS_NAMES)));
  return 1;
}

/* Reading */

static void close_descriptor(void *descriptor) {
  close(*(int *)descriptor);
}

/* Returns false, with errno set, if reading fails. */
static bool read_all(Buffer *content, int descriptor, const char *name) {
  struct stat status;
  size_t expected = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
  for (;;) {
    if (expected > LIMIT_INPUT_SIZE || content->length > LIMIT_INPUT_SIZE)
      fail_at(content->heap, NO_ORIGIN, "%s is larger than the limit of %d MiB; split it", name,
              LIMIT_INPUT_SIZE >> 20);
    // A byte more than is expected lets the next read see the end without growing the buffer.
    size_t room = content->length <= expected ? expected + 1 - content->length : 64 << 10;
    ssize_t count = read(descriptor, buffer_extend(content, room), room);
    content->length -= room - (count > 0 ? (size_t)count : 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return count == 0;
  }
}

static int push_outcome(lua_State *L, Buffer *content, int cause) {
  if (cause) lua_pushnil(L);
  push_text(L, cause ? text_of(strerror(cause)) : buffer_text(content));
  return cause ? 2 : 1;
}

static int host_read(lua_State *L) {
  Buffer content = buffer_new(enter(L));
  const char *name = check_path(L, 1);
  int descriptor = open(check_access(L, 1, ACCESS_READ), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return push_outcome(L, &content, errno);
  Cleanup cleanup;
  defer(content.heap, &cleanup, close_descriptor, &descriptor);
  int cause = read_all(&content, descriptor, name) ? 0 : errno;
  cleanup_run(content.heap);
  return push_outcome(L, &content, cause);
}

static int host_read_input(lua_State *L) {
  Buffer content = buffer_new(enter(L));
  return push_outcome(L, &content, read_all(&content, STDIN_FILENO, "standard input") ? 0 : errno);
}

static int host_kind(lua_State *L) {
  enter(L);
  struct stat status;
  if (stat(check_access(L, 1, ACCESS_READ), &status) != 0) return 0;
  lua_pushstring(L, S_ISDIR(status.st_mode) ? "folder" : "file");
  lua_pushboolean(L, S_ISREG(status.st_mode));
  return 2;
}

static void close_folder(void *folder) {
  closedir(folder);
}

static int host_list(lua_State *L) {
  Heap *heap = enter(L);
  DIR *folder = opendir(check_access(L, 1, ACCESS_READ));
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

/* Writing */

typedef struct FileChange {
  const char *name, *real;
  Text content; /* `bytes` is NULL to remove the file */
  char *temporary;
} FileChange;

typedef struct Commit {
  FileChange *changes;
  size_t count;
  sigset_t signals;
} Commit;

static void end_commit(void *context) {
  Commit *commit = context;
  for (size_t i = 0; i < commit->count; i++) {
    if (commit->changes[i].temporary) unlink(commit->changes[i].temporary);
  }
  sigprocmask(SIG_SETMASK, &commit->signals, NULL);
}

static _Noreturn void fail_to_write(Heap *heap, const FileChange *change) {
  fail_at(heap, NO_ORIGIN, "cannot write %s: %s", change->name, strerror(errno));
}

/* Returns a template for mkstemp in the file's folder, which it makes if need be. */
static char *prepare_folder(Heap *heap, const FileChange *change) {
  int length = (int)(strrchr(change->real, '/') - change->real);
  char *path = (char *)text_format(heap, "%.*s/.gitops-lua-XXXXXX", length, change->real).bytes;
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0) fail_to_write(heap, change);
    *slash = '/';
  }
  return path;
}

static bool write_all(int descriptor, Text content) {
  while (content.length) {
    ssize_t count = write(descriptor, content.bytes, content.length);
    if (count < 0) return false;
    content = text_from(content, (size_t)count);
  }
  return true;
}

static void write_temporary(Heap *heap, FileChange *change, mode_t new_file_mode) {
  struct stat old;
  bool exists = stat(change->real, &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    fail_at(heap, NO_ORIGIN, "cannot write %s: it is not a regular file", change->name);
  if (!exists && errno != ENOENT) fail_to_write(heap, change);
  char *temporary = prepare_folder(heap, change);
  int descriptor = mkstemp(temporary);
  if (descriptor < 0) fail_to_write(heap, change);
  change->temporary = temporary;

  // Only root may give a file away, so anyone else becomes its owner, as with any editor.
  bool is_written =
      (!exists || fchown(descriptor, old.st_uid, old.st_gid) == 0 || errno == EPERM) &&
      fchmod(descriptor, exists ? old.st_mode & 07777 : new_file_mode) == 0 &&
      write_all(descriptor, change->content);
  if (close(descriptor) != 0 || !is_written) fail_to_write(heap, change);
}

static Commit check_commit(lua_State *L, Heap *heap) {
  luaL_checktype(L, 1, LUA_TTABLE);
  Commit commit = {.count = lua_rawlen(L, 1)};
  commit.changes = heap_array(heap, commit.count, sizeof(FileChange));
  for (size_t i = 0; i < commit.count; i++) {
    lua_rawgeti(L, 1, (lua_Integer)i + 1);
    lua_getfield(L, -1, "path");
    commit.changes[i] =
        (FileChange){.name = check_path(L, -1), .real = check_access(L, -1, ACCESS_WRITE)};
    if (lua_getfield(L, -2, "content") == LUA_TSTRING)
      commit.changes[i].content = check_text(L, -1);
    lua_pop(L, 3);
  }
  return commit;
}

/* Every new content is on disk before the first rename, so a full disk changes nothing. */
static int host_commit(lua_State *L) {
  Heap *heap = enter(L);
  Commit commit = check_commit(L, heap);
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &commit.signals);
  Cleanup cleanup;
  defer(heap, &cleanup, end_commit, &commit);

  mode_t mask = umask(0);
  umask(mask);
  for (size_t i = 0; i < commit.count; i++) {
    if (commit.changes[i].content.bytes) write_temporary(heap, &commit.changes[i], 0666 & ~mask);
  }
  for (size_t i = 0; i < commit.count; i++) {
    FileChange *change = &commit.changes[i];
    if (change->temporary ? rename(change->temporary, change->real) : unlink(change->real))
      fail_to_write(heap, change);
    change->temporary = NULL;
  }
  cleanup_run(heap);
  return 0;
}

const luaL_Reg HOST_FILES[] = {
    {"grant", host_grant}, {"seal", host_seal},     {"resolve", host_resolve},
    {"read", host_read},   {"kind", host_kind},     {"read_input", host_read_input},
    {"list", host_list},   {"commit", host_commit}, {NULL, NULL},
};
