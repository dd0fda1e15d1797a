/* The commit: the only code that changes the user's files.
 *
 * A run's changes wait in memory or, when there may be too many for that, in a spool file that has
 * no name. Either way, a run that ends before its commit leaves nothing behind. */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lua/descriptor.h"
#include "lua/modules.h"
#include "lua/sandbox.h"
#include "lua/value.h"

typedef struct Change {
  const char *name, *real;
  Text content; /* `bytes` is NULL to remove a file, or a folder if that is empty */
} Change;

/* In the spool, this comes before the three texts of a change. The paths keep their NUL. */
typedef struct Record {
  size_t name_size, real_size, content_size, has_content;
} Record;

typedef struct Commit {
  Runtime *runtime;
  Change *in_memory;
  size_t memory_count, count;
  size_t written; /* the changes that may have a temporary file */
  uint64_t token; /* sets those files apart from any others */
  Buffer record;  /* the change that was last read from the spool */
  sigset_t signals;
} Commit;

/* Leaves `real` to the caller. */
static Change read_change(lua_State *L, int list_index, size_t position) {
  lua_rawgeti(L, list_index, (lua_Integer)position + 1);
  lua_getfield(L, -1, "path");
  Change change = {.name = check_path(L, -1)};
  if (lua_getfield(L, -2, "content") == LUA_TSTRING) change.content = check_text(L, -1);
  lua_pop(L, 3);
  return change;
}

/* The spool */

typedef struct Folder {
  Text name; /* with its last slash */
  const char *real;
} Folder;

/* Resolving a path takes system calls for each folder on the way. A file that does not exist is no
 * link, so the check of its folder serves, and `last` keeps that for the next file. */
static const char *check_in_folder(Runtime *runtime, const char *name, Folder *last) {
  const char *slash = strrchr(name, '/');
  struct stat status;
  if (!slash || lstat(name, &status) == 0 || errno != ENOENT)
    return check_access(runtime, name, ACCESS_WRITE);
  Text folder = {name, (size_t)(slash + 1 - name)};
  if (!text_equal(folder, last->name)) {
    last->name = text_copy(&runtime->heap, folder);
    last->real = check_access(runtime, last->name.bytes, ACCESS_WRITE);
  }
  return text_format(&runtime->heap, "%s%s", last->real, slash).bytes;
}

static void add_record(Buffer *records, Change change) {
  Record record = {strlen(change.name) + 1, strlen(change.real) + 1, change.content.length,
                   change.content.bytes != NULL};
  buffer_push(records, &record, sizeof record);
  buffer_push(records, change.name, record.name_size);
  buffer_push(records, change.real, record.real_size);
  if (record.has_content) buffer_add(records, change.content);
}

static int host_spool(lua_State *L) {
  Heap *heap = enter(L);
  Runtime *runtime = runtime_of(L);
  luaL_checktype(L, 1, LUA_TTABLE);
  size_t count = lua_rawlen(L, 1);
  if (count == 0) return 0;
  Buffer records = buffer_new(heap);
  Folder folder = {TEXT(""), ""};
  for (size_t i = 0; i < count; i++) {
    Change change = read_change(L, 1, i);
    change.real = check_in_folder(runtime, change.name, &folder);
    add_record(&records, change);
  }
  if (runtime->spool.count == 0) runtime->spool.descriptor = open_nameless_file(heap);
  if (!write_all(runtime->spool.descriptor, buffer_text(&records)))
    fail_at(heap, NO_ORIGIN, "cannot keep the output in TMPDIR: %s", strerror(errno));
  runtime->spool.count += count;
  return 0;
}

/* Positions must come in order, from 0. A second pass allocates nothing, so it cannot fail. */
static bool load_change(Commit *commit, size_t position, Change *change) {
  if (position < commit->memory_count) {
    *change = commit->in_memory[position];
    return true;
  }
  int spool = commit->runtime->spool.descriptor;
  Record record;
  if (position == commit->memory_count && lseek(spool, 0, SEEK_SET) != 0) return false;
  if (!read_exactly(spool, &record, sizeof record)) return false;
  size_t paths_size = record.name_size + record.real_size;
  commit->record.length = 0;
  char *bytes = buffer_extend(&commit->record, paths_size + record.content_size);
  *change = (Change){bytes,
                     bytes + record.name_size,
                     {record.has_content ? bytes + paths_size : NULL, record.content_size}};
  return read_exactly(spool, bytes, paths_size + record.content_size);
}

/* Temporary files */

typedef struct TemporaryName {
  char path[PATH_MAX + 64];
} TemporaryName;

/* It is beside the file, so that renaming is atomic, and is computed, so that none is kept. */
static void name_temporary(TemporaryName *name, const Commit *commit, size_t position,
                           const Change *change) {
  int length = (int)(strrchr(change->real, '/') - change->real);
  (void)snprintf(name->path, sizeof name->path, "%.*s/.gitops-lua-%" PRIx64 "-%zu", length,
                 change->real, commit->token, position);
}

static _Noreturn void fail_to_write(Heap *heap, const Change *change) {
  fail_at(heap, NO_ORIGIN, "cannot write %s: %s", change->name, strerror(errno));
}

static int create(char *path, mode_t mode) {
  const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
  int descriptor = open(path, flags, mode);
  if (descriptor < 0 && errno == ENOENT && make_folders_above(path)) return open(path, flags, mode);
  return descriptor;
}

/* Only root may give a file away, so anyone else becomes its owner, as with any editor. So does the
 * root of a container, if the old owner is unknown there. */
static bool take_over(int descriptor, const struct stat *old) {
  return (fchown(descriptor, old->st_uid, old->st_gid) == 0 || errno == EPERM || errno == EINVAL) &&
         fchmod(descriptor, old->st_mode & 07777) == 0;
}

static void write_temporary(Heap *heap, const Change *change, char *temporary) {
  if (!change->content.bytes) return;
  struct stat old;
  bool exists = stat(change->real, &old) == 0;
  if (exists && !S_ISREG(old.st_mode))
    fail_at(heap, NO_ORIGIN, "cannot write %s: it is not a regular file", change->name);
  if (!exists && errno != ENOENT) fail_to_write(heap, change);
  int descriptor = create(temporary, exists ? 0600 : 0666);
  if (descriptor < 0) fail_to_write(heap, change);
  bool is_written =
      (!exists || take_over(descriptor, &old)) && write_all(descriptor, change->content);
  if (close(descriptor) != 0 || !is_written) fail_to_write(heap, change);
}

static void put_in_place(Heap *heap, const Change *change, char *temporary) {
  bool is_done = change->content.bytes ? rename(temporary, change->real) == 0
                                       : remove(change->real) == 0 || errno == ENOTEMPTY;
  if (!is_done) fail_to_write(heap, change);
}

/* The commit itself */

static void end_commit(void *context) {
  Commit *commit = context;
  Change change;
  for (size_t i = 0; i < commit->written && load_change(commit, i, &change); i++) {
    TemporaryName temporary;
    name_temporary(&temporary, commit, i, &change);
    unlink(temporary.path);
  }
  if (commit->runtime->spool.count) close(commit->runtime->spool.descriptor);
  commit->runtime->spool.count = 0;
  sigprocmask(SIG_SETMASK, &commit->signals, NULL);
}

static void for_each_change(Commit *commit, void (*step)(Heap *, const Change *, char *)) {
  Heap *heap = &commit->runtime->heap;
  for (size_t i = 0; i < commit->count; i++) {
    Change change;
    if (!load_change(commit, i, &change))
      fail_at(heap, NO_ORIGIN, "cannot read the output back from TMPDIR: %s", strerror(errno));
    if (commit->written <= i) commit->written = i + 1;
    TemporaryName temporary;
    name_temporary(&temporary, commit, i, &change);
    step(heap, &change, temporary.path);
  }
}

/* Every new content is on disk before the first rename, so a full disk changes nothing. */
static int host_apply(lua_State *L) {
  Heap *heap = enter(L);
  luaL_checktype(L, 1, LUA_TTABLE);
  Commit commit = {
      .runtime = runtime_of(L), .memory_count = lua_rawlen(L, 1), .record = buffer_new(heap)};
  commit.count = commit.memory_count + commit.runtime->spool.count;
  if (commit.count == 0) return 0;
  commit.in_memory = heap_array(heap, commit.memory_count, sizeof(Change));
  for (size_t i = 0; i < commit.memory_count; i++) {
    commit.in_memory[i] = read_change(L, 1, i);
    commit.in_memory[i].real = check_access(commit.runtime, commit.in_memory[i].name, ACCESS_WRITE);
  }
  if (getentropy(&commit.token, sizeof commit.token) != 0)
    fail_at(heap, NO_ORIGIN, "the system gives no entropy: %s", strerror(errno));

  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &commit.signals);
  Cleanup cleanup;
  defer(heap, &cleanup, end_commit, &commit);
  for_each_change(&commit, write_temporary);
  for_each_change(&commit, put_in_place);
  commit.written = 0;
  cleanup_run(heap);
  return 0;
}

const luaL_Reg HOST_COMMIT[] = {{"spool", host_spool}, {"apply", host_apply}, {NULL, NULL}};
