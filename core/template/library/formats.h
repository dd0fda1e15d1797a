/* JSON, YAML and TOML as Go's libraries write and read them, for the tables of each dialect. */
#ifndef CORE_TEMPLATE_LIBRARY_FORMATS_H
#define CORE_TEMPLATE_LIBRARY_FORMATS_H

#include "core/template/library/library.h"

/* Bits of a variant, beside MUST. Without that, a fault gives "" or a value that describes it. */
enum { PRETTY = 2, RAW = 4, AS_MAP = 8, AS_LIST = 16 };

Node *function_to_yaml(Call *call);
Node *function_to_toml(Call *call);
Node *function_from_json(Call *call);
Node *function_from_yaml(Call *call);
Node *function_from_toml(Call *call);

/* As sigs.k8s.io/yaml writes it, or with `is_pretty` as yaml.v3 does. Each scalar is a piece. */
void yaml_marshal(Run *run, const Node *value, bool is_pretty);

/* As BurntSushi/toml does. */
void toml_write(Buffer *out, const Node *value);
Node *toml_read(Heap *heap, const Source *source);

#endif
