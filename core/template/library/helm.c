/* The functions that Helm adds to Sprig's, or replaces. */
#include "core/template/library/formats.h"

static Node *function_include(Call *call) {
  Run *run = call->run;
  execute_call(run, set_find(run->set, text_at(call, 0)), call->arguments[1]);
  return run_take_string(run, call->mark, *run->site);
}

/* What the text defines hides the outer definitions, from those too, until it returns. */
static Node *function_tpl(Call *call) {
  Run *run = call->run;
  Node *text = call->arguments[0];
  const TemplateSet *outer = run->set;
  const Node *delimiters = outer->options.delimiters;
  if (!text_contains(text->string, delimiters ? tree_value(delimiters, 0)->string : TEXT("{{")))
    return run_drop_no_value(run, text);

  TemplateSet *inner = template_set_new(run->engine, &outer->options);
  inner->outer = outer;
  Definition body = parse_file(inner, source_of_string(call->heap, TEXT("tpl"), text));
  run->set = inner;
  execute_call(run, &body, call->arguments[1]);
  run->set = outer;
  return run_drop_no_value(run, result_written(call));
}

static Node *function_required(Call *call) {
  Node *value = call->arguments[1];
  if (is_absent(value) || (value_kind(value) == KIND_STRING && !value->string.length))
    fail(call->heap, value, "%s", text_at(call, 0).bytes);
  return value;
}

/* There is no cluster to ask, as there is none for `helm template`. */
static Node *function_lookup(Call *call) {
  return result_map(call, GO_PLAIN, 0);
}

/* Nor is there a network. */
static Node *function_get_host_by_name(Call *call) {
  return result_text(call, TEXT(""));
}

const Function HELM_FUNCTIONS[] = {
    {"include", "sa", function_include, NEEDS_TEMPLATE},
    {"tpl", "sa", function_tpl, NEEDS_TEMPLATE | CHANGES_DATA},
    {"required", "sa", function_required, 0},
    {"lookup", "ssss", function_lookup, NEEDS_TEMPLATE},
    {"getHostByName", "s", function_get_host_by_name, NEEDS_TEMPLATE},
    {"toYaml", "a", function_to_yaml, 0},
    {"mustToYaml", "a", function_to_yaml, MUST},
    {"toYamlPretty", "a", function_to_yaml, PRETTY},
    {"toToml", "a", function_to_toml, 0},
    {"mustToToml", "a", function_to_toml, MUST},
    {"fromYaml", "s", function_from_yaml, AS_MAP},
    {"fromYamlArray", "s", function_from_yaml, AS_LIST},
    {"fromJson", "s", function_from_json, AS_MAP},
    {"fromJsonArray", "s", function_from_json, AS_LIST},
    {"fromToml", "s", function_from_toml, AS_MAP},
    {0},
};
