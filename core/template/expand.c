/* Rendering the strings and keys of a tree as Go templates. */
#include "core/template/expand.h"

#include "core/history.h"
#include "core/path.h"
#include "core/recent.h"

/* The source map moves into the history, where it changes no position. */
static Node *with_history(Heap *heap, const Node *template, const Node *output) {
  if (!heap->keeps_history || !is_string(output) || !output->map) return (Node *)output;
  if (text_equal(template->string, output->string)) return (Node *)template;
  return string_new(heap, history_rendered(heap, template, output), output->string);
}

static Node *walk_string(Walk *walk, const Node *string, bool is_key) {
  bool is_template = text_contains(string->string, walk->opening);
  if (!is_template) return (Node *)string;
  // A block may be read in its turn, as Helm values are, and rendering moves its lines.
  walk->run.is_mapped = walk->heap->keeps_history || string->style == STYLE_LITERAL;
  return with_history(walk->heap, string, walk->render(walk, string, is_key));
}

/* Argo CD lets one of two keys that render alike replace the other. */
static void add_entry(const Walk *walk, Node *copy, Entry entry, bool may_collide) {
  Entry *earlier = may_collide ? map_entry(copy, entry.key->string) : NULL;
  if (!earlier) {
    tree_append(walk->heap, copy, entry);
  } else if (walk->expansion->options.dialect == DIALECT_ARGO) {
    earlier->value = entry.value;
  } else {
    fail(walk->heap, entry.key, "this key and the one at %s both become '%s'; make them differ",
         origin_describe(walk->heap, earlier->key->origin), entry.key->string.bytes);
  }
}

/* The address of an entry, as a key. */
static Text address_of(const Entry *const *entry) {
  return (Text){(const char *)entry, sizeof(void *)};
}

static Node *find_skipped(Heap *heap, const Node *tree, const Node *paths) {
  Node *skipped = map_new(heap, NO_ORIGIN);
  for (size_t i = 0; i < paths->count; i++) {
    Node *text = tree_value(paths, i);
    if (!is_string(text)) fail(heap, text, "a path is a string, not %s", type_phrase(text));
    Path path = path_parse(heap, text->string);
    Matches matches = path_find(heap, (Node *)tree, &path);
    for (const Match *match = matches.items; match < matches.items + matches.count; match++) {
      if (!match->parent) continue;
      const Node *key = match->trail->key;
      // By position, as the walk will: the address from a lookup by key may not last until then.
      size_t position = key ? map_position(match->parent, key->string) : match->trail->position;
      map_set(heap, skipped, address_of(&(const Entry *){tree_entry(match->parent, position)}),
              text);
    }
  }
  return skipped;
}

static Node *walk_value(Walk *walk, const Node *node, int depth) {
  if (is_string(node)) return walk_string(walk, node, false);
  if (!is_collection(node)) return (Node *)node;

  check_depth(walk->heap, node->origin, depth);
  Node *copy = collection_like(walk->heap, node, node->count);
  bool has_new_keys = false;
  for (size_t i = 0; i < node->count; i++) {
    const Entry *original = tree_entry(node, i);
    bool is_skipped = walk->skipped && map_get(walk->skipped, address_of(&original));
    Entry entry = *original;
    const Node *key = entry.key;
    if (key && !is_skipped) entry.key = walk_string(walk, key, true);
    entry.value =
        is_skipped ? tree_copy(walk->heap, entry.value) : walk_value(walk, entry.value, depth + 1);
    has_new_keys = has_new_keys || entry.key != key;
    add_entry(walk, copy, entry, has_new_keys);
  }
  return copy;
}

Node *expand_tree(Walk *walk, const Node *tree) {
  return walk_value(walk, tree, 1);
}

/* Go templates */

static Node *run_as_text(Run *run, void *data) {
  const Definition *file = &run->set->lone;
  const Node *string = file->source->string;
  Mark mark = run_mark(run);
  execute_definition(run, file, data);
  if (!run->is_mapped && run->dialect != DIALECT_HELM) {
    check_text_size(&run->out, 0);
    Text text = text_from(buffer_text(&run->out), mark.text);
    run->out.length = mark.text;
    return recent_string(run->heap, string->origin, text);
  }
  Node *output = run_drop_no_value(run, run_take_string(run, mark, string->origin));
  output->origin = string->origin;
  return output;
}

static bool is_one_action(const Definition *file) {
  const Statement *first = file->body;
  return first && !first->next && first->kind == STATEMENT_ACTION &&
         !first->pipeline->variable_count;
}

static Node *run_as_value(Run *run, void *data) {
  const Definition *file = &run->set->lone;
  Origin origin = file->source->string->origin;
  Frame frame = {is_absent(data) ? NULL : data,
                 heap_array(run->heap, file->variable_count, sizeof(Node *))};
  frame.variables[0] = frame.dot;
  Node *value = evaluate_pipeline(run, &frame, file->body->pipeline);
  if (value && run->heap->keeps_history)
    origin = history_derived(run->heap, origin, file->body->origin, &value, 1);
  value = value_export(run->heap, value, KEYS_AS_THEY_ARE);
  if (is_collection(value)) return value;
  // A scalar is the template's, like a rendered string, whatever it was made from.
  if (is_string(value)) return string_new(run->heap, origin, value->string);
  if (value->type == TYPE_BOOLEAN) return boolean_new(run->heap, origin, value->boolean);
  if (value->type == TYPE_INTEGER) return integer_new(run->heap, origin, value->integer);
  return is_absent(value) ? null_new(run->heap, origin)
                          : number_new(run->heap, origin, value->real);
}

static Node *render_template(Walk *walk, const Node *string, bool is_key) {
  const TemplateOptions *options = &walk->expansion->options;
  Run *run = &walk->run;
  const TemplateSet *set = run->set = engine_parse(run->engine, string, options);
  // Data that needs no conversion is copied only once a template could change it.
  bool needs_copy = options->dialect != DIALECT_DEFAULT || set->may_change_data || run->host;
  if (needs_copy && !walk->owns_data) {
    walk->data = template_import(walk->heap, options->dialect, walk->data);
    walk->owns_data = true;
  }
  bool is_typed = walk->expansion->typed && !is_key && is_one_action(&set->lone);
  run->steps = 0;
  return run_guarded(run, is_typed ? run_as_value : run_as_text, walk->data);
}

static Walk walk_new(TemplateEngine *engine, Node *data, const Expansion *expansion) {
  const Node *delimiters = expansion->options.delimiters;
  Walk walk = {.heap = engine->heap,
               .opening = delimiters ? tree_value(delimiters, 0)->string : TEXT("{{"),
               .render = render_template,
               .expansion = expansion,
               .data = data,
               .owns_data = expansion->imported,
               .run = run_new(engine, &expansion->options, expansion->host)};
  walk.run.out = buffer_borrow(walk.heap);
  walk.run.pieces = buffer_borrow(walk.heap);
  return walk;
}

static void walk_end(Walk *walk) {
  buffer_give_back(&walk->run.pieces);
  buffer_give_back(&walk->run.out);
}

Node *template_render(TemplateEngine *engine, const Node *string, Node *data,
                      const Expansion *expansion) {
  Walk walk = walk_new(engine, data, expansion);
  walk.run.is_mapped = true;
  Node *output = render_template(&walk, string, true);
  walk_end(&walk);
  return output;
}

Node *template_expand(TemplateEngine *engine, const Node *tree, Node *data,
                      const Expansion *expansion) {
  Walk walk = walk_new(engine, data, expansion);
  // A host function could change the tree under the walk.
  if (expansion->host) tree = tree_copy(walk.heap, tree);
  if (expansion->skip) walk.skipped = find_skipped(walk.heap, tree, expansion->skip);
  Node *expanded = expand_tree(&walk, tree);
  walk_end(&walk);
  return expanded;
}
