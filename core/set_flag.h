/* Helm's --set syntax: a.b=1,c[0]=x,d={p,q}, where a backslash escapes the next character. */
#ifndef CORE_SET_FLAG_H
#define CORE_SET_FLAG_H

#include "core/tree.h"

/* Sets the values that `text` names in the map `root`; each gets `origin`. Unless `as_strings`,
 * true, false, null and integers without a leading zero are typed. Lists count from 0. */
void set_flag_apply(Heap *heap, Node *root, Text text, bool as_strings, Origin origin);

#endif
