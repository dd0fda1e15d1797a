/* The work on bytes that the stdlib needs. */
#define _GNU_SOURCE
#include <endian.h>
#include <unistd.h>
#include <unistr.h>

#include "core/base64.h"
#include "core/glob.h"
#include "core/sha256.h"
#include "lua/modules.h"
#include "lua/value.h"

/* iconv would load UTF-16 from the system's modules, which a static binary cannot count on.
 * libunistring takes the machine's byte order, and allocates nothing if it is given room enough. */

static void *reordered(Heap *heap, Text units, Text encoding) {
  void *copy = heap_bytes(heap, units.length);
  bool is_native = text_is(encoding, BYTE_ORDER == BIG_ENDIAN ? "UTF-16BE" : "UTF-16LE");
  if (is_native) return memcpy(copy, units.bytes, units.length);
  swab(units.bytes, copy, (ssize_t)units.length);
  return copy;
}

static int host_from_utf16(lua_State *L) {
  Heap *heap = enter(L);
  Text units = check_text(L, 1);
  size_t length = units.length * 2 + 1;
  uint8_t *text = heap_bytes(heap, length);
  const uint16_t *native = reordered(heap, units, check_text(L, 2));
  if (units.length % 2 != 0 || !u16_to_u8(native, units.length / 2, text, &length)) return 0;
  push_text(L, (Text){(const char *)text, length});
  return 1;
}

static int host_to_utf16(lua_State *L) {
  Heap *heap = enter(L);
  Text text = check_text(L, 1);
  size_t count = text.length + 1;
  uint16_t *native = heap_array(heap, count, sizeof *native);
  if (!u8_to_u16((const uint8_t *)text.bytes, text.length, native, &count)) return 0;
  Text units = {(const char *)native, count * sizeof *native};
  push_text(L, (Text){reordered(heap, units, check_text(L, 2)), units.length});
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
    {"from_utf16", host_from_utf16},
    {"to_utf16", host_to_utf16},
    {"base64", host_base64},
    {"decode_base64", host_decode_base64},
    {"sha256", host_sha256},
    {"matches_glob", host_matches_glob},
    {NULL, NULL},
};
