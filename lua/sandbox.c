#define _DEFAULT_SOURCE
#include "lua/sandbox.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

typedef struct Resolved {
  Text path;
  /* The system can follow a link on the way that realpath cannot, such as one to a pipe, or through
   * a path longer than PATH_MAX. Then `path` does not say where the file is. */
  bool is_opaque;
  /* A link that leads nowhere may come to lead anywhere, once the commit has made its folders. */
  bool has_broken_link, has_broken_folder;
} Resolved;

/* Recurses for each name that does not exist, so all levels share the room in `real`. */
static Resolved resolve_with(Heap *heap, const char *path, char real[PATH_MAX]) {
  if (realpath(path, real)) return (Resolved){.path = text_copy(heap, text_of(real))};
  int cause = errno;
  const char *slash = strrchr(path, '/');
  const char *name = slash ? slash + 1 : path;
  if (strcmp(name, "..") == 0 || strcmp(path, ".") == 0 || cause == ELOOP)
    fail_at(heap, NO_ORIGIN, "cannot find %s: %s", path, strerror(cause));

  Text folder = !slash ? TEXT(".") : (Text){path, slash == path ? 1 : (size_t)(slash - path)};
  Resolved result = resolve_with(heap, text_copy(heap, folder).bytes, real);
  result.has_broken_folder = result.has_broken_link;
  if (!*name || strcmp(name, ".") == 0) return result;
  folder = result.path;
  result.path = text_format(heap, "%s/%s", text_is(folder, "/") ? "" : folder.bytes, name);
  struct stat status;
  if (lstat(result.path.bytes, &status) != 0) return result;
  bool can_follow = access(result.path.bytes, F_OK) == 0;
  result.is_opaque |= can_follow;
  result.has_broken_link |= !can_follow;
  return result;
}

/* The real path of as much as exists, followed by the rest. */
static Resolved resolve(Heap *heap, const char *path) {
  char real[PATH_MAX];
  return resolve_with(heap, path, real);
}

static bool has_grant(const Runtime *runtime, Text path, Access access) {
  const Node *grant = map_get(runtime->grants, path);
  return grant && grant->integer >= access;
}

static bool is_granted(const Runtime *runtime, Resolved resolved, Access access) {
  Text real = resolved.path;
  if (resolved.is_opaque) return has_grant(runtime, real, access);
  for (size_t end = real.length; end > 0; end--) {
    if (end < real.length && real.bytes[end] != '/' && end > 1) continue;
    if (has_grant(runtime, text_slice(real, 0, end), access)) return true;
  }
  return false;
}

const char *check_access(Runtime *runtime, const char *path, Access access) {
  Resolved real = resolve(&runtime->heap, path);
  if (runtime->sealed && !is_granted(runtime, real, access))
    fail_at(&runtime->heap, NO_ORIGIN,
            "cannot %s %s: it is outside the sandbox; allow its folder with --allow-%s",
            ACCESS_NAMES[access], path, ACCESS_NAMES[access]);
  if (access == ACCESS_WRITE && real.has_broken_folder)
    fail_at(&runtime->heap, NO_ORIGIN,
            "cannot write %s: a link on its way leads nowhere; remove the link, or make its target",
            path);
  return real.path.bytes;
}

static void add_grant(Runtime *runtime, Text key, Access access) {
  Heap *heap = &runtime->heap;
  if (!runtime->grants) runtime->grants = map_new(heap, NO_ORIGIN);
  map_set(heap, runtime->grants, key, integer_new(heap, NO_ORIGIN, access));
}

const char *grant_access(Runtime *runtime, const char *path, Access access) {
  Resolved real = resolve(&runtime->heap, path);
  if (!is_granted(runtime, real, access)) add_grant(runtime, real.path, access);
  return real.path.bytes;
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
