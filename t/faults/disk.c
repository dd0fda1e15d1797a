/* Interrupts a change to the disk, in a copy of gitops-lua whose system calls the linker wraps.
 *
 * FAULT_STEP counts the calls that create, write, rename or remove. At that one, the process gets
 * the signal FAULT_SIGNAL or, without that setting, the disk is full from then on. Either way the
 * file FAULT_MARK is made first, to show that the run got so far. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static long setting(const char *name) {
  const char *value = getenv(name);
  return value ? strtol(value, NULL, 10) : 0;
}

/* Counts a step, and says whether the disk is full. */
static bool take_step(void) {
  static long steps;
  long chosen = setting("FAULT_STEP");
  int signal_number = (int)setting("FAULT_SIGNAL");
  if (!chosen || ++steps < chosen) return false;
  if (steps == chosen) {
    const char *mark = getenv("FAULT_MARK");
    if (!mark || close(creat(mark, 0600)) != 0) abort();
    if (signal_number && raise(signal_number) != 0) abort();
  }
  errno = ENOSPC;
  return !signal_number;
}

__typeof__(open) __real_open, __wrap_open;
__typeof__(write) __real_write, __wrap_write;
__typeof__(mkdir) __real_mkdir, __wrap_mkdir;
__typeof__(rename) __real_rename, __wrap_rename;
__typeof__(remove) __real_remove, __wrap_remove;

int __wrap_open(const char *path, int flags, ...) {
  if (!(flags & O_CREAT)) return __real_open(path, flags);
  va_list arguments;
  va_start(arguments, flags);
  mode_t mode = va_arg(arguments, mode_t);
  va_end(arguments);
  return take_step() ? -1 : __real_open(path, flags, mode);
}

/* Writes to a file are short, so that some steps come in the middle of one. */
ssize_t __wrap_write(int descriptor, const void *bytes, size_t size) {
  enum { MOST = 200 };
  struct stat status;
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    return __real_write(descriptor, bytes, size);
  return take_step() ? -1 : __real_write(descriptor, bytes, size < MOST ? size : MOST);
}

int __wrap_mkdir(const char *path, mode_t mode) {
  return take_step() ? -1 : __real_mkdir(path, mode);
}

int __wrap_rename(const char *from, const char *to) {
  return take_step() ? -1 : __real_rename(from, to);
}

/* This needs no room. */
int __wrap_remove(const char *path) {
  take_step();
  return __real_remove(path);
}
