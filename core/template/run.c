/* A run's limits, its output, and the wording of its failures. */
#include "core/template/run.h"

#include "core/limits.h"

enum { LONGEST_SITE = 80, MOST_CALLERS_SHOWN = 12 };

static const Origin NO_SITE = {0};

/* Running out of memory names no line, so a run stops while there is still some left. */
static size_t most_used(const Heap *heap) {
  size_t room = heap_has_room(heap, 0) ? heap->limit - heap->used - heap->external : 0;
  return heap->used + (room - room / 16);
}

Run run_new(TemplateEngine *engine, const TemplateOptions *options, const HostCaller *host) {
  static const MissingKey usual[] = {[DIALECT_DEFAULT] = MISSING_KEY_ERROR,
                                     [DIALECT_HELM] = MISSING_KEY_ZERO,
                                     [DIALECT_ARGO] = MISSING_KEY_INVALID};
  Heap *heap = engine->heap;
  return (Run){
      .heap = heap,
      .engine = engine,
      .dialect = options->dialect,
      .missing_key = options->missing_key ? options->missing_key : usual[options->dialect],
      .host = host,
      .out = buffer_new(heap),
      .pieces = buffer_new(heap),
      .site = &NO_SITE,
      .callers = buffer_new(heap),
      .most_used = most_used(heap),
  };
}

void run_step(Run *run) {
  if (++run->steps > LIMIT_TEMPLATE_STEPS)
    run_fail(run, "the template takes more than the limit of %d steps; look for a runaway loop",
             LIMIT_TEMPLATE_STEPS);
  if (run->heap->used > run->most_used)
    run_fail(run, "out of memory: all that a template makes is kept until it returns; look for a "
                  "runaway loop, or raise --max-memory");
  check_text_size(&run->out, 0);
}

void run_descend(Run *run) {
  if (++run->engine->nesting > LIMIT_TEMPLATE_NESTING)
    run_fail(run,
             "blocks and calls nest deeper than the limit of %d levels; look for a recursion "
             "that does not end",
             LIMIT_TEMPLATE_NESTING);
}

/* Output */

Node *run_take_string(Run *run, Mark mark, Origin origin) {
  check_text_size(&run->out, 0);
  Node *string = string_new(run->heap, origin, text_from(buffer_text(&run->out), mark.text));
  run->out.length = mark.text;
  if (run->pieces.length == mark.pieces) return string;

  Piece *pieces = (Piece *)buffer_items(&run->pieces) + mark.pieces / sizeof(Piece);
  size_t count = (run->pieces.length - mark.pieces) / sizeof(Piece);
  for (size_t i = 0; i < count; i++) {
    pieces[i].start -= (uint32_t)mark.text;
    // What is made of this string by a function that keeps no map still leads to some value.
    if (pieces[i].value && pieces[i].value->origin.source) string->origin = pieces[i].value->origin;
  }
  source_map_attach(run->heap, string, pieces, count, 0);
  run->pieces.length = mark.pieces;
  return string;
}

Node *run_drop_no_value(Run *run, Node *string) {
  const Text unwanted = TEXT("<no value>");
  Text text = string->string;
  if (run->dialect != DIALECT_HELM || !text_contains(text, unwanted)) return string;
  Mark mark = run_mark(run);
  for (size_t start = 0; start < text.length;) {
    size_t end = text_find(text, unwanted, start);
    if (end == TEXT_NOT_FOUND) end = text.length;
    run_add_piece(run, NO_ORIGIN, string, (uint32_t)start);
    buffer_add(&run->out, text_slice(text, start, end));
    start = end + unwanted.length;
  }
  return run_take_string(run, mark, string->origin);
}

/* Failures */

/* The site's text, or its first words if it is long. */
static void write_site(Buffer *out, Origin site) {
  Text text = origin_text(site);
  size_t length = strcspn(text.bytes, "\r\n");
  if (length >= text.length && text.length <= LONGEST_SITE) {
    buffer_add(out, text);
    return;
  }
  if (length > LONGEST_SITE) length = LONGEST_SITE;
  while (length > 0 && !is_one_of(text.bytes[length], " \r\n"))
    length--;
  buffer_format(out, "%.*s ...", (int)length, text.bytes);
}

static void write_callers(Buffer *out, const Run *run) {
  const Origin *callers = buffer_items(&run->callers);
  size_t count = run->callers.length / sizeof *callers;
  for (size_t shown = 0; count > 0; shown++) {
    if (shown == MOST_CALLERS_SHOWN / 2 && count > MOST_CALLERS_SHOWN / 2 + 1) {
      buffer_format(out, "\n  ... through %zu more calls", count - MOST_CALLERS_SHOWN / 2);
      count = MOST_CALLERS_SHOWN / 2;
    }
    Origin caller = callers[--count];
    buffer_format(out, "\n  called from %s: ", origin_describe(run->heap, caller));
    write_site(out, caller);
  }
}

static _Noreturn void fail_at_site(const Run *run, Failure cause) {
  Heap *heap = run->heap;
  Origin site = *run->site;
  if (!site.source) fail_with(heap, cause);
  Buffer message = buffer_new(heap);
  if (run->function) {
    buffer_format(&message, "error calling %s: ", run->function);
  } else if (run->set) {
    buffer_add_string(&message, "at <");
    write_site(&message, site);
    buffer_add_string(&message, ">: ");
  }
  buffer_add_string(&message, cause.message);

  const char *place = origin_describe(heap, cause.origin);
  if (place[0] && strcmp(place, origin_describe(heap, site)) != 0)
    buffer_format(&message, "\n  the value comes from %s", place);
  write_callers(&message, run);
  fail_with(heap, (Failure){.origin = site, .message = buffer_text(&message).bytes});
}

typedef struct Guarded {
  Run *run;
  Node *(*body)(Run *run, void *context);
  void *context;
  Node *result;
} Guarded;

static void call_guarded(Heap *heap, void *context) {
  (void)heap;
  Guarded *guarded = context;
  guarded->result = guarded->body(guarded->run, guarded->context);
}

typedef struct Nesting {
  TemplateEngine *engine;
  int level;
} Nesting;

static void restore_nesting(void *resource) {
  const Nesting *nesting = resource;
  nesting->engine->nesting = nesting->level;
}

Node *run_guarded(Run *run, Node *(*body)(Run *run, void *context), void *context) {
  Guarded guarded = {run, body, context, NULL};
  Nesting outer = {run->engine, run->engine->nesting};
  Cleanup cleanup;
  defer(run->heap, &cleanup, restore_nesting, &outer);
  if (!attempt(run->heap, call_guarded, &guarded)) fail_at_site(run, run->heap->failure);
  cleanup_run(run->heap);
  return guarded.result;
}
