/* The names that `define` has given to types and atoms. */
#ifndef FORMATS_ATOMESE_DEFINITIONS_H
#define FORMATS_ATOMESE_DEFINITIONS_H

#include "base/hash_index.h"
#include "formats/atomese/lexer.h"

typedef struct meaning {
    bool is_type;
    u32 number;
    u64 record; /* of an atom, which shows whether it is still there */
} meaning;

typedef struct definitions {
    hash_index index;
    buffer entries, names;
} definitions;

/* Null if the name is not defined. */
const meaning *find_meaning(const definitions *all, symbol name);
void define(definitions *all, symbol name, meaning given, failure *error);
void definitions_free(definitions *all);

#endif
