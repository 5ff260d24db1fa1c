/* Nodes whose name has one right spelling. */
#ifndef ATOMS_NAMES_H
#define ATOMS_NAMES_H

#include "atoms/types.h"

/* Appends the name that a node of type NumberNode or TypeNode is stored under. */
void normalize_name(const type_table *types, u32 type, const char *name, size_t bytes, buffer *to,
                    failure *error);

#endif
