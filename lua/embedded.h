/* The files of stdlib/, built into the binary by stdlib/tools/embed.lua. */
#ifndef LUA_EMBEDDED_H
#define LUA_EMBEDDED_H

#include <stddef.h>

/* Starts the chunk name of each module, which tells the stdlib's stack frames from a recipe's. */
#define STDLIB_CHUNK_PREFIX "=<stdlib>/"

typedef struct EmbeddedFile {
  const char *name; /* a module's name, with bytecode; or a path below stdlib/, with its text */
  const char *bytes;
  size_t length;
} EmbeddedFile;

/* Ends with a NULL name. */
extern const EmbeddedFile EMBEDDED_FILES[];

/* NULL if there is none. */
const EmbeddedFile *embedded_find(const char *name);

#endif
