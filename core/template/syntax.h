/* Parsed templates, and the sets that own them.
 *
 * Functions and variables are resolved while parsing, so a run looks up only keys and the names of
 * definitions. The parts live in their set's blocks, and point into its sources. */
#ifndef CORE_TEMPLATE_SYNTAX_H
#define CORE_TEMPLATE_SYNTAX_H

#include "core/template/value.h"

/* A variable that Go's parser accepts, but that has no value when it is reached. */
#define UNDEFINED_VARIABLE UINT32_MAX

typedef struct Pipeline Pipeline;

typedef struct Field {
  Text name;
  struct Field *next;
} Field;

typedef enum OperandKind {
  OPERAND_CONSTANT,
  OPERAND_NIL,
  OPERAND_DOT,
  OPERAND_VARIABLE,
  OPERAND_FUNCTION,
  OPERAND_HOST_FUNCTION,
  OPERAND_PIPELINE,
} OperandKind;

typedef struct Operand {
  OperandKind kind;
  bool has_warned; /* the one thing that a run changes: a call warns only once */
  Origin origin;
  union {
    Node *constant; /* also the name of a host function */
    uint32_t variable;
    const Function *function;
    const Pipeline *pipeline;
  };
  Field *fields; /* followed from its value; the last may be a method */
  struct Operand *next;
} Operand;

typedef struct Command {
  Origin origin;
  Operand *head; /* the operands after it are its arguments */
  size_t argument_count;
  struct Command *next;
} Command;

struct Pipeline {
  Origin origin;
  Command *commands;
  uint32_t variable_count; /* declared or assigned; only `range` has two */
  uint32_t variables[2];
};

typedef enum StatementKind {
  STATEMENT_TEXT,
  STATEMENT_ACTION,
  STATEMENT_IF,
  STATEMENT_WITH,
  STATEMENT_RANGE,
  STATEMENT_TEMPLATE,
  STATEMENT_BREAK,
  STATEMENT_CONTINUE,
} StatementKind;

typedef struct Statement {
  StatementKind kind;
  Origin origin;
  const Pipeline *pipeline; /* NULL for a `template` without data */
  const Node *name;         /* of a `template` */
  struct Statement *body, *otherwise, *next;
} Statement;

typedef struct Definition {
  const Source *source;
  const Statement *body;
  uint32_t variable_count; /* the first is $ */
} Definition;

typedef struct Block Block;

struct TemplateSet {
  TemplateEngine *engine;
  TemplateOptions options;
  const TemplateSet *outer; /* for the text of a `tpl`: where its other definitions come from */
  Definition lone;          /* in a set of one file or string: what lies outside its definitions */
  bool may_change_data;

  Node *names;        /* a map from names to positions in `definitions`; NULL while empty */
  Buffer definitions; /* of Definition */
  Buffer kept;        /* pointers to the sources and constants that the parts use */
  Block *blocks;
};

/* Zeroed memory that lasts as long as the set. */
void *set_allocate(TemplateSet *set, size_t size);

/* Makes a heap object last as long as the set. */
void set_keep(TemplateSet *set, const void *object);

void set_define(TemplateSet *set, Text name, Origin origin, Definition definition);

/* Fails if neither the set nor those outside it have the definition. */
const Definition *set_find(const TemplateSet *set, Text name);

/* Parses a file, defines what it defines, and returns what lies outside its definitions. */
Definition parse_file(TemplateSet *set, const Source *source);

#endif
