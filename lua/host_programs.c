/* Runs the programs that a flag has allowed, without a shell. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "lua/descriptor.h"
#include "lua/modules.h"
#include "lua/sandbox.h"
#include "lua/value.h"

enum { NO_FILE = -1 };

typedef struct Program {
  char **arguments, **environment;
  int input, output, errors; /* NO_FILE stands for /dev/null */
} Program;

static void push_word(Buffer *words, const char *word) {
  buffer_push(words, (const void *)&word, sizeof word);
}

static char **make_arguments(Heap *heap, const Node *list) {
  Buffer words = buffer_new(heap);
  for (size_t i = 0; i < list->count; i++) {
    const Node *word = tree_value(list, i);
    if (!is_string(word) || strlen(word->string.bytes) != word->string.length)
      fail_at(heap, NO_ORIGIN, "an argument of a program must be text without a NUL");
    push_word(&words, word->string.bytes);
  }
  push_word(&words, NULL);
  return buffer_items(&words);
}

/* `changes` maps a name to its new value, or to false to leave it out. */
static char **make_environment(Heap *heap, const Node *changes) {
  Buffer words = buffer_new(heap);
  for (char **variable = environ; *variable; variable++) {
    if (!map_get(changes, (Text){*variable, strcspn(*variable, "=")})) push_word(&words, *variable);
  }
  for (size_t i = 0; is_map(changes) && i < changes->count; i++) {
    const Entry *entry = tree_entry(changes, i);
    if (!is_string(entry->value)) continue;
    Text variable =
        text_format(heap, "%s=%s", entry->key->string.bytes, entry->value->string.bytes);
    push_word(&words, variable.bytes);
  }
  push_word(&words, NULL);
  return buffer_items(&words);
}

static void redirect(posix_spawn_file_actions_t *actions, int stream, int descriptor) {
  if (descriptor == NO_FILE) {
    posix_spawn_file_actions_addopen(actions, stream, "/dev/null", O_RDWR, 0);
  } else {
    posix_spawn_file_actions_adddup2(actions, descriptor, stream);
  }
}

/* In a session of its own, it can be ended with all of its children, and cannot prompt. */
static int spawn(const Program *program, const sigset_t *mask, pid_t *child) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  redirect(&actions, STDOUT_FILENO, program->output);
  redirect(&actions, STDERR_FILENO, program->errors);
  redirect(&actions, STDIN_FILENO, program->input);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK);
  int cause = posix_spawnp(child, program->arguments[0], &actions, &attributes, program->arguments,
                           program->environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

/* The end of a child, and the signals that would end this process. */
static sigset_t awaited_signals(void) {
  static const int endings[] = {SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    struct sigaction action;
    if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&signals, endings[i]);
  }
  return signals;
}

/* Returns 0, or why it could not start. A signal ends the program first, and then takes effect. */
static int run_to_end(const Program *program, int *status) {
  sigset_t awaited = awaited_signals();
  sigset_t before;
  (void)signal(SIGCHLD, SIG_DFL);
  sigprocmask(SIG_BLOCK, &awaited, &before);
  pid_t child;
  int cause = spawn(program, &before, &child);
  while (!cause && waitpid(child, status, WNOHANG) == 0) {
    int received = sigwaitinfo(&awaited, NULL);
    if (received < 0 || received == SIGCHLD) continue;
    kill(-child, SIGKILL);
    waitpid(child, status, 0);
    (void)raise(received);
    break;
  }
  sigprocmask(SIG_SETMASK, &before, NULL);
  return cause;
}

static Text read_back(Heap *heap, int descriptor) {
  Buffer content = buffer_new(heap);
  if (lseek(descriptor, 0, SEEK_SET) != 0 || !read_all(&content, descriptor, "a program's output"))
    fail_at(heap, NO_ORIGIN, "cannot read a program's output: %s", strerror(errno));
  return buffer_text(&content);
}

/* Takes the arguments and the changes to the environment. */
static Program check_allowed(lua_State *L, Heap *heap) {
  Program program = {make_arguments(heap, to_node_list(L, 1)),
                     make_environment(heap, to_optional_node(L, 2)), NO_FILE, NO_FILE, NO_FILE};
  luaL_argcheck(L, program.arguments[0], 1, "program expected");
  check_program(runtime_of(L), program.arguments[0]);
  return program;
}

static int host_run(lua_State *L) {
  Heap *heap = enter(L);
  Program program = check_allowed(L, heap);
  Cleanup output_cleanup, errors_cleanup;
  program.output = open_nameless_file(heap);
  defer(heap, &output_cleanup, close_descriptor, &program.output);
  program.errors = open_nameless_file(heap);
  defer(heap, &errors_cleanup, close_descriptor, &program.errors);
  int status = 0;
  int cause = run_to_end(&program, &status);
  Text output = read_back(heap, program.output);
  Text errors = cause ? text_format(heap, "cannot start %s: %s; install it", program.arguments[0],
                                    strerror(cause))
                      : read_back(heap, program.errors);
  cleanup_run(heap);
  cleanup_run(heap);

  if (cause || status != 0) {
    lua_pushnil(L);
  } else {
    push_text(L, output);
  }
  push_text(L, errors);
  return 2;
}

static int host_start(lua_State *L) {
  Heap *heap = enter(L);
  Program program = check_allowed(L, heap);
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    fail_at(heap, NO_ORIGIN, "cannot start %s: %s", program.arguments[0], strerror(errno));
  program.input = program.output = ends[1];
  sigset_t none;
  sigemptyset(&none);
  pid_t child;
  int cause = spawn(&program, &none, &child);
  close(ends[1]);
  if (cause) {
    close(ends[0]);
    fail_at(heap, NO_ORIGIN, "cannot start %s: %s", program.arguments[0], strerror(cause));
  }
  lua_pushinteger(L, ends[0]);
  return 1;
}

static int host_exchange(lua_State *L) {
  int channel = (int)luaL_checkinteger(L, 1);
  Text request = check_text(L, 2);
  if (request.length && send(channel, request.bytes, request.length, MSG_NOSIGNAL) < 0) return 0;
  char answer[64 << 10];
  ssize_t count = read(channel, answer, sizeof answer);
  if (count <= 0) return 0;
  push_text(L, (Text){answer, (size_t)count});
  return 1;
}

static int host_grant(lua_State *L) {
  enter(L);
  check_unsealed(runtime_of(L));
  grant_program(runtime_of(L), luaL_checkstring(L, 1));
  return 0;
}

const luaL_Reg HOST_PROGRAMS[] = {{"grant", host_grant},
                                  {"run", host_run},
                                  {"start", host_start},
                                  {"exchange", host_exchange},
                                  {NULL, NULL}};
