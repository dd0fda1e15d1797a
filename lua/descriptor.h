/* Steps on files that the bindings share. Those that return false have set errno. */
#ifndef LUA_DESCRIPTOR_H
#define LUA_DESCRIPTOR_H

#include "core/buffer.h"

/* For `defer`: takes a pointer to the descriptor. */
void close_descriptor(void *descriptor);

/* Fails past LIMIT_INPUT_SIZE, calling the file `name`. */
bool read_all(Buffer *content, int descriptor, const char *name);

bool read_exactly(int descriptor, void *bytes, size_t size);
bool write_all(int descriptor, Text content);

/* A temporary file that is in no folder, so it is gone however the process ends. */
int open_nameless_file(Heap *heap);

/* `path` is changed on the way, and restored. */
bool make_folders_above(char *path);

#endif
