/* The folder of downloads. Lua names what is in it by entry, such as "git/COMMIT", so it cannot
 * reach outside. An entry is made below partial/ and renamed, so it is whole or it is absent. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "lua/descriptor.h"
#include "lua/modules.h"
#include "lua/sandbox.h"
#include "lua/value.h"

enum { OPEN_FOLDERS = 16 };

static const char *cache_folder(Heap *heap) {
  static const char *const places[][2] = {
      {"GITOPS_LUA_CACHE", ""}, {"XDG_CACHE_HOME", "/gitops-lua"}, {"HOME", "/.cache/gitops-lua"}};
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    const char *folder = getenv(places[i][0]);
    if (folder && *folder) return text_format(heap, "%s%s", folder, places[i][1]).bytes;
  }
  fail_at(heap, NO_ORIGIN, "there is no folder for downloads; set GITOPS_LUA_CACHE to one");
}

static char *entry_path(Heap *heap, const char *entry) {
  return (char *)text_format(heap, "%s/%s", cache_folder(heap), entry).bytes;
}

static char *check_entry(lua_State *L, Heap *heap, int index) {
  const char *entry = check_path(L, index);
  luaL_argcheck(L, !strstr(entry, "..") && strchr(entry, '/'), index, "entry expected");
  return entry_path(heap, entry);
}

static _Noreturn void fail_to_write(Heap *heap, const char *path) {
  fail_at(heap, NO_ORIGIN, "cannot write %s: %s; set GITOPS_LUA_CACHE to another folder", path,
          strerror(errno));
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  return remove(path);
}

static bool remove_all(const char *path) {
  return nftw(path, remove_one, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT;
}

static int host_admit(lua_State *L) {
  Heap *heap = enter(L);
  lua_pushstring(L, grant_access(runtime_of(L), check_entry(L, heap, 1), ACCESS_READ));
  return 1;
}

/* Every process that downloads holds a shared lock until it ends. One that finds itself alone
 * knows that whatever is in partial/ was interrupted. */
static int host_open(lua_State *L) {
  Heap *heap = enter(L);
  char *path = entry_path(heap, "in-use");
  int lock = make_folders_above(path) ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
  if (lock < 0) fail_to_write(heap, path);
  if (flock(lock, LOCK_EX | LOCK_NB) == 0) remove_all(entry_path(heap, "partial"));
  if (flock(lock, LOCK_SH) != 0) fail_to_write(heap, path);
  return 0;
}

static int host_begin(lua_State *L) {
  Heap *heap = enter(L);
  char *path = entry_path(heap, "partial/XXXXXX");
  if (!make_folders_above(path) || !mkdtemp(path)) fail_to_write(heap, path);
  lua_pushstring(L, path + strlen(cache_folder(heap)) + 1);
  return 1;
}

static int host_move(lua_State *L) {
  Heap *heap = enter(L);
  const char *from = check_entry(L, heap, 1);
  char *to = check_entry(L, heap, 2);
  bool is_moved = make_folders_above(to) && rename(from, to) == 0;
  if (!is_moved && errno != ENOTEMPTY && errno != EEXIST) fail_to_write(heap, to);
  return 0;
}

static int host_discard(lua_State *L) {
  Heap *heap = enter(L);
  const char *path = check_entry(L, heap, 1);
  if (!remove_all(path)) fail_to_write(heap, path);
  return 0;
}

const luaL_Reg HOST_CACHE[] = {
    {"admit", host_admit}, {"open", host_open},       {"begin", host_begin},
    {"move", host_move},   {"discard", host_discard}, {NULL, NULL},
};
