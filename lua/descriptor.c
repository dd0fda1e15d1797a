#define _GNU_SOURCE
#include "lua/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/limits.h"

void close_descriptor(void *descriptor) {
  close(*(int *)descriptor);
}

bool read_all(Buffer *content, int descriptor, const char *name) {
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

bool read_exactly(int descriptor, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count = read(descriptor, (char *)bytes + done, size - done);
    if (count == 0) errno = EIO;
    if (count <= 0) return false;
    done += (size_t)count;
  }
  return true;
}

bool write_all(int descriptor, Text content) {
  while (content.length) {
    ssize_t count = write(descriptor, content.bytes, content.length);
    if (count < 0) return false;
    content = text_from(content, (size_t)count);
  }
  return true;
}

int open_nameless_file(Heap *heap) {
  const char *folder = getenv("TMPDIR");
  if (!folder || !*folder) folder = "/tmp";
  char *path = (char *)text_format(heap, "%s/gitops-lua-XXXXXX", folder).bytes;
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, &before);
  int descriptor = mkostemp(path, O_CLOEXEC);
  int cause = errno;
  if (descriptor >= 0) unlink(path);
  sigprocmask(SIG_SETMASK, &before, NULL);
  if (descriptor < 0)
    fail_at(heap, NO_ORIGIN, "cannot make a file in %s: %s; set TMPDIR to another folder", folder,
            strerror(cause));
  return descriptor;
}

bool make_folders_above(char *path) {
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    bool exists = access(path, F_OK) == 0 || mkdir(path, 0777) == 0 || errno == EEXIST;
    *slash = '/';
    if (!exists) return false;
  }
  return true;
}
