/* Runs statements. */
#include "core/history.h"
#include "core/limits.h"
#include "core/template/format.h"
#include "core/template/run.h"

enum { VARIABLES_ON_STACK = 16 };

typedef enum Flow { FLOW_ON, FLOW_BREAK, FLOW_CONTINUE } Flow;

static Flow execute_list(Run *run, Frame frame, const Statement *first);

/* What stands in a source map for the value of the last pipeline. */
static const Node *value_to_map(const Run *run, const Node *value) {
  if (value) return value;
  return run->heap->keeps_history && run->nothing ? run->nothing : run->engine->nil;
}

static uint32_t end_of_block(const Statement *statement) {
  while (statement->next)
    statement = statement->next;
  bool is_control = statement->kind >= STATEMENT_IF && statement->kind <= STATEMENT_RANGE;
  const Statement *inner = statement->otherwise ? statement->otherwise : statement->body;
  return is_control && inner ? end_of_block(inner) : statement->origin.end;
}

/* Lets a history say why the output lacks what `block` would have written. */
static void note_passing_over(Run *run, const Statement *control, const Statement *block,
                              const Node *condition) {
  if (!block) return;
  Origin span = origin_at(block->origin.source, block->origin.start, end_of_block(block));
  Node *note = list_new(run->heap, span);
  list_append(run->heap, note, (Node *)value_to_map(run, condition));
  run_add_piece(run, control->origin, note, PIECE_PASSED_OVER);
}

static void execute_action(Run *run, const Frame *frame, const Statement *action) {
  Node *value = evaluate_pipeline(run, frame, action->pipeline);
  if (action->pipeline->variable_count) return;
  run->site = &action->origin;
  run_add_piece(run, action->origin, value_to_map(run, value), 0);
  if (value) {
    format_value(&run->out, value);
  } else if (run->dialect != DIALECT_DEFAULT) {
    buffer_add(&run->out, TEXT("<no value>"));
  }
  check_text_size(&run->out, 0);
}

static Flow execute_branch(Run *run, Frame frame, const Statement *branch) {
  Node *value = evaluate_pipeline(run, &frame, branch->pipeline);
  bool holds = value_is_true(value);
  if (run->heap->keeps_history)
    note_passing_over(run, branch, holds ? branch->otherwise : branch->body, value);
  if (!holds) return execute_list(run, frame, branch->otherwise);
  if (branch->kind == STATEMENT_WITH) frame.dot = value;
  return execute_list(run, frame, branch->body);
}

/* Loops */

/* Runs the body once, and returns whether to go on. */
static bool take_turn(Run *run, Frame frame, const Statement *loop, Node *key, Node *item) {
  const Pipeline *pipeline = loop->pipeline;
  run->site = &loop->origin;
  run_step(run);
  if (pipeline->variable_count == 2) assign_variable(run, &frame, pipeline->variables[0], key);
  if (pipeline->variable_count > 0)
    assign_variable(run, &frame, pipeline->variables[pipeline->variable_count - 1], item);
  frame.dot = item;
  return execute_list(run, frame, loop->body) != FLOW_BREAK;
}

static void range_over_list(Run *run, Frame frame, const Statement *loop, const Node *list) {
  bool wants_index = loop->pipeline->variable_count == 2;
  for (size_t i = 0; i < list->count; i++) {
    Node *index = wants_index ? integer_new(run->heap, loop->origin, (int64_t)i) : NULL;
    if (!take_turn(run, frame, loop, index, tree_value(list, i))) return;
  }
}

/* The loop does not see what its body does to the map. */
static void range_over_map(Run *run, Frame frame, const Statement *loop, const Node *map) {
  const Entry *entries = map_sorted_entries(run->heap, map);
  for (size_t i = 0, count = map->count; i < count; i++) {
    Node *item = value_in_map(run->heap, map, entries[i].value);
    if (!take_turn(run, frame, loop, entries[i].key, item)) return;
  }
}

static void range_over_count(Run *run, Frame frame, const Statement *loop, const Node *count) {
  for (int64_t i = 0; i < count->integer; i++) {
    Node *number = with_go_type(integer_new(run->heap, loop->origin, i), count->go_type);
    if (!take_turn(run, frame, loop, NULL, number)) return;
  }
}

/* For a value that has no items. */
static void check_iterable(Run *run, const Statement *loop, const Node *value) {
  Kind kind = value_kind(value);
  if (kind == KIND_INTEGER && loop->pipeline->variable_count == 2)
    run_fail(run, "can't use a number to iterate over more than one variable");
  if (value && kind != KIND_MAP && kind != KIND_INTEGER)
    fail(run->heap, value,
         "range can't iterate over a value of type %s; it takes a list, a map or an int",
         value_type(value)->name);
}

static Flow execute_range(Run *run, Frame frame, const Statement *loop) {
  Node *value = evaluate_pipeline(run, &frame, loop->pipeline);
  run->site = &loop->origin;
  Kind kind = value_kind(value);
  const Node *items = value_items(run->heap, value);
  if (!items) check_iterable(run, loop, value);

  // A key that the output lacks may have been removed from this map.
  if (kind == KIND_MAP && history_of(value->origin))
    run_add_piece(run, NO_ORIGIN, value, PIECE_RESPELT);
  if (!value_is_true(value) || (kind == KIND_INTEGER && value->integer < 0)) {
    if (run->heap->keeps_history) note_passing_over(run, loop, loop->body, value);
    // In Go, a break in the else branch ends this loop, but a continue reaches the outer one.
    return execute_list(run, frame, loop->otherwise) == FLOW_CONTINUE ? FLOW_CONTINUE : FLOW_ON;
  }
  if (items) {
    range_over_list(run, frame, loop, items);
  } else if (kind == KIND_MAP) {
    range_over_map(run, frame, loop, value);
  } else {
    range_over_count(run, frame, loop, value);
  }
  return FLOW_ON;
}

/* Calls */

void execute_definition(Run *run, const Definition *definition, Node *data) {
  Node *few[VARIABLES_ON_STACK] = {0};
  size_t count = definition->variable_count;
  Frame frame = {.dot = is_absent(data) ? NULL : data};
  frame.variables = count <= COUNT_OF(few) ? few : heap_array(run->heap, count, sizeof(Node *));
  frame.variables[0] = frame.dot;
  execute_list(run, frame, definition->body);
}

void execute_call(Run *run, const Definition *definition, Node *data) {
  run->function = NULL;
  run_step(run);
  if (run->callers.length / sizeof(Origin) >= LIMIT_TEMPLATE_CALLS)
    run_fail(run,
             "template calls nest deeper than the limit of %d levels; look for a recursion "
             "that does not end",
             LIMIT_TEMPLATE_CALLS);
  const Origin *site = run->site;
  buffer_push(&run->callers, site, sizeof *site);
  execute_definition(run, definition, data);
  run->callers.length -= sizeof *site;
  run->site = site;
}

static void execute_template(Run *run, const Frame *frame, const Statement *call) {
  Node *data = call->pipeline ? evaluate_pipeline(run, frame, call->pipeline) : NULL;
  run->site = &call->origin;
  Mark mark = run_mark(run);
  execute_call(run, set_find(run->set, call->name->string), data);
  if (!run->heap->keeps_history) return;
  // As one piece, like that of an `include`, the output has the calling line in its history.
  const Node *output = run_take_string(run, mark, NO_ORIGIN);
  if (output->map) run_add_piece(run, call->origin, output, 0);
  buffer_add(&run->out, output->string);
}

static Flow execute(Run *run, Frame frame, const Statement *statement) {
  switch (statement->kind) {
  case STATEMENT_TEXT:
    run_add_piece(run, statement->origin, NULL, 0);
    buffer_add(&run->out, origin_text(statement->origin));
    break;
  case STATEMENT_ACTION:
    execute_action(run, &frame, statement);
    break;
  case STATEMENT_IF:
  case STATEMENT_WITH:
    return execute_branch(run, frame, statement);
  case STATEMENT_RANGE:
    return execute_range(run, frame, statement);
  case STATEMENT_TEMPLATE:
    execute_template(run, &frame, statement);
    break;
  case STATEMENT_BREAK:
    return FLOW_BREAK;
  case STATEMENT_CONTINUE:
    return FLOW_CONTINUE;
  }
  return FLOW_ON;
}

static Flow execute_list(Run *run, Frame frame, const Statement *first) {
  if (!first) return FLOW_ON;
  Flow flow = FLOW_ON;
  run_descend(run);
  for (const Statement *statement = first; statement && flow == FLOW_ON;
       statement = statement->next)
    flow = execute(run, frame, statement);
  run_ascend(run);
  return flow;
}

typedef struct Request {
  const Definition *definition;
  Node *data;
} Request;

static Node *run_request(Run *run, void *context) {
  const Request *request = context;
  // A large template is mostly text, so its output then seldom moves.
  size_t expected = request->definition->source->text.length;
  if (run->out.capacity <= expected) buffer_grow(&run->out, expected);
  Mark mark = run_mark(run);
  execute_definition(run, request->definition, request->data);
  return run_drop_no_value(run, run_take_string(run, mark, NO_ORIGIN));
}

Node *template_set_run(const TemplateSet *set, Text name, Node *data, const HostCaller *host) {
  Run run = run_new(set->engine, &set->options, host);
  run.set = set;
  run.is_mapped = true;
  run.out = buffer_borrow(run.heap);
  run.pieces = buffer_borrow(run.heap);
  Request request = {set_find(set, name), data};
  Node *output = run_guarded(&run, run_request, &request);
  buffer_give_back(&run.pieces);
  buffer_give_back(&run.out);
  output->origin = origin_at(request.definition->source, 0, 0);
  return output;
}
