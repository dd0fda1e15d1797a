/* Go's text/template, with Sprig and the additions of Helm and Argo CD.
 *
 * Templates work on ordinary nodes, but by reference, as Go does: `set` and `merge` change maps in
 * place, and can make them shared or cyclic. So data goes in through template_import, which copies
 * it, and only strings and copies come out.
 *
 * A failure is at the template's file and line, and its message ends with the chain of includes. */
#ifndef CORE_TEMPLATE_TEMPLATE_H
#define CORE_TEMPLATE_TEMPLATE_H

#include "core/tree.h"

/* What lies outside the core */

typedef struct Instant {
  int64_t seconds; /* since 1970 */
  int32_t nanoseconds;
} Instant;

typedef struct Zone {
  int32_t offset; /* seconds east of UTC */
  char abbreviation[8];
} Zone;

typedef struct Surroundings {
  void (*fill_random)(void *context, unsigned char *bytes, size_t count);
  Instant (*now)(void *context);
  /* Describes a zone such as "Europe/Paris" at an instant, or returns false if it is unknown. */
  bool (*find_zone)(void *context, Text name, int64_t seconds, Zone *zone);
  void *context;

  /* Whether every run gets the same answers, so that there is nothing to warn of. With
   * `fixed_random`, keys too come from `fill_random`, and so are all of the Ed25519 kind. */
  bool fixed_clock, fixed_random;
} Surroundings;

/* A heap object with what all templates share: the functions, and caches of parsed templates and
 * regular expressions. `surroundings` outlives it, and may change between runs. */
typedef struct TemplateEngine TemplateEngine;

TemplateEngine *template_engine_new(Heap *heap, const Surroundings *surroundings);

/* Options */

typedef enum Dialect { DIALECT_DEFAULT, DIALECT_HELM, DIALECT_ARGO } Dialect;

/* Go's `missingkey` option. USUAL is ERROR by default, ZERO in Helm and INVALID in Argo CD. */
typedef enum MissingKey {
  MISSING_KEY_USUAL,
  MISSING_KEY_ERROR,
  MISSING_KEY_ZERO,
  MISSING_KEY_INVALID,
} MissingKey;

typedef struct TemplateOptions {
  Dialect dialect;
  MissingKey missing_key;
  const Node *name; /* for messages, of a template in a string without an origin; may be NULL */
  const Node *delimiters;     /* a list of two strings that are not empty; NULL for {{ and }} */
  const Node *host_functions; /* a map whose keys name them; they hide the library's */
} TemplateOptions;

/* Runs a host function. `arguments` is a list of copies, and the result may be NULL for nil. */
typedef struct HostCaller {
  Node *(*call)(void *context, const Node *name, Node *arguments);
  void *context;
} HostCaller;

/* Data */

/* The Go types that a node's own type does not tell apart. */
typedef enum GoType {
  GO_PLAIN,           /* int, float64, string, bool, []interface{} or map[string]interface{} */
  GO_INT64,           /* stays an integer in every dialect, as a value of Helm's --set does */
  GO_STRING_MAP,      /* map[string]string: Argo CD's labels, annotations and generator values */
  GO_VALUES,          /* Helm's .Values, with AsMap and the like */
  GO_SUBCHART_VALUES, /* the same, where the map is also seen as a plain one */
  GO_FILES,           /* Helm's .Files: a map from paths to strings */
  GO_CAPABILITIES,    /* a map of KubeVersion, APIVersions and HelmVersion */
  GO_KUBE_VERSION,    /* a map of Version, Major and Minor */
  GO_VERSION_SET,     /* a list of strings, with Has */
  GO_BUILD_INFO,      /* a map of Version, GitCommit, GitTreeState and GoVersion */

  /* Only functions and Argo CD's generators make these. */
  GO_UINT8,
  GO_UINT64,
  GO_DURATION,
  GO_MONTH,
  GO_WEEKDAY,
  GO_STRINGS,
  GO_INTS,
  GO_LISTS,
  GO_MAPS,
  GO_CERTIFICATE,
  GO_BYTES,   /* held as a string */
  GO_VERSION, /* held as the string it was read from */
  GO_TIME,    /* held as a string of a Time's bytes */
} GoType;

/* Gives a collection one of the types that the host can, or GO_INT64 to every integer in it. This
 * may come before or after importing it, and copies keep it. Fails if the type does not fit. */
void template_retype(Heap *heap, Node *collection, GoType type);

/* A copy for templates to work on. For Helm and Argo CD, which read data as JSON, plain integers
 * become floats. */
Node *template_import(Heap *heap, Dialect dialect, const Node *data);

/* Sets of templates */

/* A heap object with parsed files that can call each other's definitions. Running it does not
 * change it, so one set serves any number of renders. */
typedef struct TemplateSet TemplateSet;

TemplateSet *template_set_new(TemplateEngine *engine, const TemplateOptions *options);

/* Parses a file once, for any number of sets and names. Messages use the source's name. */
TemplateSet *template_parse_file(TemplateEngine *engine, const Source *source,
                                 const TemplateOptions *options);

/* Adds such a file, which templates then know as `name`. What it defines replaces earlier
 * definitions, unless it is empty. */
void template_set_link(TemplateSet *set, Text name, const TemplateSet *file);

/* Runs the file or definition `name` on imported data, in which later runs see its changes. The
 * result is a string with a source map: see source_of_output. `host` may be NULL. */
Node *template_set_run(const TemplateSet *set, Text name, Node *data, const HostCaller *host);

/* Templates held in strings. These are parsed once for each text, origin and options. */

typedef struct Expansion {
  TemplateOptions options;
  const HostCaller *host;
  bool imported; /* the data comes from template_import, and keeps what templates do to it */
  bool typed;    /* a string that is one action becomes the action's value, of whatever type */

  const Node *skip; /* a list of paths to what is copied as it is, with its key; may be NULL */
} Expansion;

/* A copy of `tree`, which may be a lone string, with every string and key rendered in document
 * order. A rendered string has its template's origin; all else keeps style and comments too. */
Node *template_expand(TemplateEngine *engine, const Node *tree, Node *data,
                      const Expansion *expansion);

/* Renders one string, and gives the result a source map, as template_set_run does. */
Node *template_render(TemplateEngine *engine, const Node *string, Node *data,
                      const Expansion *expansion);

/* The same as template_expand with Argo CD's fasttemplate: `{{ key }}` becomes the string that the
 * map `parameters` has for it, and stays as it is if there is none. */
Node *template_substitute(Heap *heap, const Node *tree, const Node *parameters);

/* The library, outside a template */

/* Fails unless the default dialect has a function of this name that needs no template around it. */
void template_check_function(TemplateEngine *engine, Text name);

/* Calls such a function with a list of arguments. `site` is the origin of failures and results. */
Node *template_call(TemplateEngine *engine, Text name, const Node *arguments, Origin site);

#endif
