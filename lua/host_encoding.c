/* The work on bytes that the stdlib needs. */
#include <iconv.h>

#include "core/base64.h"
#include "core/sha256.h"
#include "lua/modules.h"
#include "lua/value.h"

static int host_convert(lua_State *L) {
  Heap *heap = enter(L);
  Text input = check_text(L, 1);
  // Between UTF-8 and UTF-16, no character more than doubles.
  size_t room = 2 * input.length;
  char *start = heap_bytes(heap, room + 1);
  iconv_t converter = iconv_open(luaL_checkstring(L, 3), luaL_checkstring(L, 2));
  if ((intptr_t)converter == -1) return 0;

  char *in = (char *)input.bytes;
  char *out = start;
  size_t outcome = iconv(converter, &in, &input.length, &out, &room);
  iconv_close(converter);
  if (outcome == SIZE_MAX) return 0;
  push_text(L, (Text){start, (size_t)(out - start)});
  return 1;
}

static int host_base64(lua_State *L) {
  Buffer out = buffer_new(enter(L));
  base64_encode(&out, check_text(L, 1));
  push_text(L, buffer_text(&out));
  return 1;
}

static int host_decode_base64(lua_State *L) {
  Buffer out = buffer_new(enter(L));
  if (!base64_decode(&out, check_text(L, 1))) return 0;
  push_text(L, buffer_text(&out));
  return 1;
}

static int host_sha256(lua_State *L) {
  Heap *heap = enter(L);
  push_text(L, sha256_hex(heap, check_text(L, 1)));
  return 1;
}

static int host_matches_glob(lua_State *L) {
  lua_pushboolean(L, text_matches_glob(check_text(L, 1), check_text(L, 2)));
  return 1;
}

const luaL_Reg HOST_ENCODING[] = {
    {"convert", host_convert},
    {"base64", host_base64},
    {"decode_base64", host_decode_base64},
    {"sha256", host_sha256},
    {"matches_glob", host_matches_glob},
    {NULL, NULL},
};
