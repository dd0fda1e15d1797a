#define _DEFAULT_SOURCE
#include "lua/sandbox.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "core/buffer.h"
#include "lua/value.h"

const char *const ACCESS_NAMES[] = {"read", "write", NULL};

const char *check_path(lua_State *L, int index) {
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

const char *check_access(Runtime *runtime, const char *path, Access access) {
  Text real = resolve(&runtime->heap, path);
  if (runtime->sealed && !is_granted(runtime, real, access))
    fail_at(&runtime->heap, NO_ORIGIN,
            "cannot %s %s: it is outside the sandbox; allow its folder with --allow-%s",
            ACCESS_NAMES[access], path, ACCESS_NAMES[access]);
  return real.bytes;
}

static void add_grant(Runtime *runtime, Text key, Access access) {
  Heap *heap = &runtime->heap;
  if (!runtime->grants) runtime->grants = map_new(heap, NO_ORIGIN);
  map_set(heap, runtime->grants, key, integer_new(heap, NO_ORIGIN, access));
}

const char *grant_access(Runtime *runtime, const char *path, Access access) {
  Text real = resolve(&runtime->heap, path);
  if (!is_granted(runtime, real, access)) add_grant(runtime, real, access);
  return real.bytes;
}

/* No real path looks like this. */
static Text program_key(Runtime *runtime, const char *name) {
  return text_format(&runtime->heap, "program %s", name);
}

void grant_program(Runtime *runtime, const char *name) {
  add_grant(runtime, program_key(runtime, name), ACCESS_READ);
}

void check_program(Runtime *runtime, const char *name) {
  if (!map_get(runtime->grants, program_key(runtime, name)))
    fail_at(&runtime->heap, NO_ORIGIN, "cannot start %s: no flag allows it", name);
}

void check_unsealed(Runtime *runtime) {
  if (runtime->sealed) fail_at(&runtime->heap, NO_ORIGIN, "the sandbox is sealed");
}
