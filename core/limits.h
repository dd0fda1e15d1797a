/* The limits that docs/sandbox.md states. */
#ifndef CORE_LIMITS_H
#define CORE_LIMITS_H

enum {
  /* Levels of nesting. libyaml is quadratic in flow depth, and our walks recurse. */
  LIMIT_DEPTH = 1000,
  /* Bytes in one text, which also lets offsets fit 32 bits. */
  LIMIT_INPUT_SIZE = 256 << 20,
  /* Values that the aliases of one text may expand to. 64 bytes of a string count as one. */
  LIMIT_ALIAS_VALUES = 1000000,
  /* The largest list index in a --set flag, as in Helm. */
  LIMIT_SET_INDEX = 65536,
  /* Steps of backtracking in one try of a regular expression. */
  LIMIT_REGEX_STEPS = 10000000,
  /* The bytes that all the tries of one search read, and how many more for each of its subject. */
  LIMIT_REGEX_READS = 1000000000,
  LIMIT_REGEX_READS_PER_BYTE = 1000,
  /* The `$ref`s that one check of a value follows. Thirty that each use the next twice are a
     billion. */
  LIMIT_SCHEMA_REFERENCES = 5000000,
  /* Nested `template`, `include` and `tpl` calls. Helm allows 1000 of one name. */
  LIMIT_TEMPLATE_CALLS = 1024,
  /* Those calls, and the blocks and parentheses open in all of them: what the C stack holds. */
  LIMIT_TEMPLATE_NESTING = 3000,
  /* Calls, turns of loops and maps visited by merges and comparisons, in one run of a template. */
  LIMIT_TEMPLATE_STEPS = 5000000,
  /* Bytes in a template's output, or in a string that it makes. */
  LIMIT_TEMPLATE_TEXT = 64 << 20,
  /* Items in a list that a template makes. */
  LIMIT_TEMPLATE_ITEMS = 1000000,
};

#endif
