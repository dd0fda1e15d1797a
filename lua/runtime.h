/* What ties one Lua state to one heap: their memory budget, collection, errors and origins.
 *
 * Every binding starts with `enter`. From then until it returns, no collection runs and a `fail`
 * becomes a Lua error. A binding must not call the Lua API inside an `attempt` or a `defer`,
 * except through call_back. */
#ifndef LUA_RUNTIME_H
#define LUA_RUNTIME_H

#include <lauxlib.h>
#include <lua.h>

#include "core/schema/schema.h"
#include "core/tree.h"
#include "lua/allocator.h"
#include "lua/late_copies.h"
#include "lua/surroundings.h"

/* See handle.h. */
typedef struct Handles {
  int reference;     /* to their array, in the registry */
  uint32_t count;    /* the highest number so far */
  uint32_t searched; /* how far the search for free numbers has come */
} Handles;

typedef struct Runtime {
  Heap heap;
  Allocator allocator;
  Handles handles;
  lua_State *thread; /* the one that entered last */
  size_t next_collection;
  size_t garbage_allowance; /* the growth between collections while little is alive */
  bool sealed;              /* the sandbox is in force */
  bool has_recipe;          /* until then, no stack need be searched for its line */
  bool drops_warnings;      /* they are about something that the user did not ask for */
  bool collects_always;     /* to flush out missing roots in tests */
  bool watches_secret_data; /* see secret_data.h */
  int callbacks; /* those in progress, under which the core holds objects that are no roots */
  uintptr_t outermost_callback; /* its place on the C stack */
  World world;                  /* open once there is a template engine */

  struct {
    int descriptor; /* open if `count` is not 0 */
    size_t count;
  } spool; /* changes that wait on disk for the commit */

  /* Roots, besides the handles that Lua holds. Each may be NULL. */
  Node *recipes;  /* by chunk name: a node whose origin has that source */
  Node *warnings; /* as keys: those already given */
  Node *held;     /* in a worker: the messages that its parent has yet to get */
  Node *removed;  /* a list of the entry that table.remove took last */
  Node *reads;    /* see reads.h */
  Node *grants;   /* by real path: the access that the sandbox allows below it */
  Node *secrets;  /* as keys: what report_text redacts */
  LateCopies late_copies;
  Catalog *catalog;
  TemplateEngine *templates;
} Runtime;

/* The context of `host` becomes `runtime`. NULL if there is no memory. */
lua_State *runtime_open(Runtime *runtime, Host host);
void runtime_close(Runtime *runtime, lua_State *L);

static inline Runtime *runtime_of(lua_State *L) {
  return *(Runtime **)lua_getextraspace(L);
}

/* May collect, so call it before taking any node. Makes the late copies, so call it before any
 * edit. */
Heap *enter(lua_State *L);

/* For a frame that lua_getinfo has described with "S". */
bool is_stdlib_frame(const lua_Debug *frame);

/* The innermost line of the user's own Lua that is running. */
Origin recipe_origin(lua_State *L);

/* The same for a history, and so none while no history is kept. */
static inline Origin recipe_cause(lua_State *L) {
  return runtime_of(L)->heap.keeps_history ? recipe_origin(L) : NO_ORIGIN;
}

#endif
