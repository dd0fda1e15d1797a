/* The state of a running template, apart from the parsed one.
 *
 * Code that a run calls fails without a position. run_guarded adds the one that the run had
 * reached, the function that it was calling, and the chain of includes. */
#ifndef CORE_TEMPLATE_RUN_H
#define CORE_TEMPLATE_RUN_H

#include "core/source_map.h"
#include "core/template/engine.h"
#include "core/template/syntax.h"

typedef struct Run {
  Heap *heap;
  TemplateEngine *engine;
  Dialect dialect;
  MissingKey missing_key;
  const HostCaller *host;
  const TemplateSet *set; /* where definitions are looked up; NULL outside a template */

  /* The output, and on top of it whatever string an include or a function is building. */
  Buffer out;
  Buffer pieces; /* of Piece, whose starts count from the start of `out` */
  bool is_mapped;

  const Origin *site;   /* what is being evaluated */
  const char *function; /* what is being called there, or NULL */
  Buffer callers;       /* of Origin: the includes that led to the site, outermost first */
  size_t steps;
  size_t most_used;    /* of the heap's bytes */
  const Node *nothing; /* the null, if any, for which the last pipeline gave NULL */
} Run;

/* Where a string that is being built starts. */
typedef struct Mark {
  size_t text, pieces;
} Mark;

/* The values that one call of a definition can name. */
typedef struct Frame {
  Node *dot;
  Node **variables;
} Frame;

#define run_fail(run, ...) fail_at((run)->heap, NO_ORIGIN, __VA_ARGS__)

Run run_new(TemplateEngine *engine, const TemplateOptions *options, const HostCaller *host);

/* Returns what `body` does. A failure is passed on with the run's position. */
Node *run_guarded(Run *run, Node *(*body)(Run *run, void *context), void *context);

/* Counts towards LIMIT_TEMPLATE_STEPS, and fails if memory is about to run out. */
void run_step(Run *run);

/* Counts towards LIMIT_TEMPLATE_NESTING, until run_ascend. */
void run_descend(Run *run);

static inline void run_ascend(Run *run) {
  run->engine->nesting--;
}

/* Output */

static inline Mark run_mark(const Run *run) {
  return (Mark){run->out.length, run->pieces.length};
}

/* Notes what the output that comes next is made from. */
static inline void run_add_piece(Run *run, Origin maker, const Node *value, uint32_t skipped) {
  if (!run->is_mapped) return;
  Piece piece = {(uint32_t)run->out.length, skipped, maker, value};
  buffer_push(&run->pieces, &piece, sizeof piece);
}

/* Takes what was written since `mark` off the output, as a string with its source map. */
Node *run_take_string(Run *run, Mark mark, Origin origin);

/* Removes "<no value>" from a string, as Helm does from finished output. */
Node *run_drop_no_value(Run *run, Node *string);

/* execute.c */

/* Adds the output of a definition. */
void execute_definition(Run *run, const Definition *definition, Node *data);

/* The same for one that the site calls, which counts towards LIMIT_TEMPLATE_CALLS. */
void execute_call(Run *run, const Definition *definition, Node *data);

/* evaluate.c */

/* NULL for nil and for no value. */
Node *evaluate_pipeline(Run *run, const Frame *frame, const Pipeline *pipeline);

void assign_variable(Run *run, const Frame *frame, uint32_t place, Node *value);

#endif
