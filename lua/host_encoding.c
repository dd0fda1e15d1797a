/* The work on bytes that the stdlib needs. */
#include "core/base64.h"
#include "core/sha256.h"
#include "core/utf8.h"
#include "lua/modules.h"
#include "lua/value.h"

/* iconv would load UTF-16 from the system's modules, which a static binary cannot count on. */
enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, PAST_SURROGATES = 0xE000, PLANE = 0x10000 };

static uint32_t read_unit(Text text, size_t at, bool is_big_endian) {
  const unsigned char *bytes = (const unsigned char *)text.bytes + at;
  return (uint32_t)bytes[!is_big_endian] << 8 | bytes[is_big_endian];
}

static void write_unit(Buffer *out, uint32_t unit, bool is_big_endian) {
  char bytes[2];
  bytes[!is_big_endian] = (char)(unit >> 8);
  bytes[is_big_endian] = (char)unit;
  buffer_add(out, (Text){bytes, sizeof bytes});
}

static bool from_utf16(Buffer *out, Text text, bool is_big_endian) {
  if (text.length % 2 != 0) return false;
  for (size_t at = 0; at < text.length; at += 2) {
    uint32_t character = read_unit(text, at, is_big_endian);
    if (character >= HIGH_SURROGATE && character < PAST_SURROGATES) {
      at += 2;
      uint32_t low = at < text.length ? read_unit(text, at, is_big_endian) : 0;
      if (character >= LOW_SURROGATE || low < LOW_SURROGATE || low >= PAST_SURROGATES) return false;
      character = PLANE + ((character - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
    }
    buffer_add_character(out, character);
  }
  return true;
}

static bool to_utf16(Buffer *out, Text text, bool is_big_endian) {
  if (utf8_valid_length(text) != text.length) return false;
  for (size_t at = 0; at < text.length;) {
    uint32_t character = utf8_next(text, &at);
    if (character >= PLANE) {
      write_unit(out, HIGH_SURROGATE + ((character - PLANE) >> 10), is_big_endian);
      character = LOW_SURROGATE + (character & 0x3FF);
    }
    write_unit(out, character, is_big_endian);
  }
  return true;
}

static int host_convert(lua_State *L) {
  Buffer out = buffer_new(enter(L));
  Text input = check_text(L, 1);
  Text from = check_text(L, 2);
  Text to = check_text(L, 3);
  bool is_valid = text_is(to, "UTF-8") ? from_utf16(&out, input, text_is(from, "UTF-16BE"))
                                       : to_utf16(&out, input, text_is(to, "UTF-16BE"));
  if (!is_valid) return 0;
  push_text(L, buffer_text(&out));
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
