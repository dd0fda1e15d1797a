/* A value is a tag, and then its bits, its length and text, or its keys and values up to an end. */
#include "lua/plain_data.h"

#include "lua/value.h"

enum { FALSE_TAG, TRUE_TAG, INTEGER_TAG, FLOAT_TAG, STRING_TAG, TABLE_TAG, END_TAG };

static void write_tagged(Buffer *out, char tag, const void *bits, size_t size) {
  buffer_add_byte(out, tag);
  buffer_push(out, bits, size);
}

static void write_value(lua_State *L, int index, Buffer *out, int depth);

/* Takes the key and the value on top of the stack, and leaves the key. */
static void write_entry(lua_State *L, Buffer *out, int depth) {
  write_value(L, lua_absindex(L, -2), out, depth + 1);
  write_value(L, lua_absindex(L, -1), out, depth + 1);
  lua_pop(L, 1);
}

static void write_table(lua_State *L, int index, Buffer *out, int depth) {
  const Node *tree = to_tree(L, index);
  if (!tree && !lua_istable(L, index))
    fail_at(out->heap, NO_ORIGIN, "only plain data can leave a worker");
  check_depth(out->heap, NO_ORIGIN, depth);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  buffer_add_byte(out, TABLE_TAG);
  for (size_t i = 0; tree && i < tree->count; i++) {
    const Entry *entry = tree_entry(tree, i);
    if (entry->key) {
      push_node(L, entry->key);
    } else {
      lua_pushinteger(L, (lua_Integer)i + 1);
    }
    push_node(L, entry->value);
    write_entry(L, out, depth);
    lua_pop(L, 1);
  }
  if (!tree) lua_pushnil(L);
  while (!tree && lua_next(L, index))
    write_entry(L, out, depth);
  buffer_add_byte(out, END_TAG);
}

static void write_value(lua_State *L, int index, Buffer *out, int depth) {
  int type = lua_type(L, index);
  if (type == LUA_TBOOLEAN) {
    buffer_add_byte(out, lua_toboolean(L, index) ? TRUE_TAG : FALSE_TAG);
  } else if (lua_isinteger(L, index)) {
    write_tagged(out, INTEGER_TAG, &(lua_Integer){lua_tointeger(L, index)}, sizeof(lua_Integer));
  } else if (type == LUA_TNUMBER) {
    write_tagged(out, FLOAT_TAG, &(lua_Number){lua_tonumber(L, index)}, sizeof(lua_Number));
  } else if (type == LUA_TSTRING) {
    Text text = check_text(L, index);
    write_tagged(out, STRING_TAG, &text.length, sizeof text.length);
    buffer_add(out, text);
  } else {
    write_table(L, index, out, depth);
  }
}

void plain_data_write(lua_State *L, int index, Buffer *out) {
  write_value(L, lua_absindex(L, index), out, 1);
}

static const char *take(lua_State *L, Text *rest, size_t size) {
  if (size > rest->length) luaL_error(L, "a worker's message is cut short");
  *rest = text_from(*rest, size);
  return rest->bytes - size;
}

static void read_table(lua_State *L, Text *rest) {
  luaL_checkstack(L, 3, NULL);
  lua_newtable(L);
  while (!rest->length || rest->bytes[0] != END_TAG) {
    plain_data_read(L, rest);
    plain_data_read(L, rest);
    lua_rawset(L, -3);
  }
  take(L, rest, 1);
}

void plain_data_read(lua_State *L, Text *rest) {
  char tag = *take(L, rest, 1);
  if (tag == INTEGER_TAG) {
    lua_Integer integer;
    memcpy(&integer, take(L, rest, sizeof integer), sizeof integer);
    lua_pushinteger(L, integer);
  } else if (tag == FLOAT_TAG) {
    lua_Number number;
    memcpy(&number, take(L, rest, sizeof number), sizeof number);
    lua_pushnumber(L, number);
  } else if (tag == STRING_TAG) {
    size_t length;
    memcpy(&length, take(L, rest, sizeof length), sizeof length);
    lua_pushlstring(L, take(L, rest, length), length);
  } else if (tag == TABLE_TAG) {
    read_table(L, rest);
  } else {
    lua_pushboolean(L, tag == TRUE_TAG);
  }
}
