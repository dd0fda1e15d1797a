/* Refuses allocations, in a copy of gitops-lua whose allocators the linker wraps.
 *
 * At one allocation in FAULT_ONE_IN, chosen with a fixed seed, the process forks. The child is
 * refused that allocation and those after it, FAULT_REFUSALS in all, and runs to its end. The
 * parent adds a line on how it ended to the file FAULT_LOG, and goes on unharmed. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lua/allocator.h"

static struct {
  const char *log;
  uint64_t random;
  long one_in, refusals;
  long count;
  bool is_child;
} trials;

__attribute__((constructor)) static void read_settings(void) {
  const char *one_in = getenv("FAULT_ONE_IN");
  const char *refusals = getenv("FAULT_REFUSALS");
  trials.log = getenv("FAULT_LOG");
  trials.one_in = one_in ? strtol(one_in, NULL, 10) : 1;
  trials.refusals = refusals ? strtol(refusals, NULL, 10) : 1;
  trials.random = (uint64_t)trials.refusals;
}

static Text read_back(int descriptor, char *bytes, size_t room) {
  ssize_t length = pread(descriptor, bytes, room - 1, 0);
  if (length < 0 || close(descriptor) != 0) abort();
  bytes[length] = '\0';
  return (Text){bytes, (size_t)length};
}

/* The line has the allocation's number, the status, the output's hash, and the messages. */
static void log_trial(int status, int output, int errors) {
  static char bytes[1 << 20];
  Text printed = read_back(output, bytes, sizeof bytes);
  unsigned long long hash = printed.length ? text_hash(printed) : 0;
  read_back(errors, bytes, 2000);
  for (char *end; (end = strchr(bytes, '\n'));)
    *end = ' ';
  FILE *log = fopen(trials.log, "a");
  int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  if (!log || fprintf(log, "%ld %d %llx %s\n", trials.count, code, hash, bytes) < 0 || fclose(log))
    abort();
}

static void start_trial(void) {
  int output = memfd_create("output", 0);
  int errors = memfd_create("errors", 0);
  pid_t child = fork();
  int status;
  trials.is_child = child == 0;
  if (trials.is_child && dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0)
    return;
  if (child <= 0 || waitpid(child, &status, 0) != child) abort();
  log_trial(status, output, errors);
}

static bool is_refused(void) {
  if (trials.log && !trials.is_child) {
    trials.count++;
    trials.random = trials.random * 6364136223846793005U + 1442695040888963407U;
    if ((long)(trials.random >> 33) % trials.one_in == 0) start_trial();
  }
  return trials.is_child && trials.refusals-- > 0;
}

__typeof__(allocate_for_lua) __real_allocate_for_lua, __wrap_allocate_for_lua;
__typeof__(heap_new) __real_heap_new, __wrap_heap_new;
__typeof__(heap_bytes) __real_heap_bytes, __wrap_heap_bytes;
__typeof__(heap_array) __real_heap_array, __wrap_heap_array;

void *__wrap_allocate_for_lua(void *context, void *block, size_t old_size, size_t new_size) {
  if (new_size > (block ? old_size : 0) && is_refused()) return NULL;
  return __real_allocate_for_lua(context, block, old_size, new_size);
}

void *__wrap_heap_new(Heap *heap, const ObjectType *type, size_t size) {
  if (is_refused()) fail_out_of_memory(heap);
  return __real_heap_new(heap, type, size);
}

void *__wrap_heap_bytes(Heap *heap, size_t size) {
  if (is_refused()) fail_out_of_memory(heap);
  return __real_heap_bytes(heap, size);
}

void *__wrap_heap_array(Heap *heap, size_t count, size_t size) {
  if (is_refused()) fail_out_of_memory(heap);
  return __real_heap_array(heap, count, size);
}
