/* What the reference cases cannot show: sets, dialects, Helm's objects, source maps and limits. */
#include "core/path.h"
#include "core/source_map.h"
#include "core/template/syntax.h"
#include "core/template/template.h"
#include "core/yaml/yaml.h"
#include "t/core/tap.h"

static void fill_with_counts(void *context, unsigned char *bytes, size_t count) {
  (void)context;
  for (size_t i = 0; i < count; i++)
    bytes[i] = (unsigned char)i;
}

static Instant stopped_clock(void *context) {
  (void)context;
  return (Instant){1700000000, 0};
}

static bool find_one_zone(void *context, Text name, int64_t seconds, Zone *zone) {
  (void)context;
  (void)seconds;
  *zone = (Zone){3600, "CET"};
  return text_is(name, "Europe/Paris");
}

static const Surroundings FIXED = {
    fill_with_counts, stopped_clock, find_one_zone, NULL, true, true};

static const char HELPERS[] = "{{- define \"labels\" -}}\n"
                              "app: {{ include \"name\" . }}\n"
                              "tier: web\n"
                              "{{- end }}\n"
                              "{{- define \"name\" }}{{ .name | trunc 63 }}{{ end }}\n"
                              "{{- define \"broken\" }}\n"
                              "{{ required \"set a port\" .port }}{{ end }}\n";

static const char DATA[] = "name: shop\n"
                           "count: 1000000\n"
                           "limits:\n"
                           "  cpu: 1\n"
                           "  sizes: [a,\n"
                           "    b]\n"
                           "extra: |\n"
                           "  first: 1\n"
                           "  second: {{ .count }}\n"
                           "Labels: {team: red}\n"
                           "Values: {db: {port: 5432}}\n"
                           "Flags: {port: 80}\n"
                           "Files: {conf/a.ini: \"x\\ny\\n\", conf/deep/b.ini: b, c.txt: c}\n"
                           "Capabilities:\n"
                           "  KubeVersion: {Version: v1.34.0, Major: '1', Minor: '34'}\n"
                           "  APIVersions: [apps/v1]\n";

static Node *sample_data(Heap *heap, Dialect dialect) {
  Node *data = parse(heap, DATA);
  Node *capabilities = map_field(data, "Capabilities");
  template_retype(heap, map_field(data, "Labels"), GO_STRING_MAP);
  template_retype(heap, map_field(data, "Values"), GO_VALUES);
  template_retype(heap, map_field(data, "Flags"), GO_INT64);
  template_retype(heap, map_field(data, "Files"), GO_FILES);
  template_retype(heap, map_field(capabilities, "KubeVersion"), GO_KUBE_VERSION);
  template_retype(heap, map_field(capabilities, "APIVersions"), GO_VERSION_SET);
  template_retype(heap, capabilities, GO_CAPABILITIES);
  return template_import(heap, dialect, data);
}

static void add_file(Heap *heap, TemplateSet *set, const char *name, const char *text) {
  const Source *source = source_new(heap, text_of(name), text_of(text));
  template_set_link(set, text_of(name), template_parse_file(set->engine, source, &set->options));
}

static TemplateSet *set_with(Heap *heap, Dialect dialect, const char *text) {
  TemplateEngine *engine = template_engine_new(heap, &FIXED);
  TemplateSet *set = template_set_new(engine, &(TemplateOptions){.dialect = dialect});
  if (dialect != DIALECT_ARGO) add_file(heap, set, "_helpers.tpl", HELPERS);
  add_file(heap, set, "main.yaml", text);
  return set;
}

static Node *render(Heap *heap, Dialect dialect, const char *text) {
  return template_set_run(set_with(heap, dialect, text), TEXT("main.yaml"),
                          sample_data(heap, dialect), NULL);
}

typedef struct Case {
  Dialect dialect;
  const char *name, *text, *want;
} Case;

static const Case RESULTS[] = {
    {DIALECT_DEFAULT, "integers stay integers", "{{ .count }} {{ eq .count 1e6 }}", "1000000 true"},
    {DIALECT_DEFAULT, "there is one type of integer",
     "{{ indent (add 1 1) \"x\" }} {{ has (add 1 1) (list 2) }}", "  x true"},
    {DIALECT_DEFAULT, "nil prints as nothing", "[{{ index . \"none\" }}]", "[]"},
    {DIALECT_HELM, "append leaves each list as it was",
     "{{ $a := append (list 1) 2 }}{{ $b := append $a 3 }}{{ $c := append $a 4 }}{{ print $a $b $c "
     "}}",
     "[1 2] [1 2 3] [1 2 4]"},
    {DIALECT_HELM, "and takes linear memory in a loop",
     "{{ $l := list }}{{ range 50000 }}{{ $l = append $l . }}{{ end }}{{ len $l }}", "50000"},
    {DIALECT_HELM, "numbers are floats, but for flags", "{{ .count }} {{ typeOf .Flags.port }}",
     "1e+06 int64"},
    {DIALECT_ARGO, "a missing key shows", "{{ .none }} {{ .none.deeper }}",
     "<no value> <no value>"},
    {DIALECT_ARGO, "a string map gives \"\"", "{{ index .Labels \"none\" | quote }}", "\"\""},
    {DIALECT_ARGO, "normalize", "{{ normalize \"_Feat/Ü.1-\" }}", "feat--.1"},
    {DIALECT_ARGO, "slugify",
     "{{ slugify \"A.b  c\" }} {{ slugify 6 \"one two\" }} {{ slugify 6 false \"one two\" }}",
     "a-b-c one one-tw"},
    {DIALECT_ARGO, "fromJson is Sprig's", "{{ fromJson \"[1]\" }}{{ fromJson \"{\" }}",
     "[1]<no value>"},
    {DIALECT_HELM, "methods of .Values",
     "{{ .Values.PathValue \"db.port\" }} {{ dig \"db\" \"port\" 0 .Values.AsMap }}", "5432 5432"},
    {DIALECT_HELM, ".Values.Table", "{{ (.Values.Table \"db\").port }}", "5432"},
    {DIALECT_HELM, "a file's bytes are a list", "{{ .Files.GetBytes \"conf/a.ini\" | first }}",
     "120"},
    {DIALECT_HELM, ".Files.Get and Lines",
     "{{ .Files.Get \"c.txt\" }}{{ .Files.Get \"none\" }}{{ .Files.Lines \"conf/a.ini\" }}",
     "c[x y]"},
    {DIALECT_HELM, ".Files.Glob",
     "{{ range $path, $bytes := .Files.Glob \"{conf/*.ini,[a-c].tx?}\" }}{{ $path }}{{ $bytes }}"
     "{{ end }}",
     "c.txt[99]conf/a.ini[120 10 121 10]"},
    {DIALECT_HELM, "AsConfig and AsSecrets",
     "{{ (.Files.Glob \"**.ini\").AsConfig }};{{ (.Files.Glob \"*\").AsSecrets }}",
     "a.ini: |\n  x\n  y\nb.ini: b;c.txt: Yw=="},
    {DIALECT_HELM, ".Capabilities",
     "{{ with .Capabilities }}{{ .KubeVersion }} {{ .KubeVersion.GitVersion }} "
     "{{ .APIVersions.Has \"apps/v1\" }} {{ \"v2\" | .APIVersions.Has }}{{ end }}",
     "v1.34.0 v1.34.0 true false"},
    {DIALECT_HELM, "the clock and zones are the host's",
     "{{ dateInZone \"15:04 MST\" now \"Europe/Paris\" }} {{ dateInZone \"MST\" now \"No\" }}",
     "23:13 CET UTC"},
    {DIALECT_HELM, "so is chance",
     "{{ uuidv4 }} {{ eq (genCA \"a\" 1).Cert (genCA \"a\" 1).Cert }}",
     "00010203-0405-4607-8809-0a0b0c0d0e0f true"},
};

static const Case FAILURES[] = {
    {DIALECT_DEFAULT, "a missing key", "\n{{ .nmae }}",
     "main.yaml:2: at <.nmae>: map has no entry for key \"nmae\"; did you mean 'name'?"},
    {DIALECT_HELM, "a wrong type", "{{ upper .count }}",
     "expected string, got float64; convert it with `toString`\n  the value comes from "
     "test.yaml:2"},
    {DIALECT_HELM, "the chain of includes", "\n\n{{ include \"broken\" . }}",
     "_helpers.tpl:7: error calling required: set a port\n"
     "  called from main.yaml:3: include \"broken\" ."},
    {DIALECT_HELM, "a line of a value given to tpl", "{{ tpl .extra 1 }}",
     "test.yaml:9: at <.count>: can't evaluate field count in type int"},
    {DIALECT_HELM, "an open block", "\n{{ if 1 }}\n", "main.yaml:2: this if has no end"},
    {DIALECT_HELM, "dig in .Values", "{{ dig \"a\" 1 .Values }}", "use .Values.AsMap"},
    {DIALECT_ARGO, "Helm's functions", "{{ required \"\" 1 }}",
     "Helm has it, but Argo CD does not"},
    {DIALECT_ARGO, "hasKey on a string map", "{{ hasKey .Labels \"a\" }}", "got map[string]string"},
    {DIALECT_ARGO, "bad YAML", "{{ fromYaml \"[\" }}", "error calling fromYaml"},

    {DIALECT_HELM, "recursion", "{{ include \"main.yaml\" . }}", "limit of 1024 levels"},
    {DIALECT_HELM, "recursion through tpl", "{{ tpl `{{ tpl . . }}` `{{ tpl . . }}` }}",
     "limit of 1024 levels"},
    {DIALECT_HELM, "deep blocks in a recursion",
     "{{ print (print (print (print (print (print (include \"main.yaml\" .)))))) }}",
     "limit of 3000 levels"},
    {DIALECT_HELM, "a loop", "{{ $l := until 9999 }}{{ range $l }}{{ range $l }}{{ end }}{{ end }}",
     "limit of 5000000 steps"},
    {DIALECT_HELM, "repeat", "{{ repeat 9223372036854775807 \"abc\" }}", "limit of 64 MiB"},
    {DIALECT_HELM, "indent", "{{ repeat 9999 \"\\n\" | indent 99999 }}", "limit of 64 MiB"},
    {DIALECT_HELM, "until", "{{ until 9999999999 }}", "limit of 1000000 items"},
    {DIALECT_HELM, "a cycle in YAML", "{{ set .limits \"a\" .limits | toYaml }}", "1000 levels"},
    {DIALECT_HELM, "a cycle in JSON", "{{ set .limits \"a\" .limits | toJson }}", "1000 levels"},
    {DIALECT_HELM, "a printed cycle", "{{ set .limits \"a\" .limits }}", "1000 levels"},
    {DIALECT_HELM, "a pattern", "{{ regexMatch `^(a+)+$` (print (repeat 50 `a`) `!`) }}",
     "backtracks past the limit"},
};

static void render_case(Heap *heap, void *context) {
  const Case *failing = context;
  render(heap, failing->dialect, failing->text);
}

static void test_cases(Heap *heap) {
  for (const Case *one = RESULTS; one < RESULTS + COUNT_OF(RESULTS); one++)
    is_text(render(heap, one->dialect, one->text)->string, one->want, one->name);
  for (const Case *one = FAILURES; one < FAILURES + COUNT_OF(FAILURES); one++) {
    fails_with(heap, render_case, &(Case){one->dialect, one->name, one->text, NULL}, one->want);
    heap_sweep(heap);
  }
}

static void test_sets(Heap *heap) {
  TemplateSet *set = set_with(heap, DIALECT_HELM, "{{ include \"name\" . }} {{ .seen }}");
  add_file(heap, set, "first.yaml", "{{ $_ := set . \"seen\" true }}");
  add_file(heap, set, "_later.tpl", "{{ define \"name\" }}later{{ end }}");
  add_file(heap, set, "_empty.tpl", "{{ define \"name\" }} {{ end }}");
  heap_mark(heap, set);
  heap_sweep(heap);

  Node *data = sample_data(heap, DIALECT_HELM);
  template_set_run(set, TEXT("first.yaml"), data, NULL);
  is_text(template_set_run(set, TEXT("main.yaml"), data, NULL)->string, "later true",
          "the last definition wins, and files share their data");
  is_text(template_set_run(set, TEXT("main.yaml"), sample_data(heap, DIALECT_HELM), NULL)->string,
          "later ", "another render starts afresh");
}

static void test_source_map(Heap *heap) {
  static const char text[] = "{{- /* gone */}}{{ .none }}skipped: 1\n"
                             "---\n"
                             "own: text\n"
                             "name: {{ include \"name\" . | quote }}\n"
                             "image: \"example.com/{{ .name }}\"\n"
                             "labels: {{- include \"labels\" . | nindent 2 }}\n"
                             "limits:\n"
                             "  {{ toYaml .limits | nindent 2 | trim }}\n"
                             "extra: {{- tpl .extra . | nindent 4 }}\n"
                             "again: {{- include \"labels\" . | fromYaml | toYaml | nindent 2 }}\n";
  static const char *const cases[][2] = {
      {"own", "main.yaml:3 "},
      {"name", "main.yaml:4 test.yaml:1"},
      {"image", "main.yaml:5 test.yaml:1"},
      {"labels.app", "_helpers.tpl:2 test.yaml:1"},
      {"labels.tier", "_helpers.tpl:3 "},
      {"limits.cpu", "main.yaml:8 test.yaml:4"},
      {"limits.sizes[2]", "main.yaml:8 test.yaml:6"},
      {"extra.first", "main.yaml:9 test.yaml:8"},
      {"extra.second", "main.yaml:9 test.yaml:2"},
      {"again.app", "main.yaml:10 test.yaml:1"},
  };
  const Node *output = render(heap, DIALECT_HELM, text);
  size_t start = text_find(output->string, TEXT("own"), 0);
  const Source *source = source_of_output(heap, TEXT("out"), output, start, output->string.length);
  Node *document = tree_value(yaml_read(heap, source, (YamlOptions){0}), 0);
  heap_mark(heap, document);
  heap_sweep(heap);

  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Path path = path_parse(heap, text_of(cases[i][0]));
    const Node *node = path_find(heap, document, &path).items[0].value;
    is_text(text_format(heap, "%s %s", origin_describe(heap, node->origin),
                        origin_describe(heap, origin_of_printed_value(node))),
            cases[i][1], cases[i][0]);
  }
}

static void test_argo_expansion(Heap *heap) {
  const Node *tree = parse(heap, "a: '{{ $_ := set . \"x\" 1 }}'\nb: '{{ .x }}'\n");
  Node *data = sample_data(heap, DIALECT_ARGO);
  Expansion expansion = {.options.dialect = DIALECT_ARGO, .imported = true};
  is_text(to_json(heap, template_expand(template_engine_new(heap, &FIXED), tree, data, &expansion)),
          "{\"a\":\"\",\"b\":\"1\"}", "a field sees what an earlier one set");
  ok(map_field(data, "x"), "and imported data keeps it");

  tree = parse(heap, "'{{name}}': ['{{ name }}-{{count}}{{ none }}', \"{{\\nname}}\"]");
  is_text(to_json(heap, template_substitute(heap, tree, data)),
          "{\"shop\":[\"shop-{{count}}{{ none }}\",\"{{\\nname}}\"]}",
          "fasttemplate replaces only tags that name strings");
}

void run_tests(Heap *heap) {
  test_cases(heap);
  test_sets(heap);
  test_source_map(heap);
  test_argo_expansion(heap);
}
