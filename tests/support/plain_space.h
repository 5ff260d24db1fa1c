/* A slow and simple space, without scopes or states, that says what the real one should hold. */
#ifndef SUPPORT_PLAIN_SPACE_H
#define SUPPORT_PLAIN_SPACE_H

#include "support/plain_values.h"

enum { PLAIN_ATOMS = 1 << 17 };

typedef struct plain_entry {
    u32 key, inner;           /* the one atom that may be inside the value */
    const vln_value *value;   /* null once it is erased */
    struct plain_entry *next; /* by rising key */
} plain_entry;

typedef struct plain_atom {
    const void *items; /* bytes or members; null if the id is free */
    u32 length;
    vln_type type;
    bool is_node;
    plain_entry *entries;
    u32 next_in_bucket;
} plain_atom;

typedef struct plain_space {
    plain_atom atoms[PLAIN_ATOMS];
    u32 buckets[PLAIN_ATOMS];
    u32 id_limit, count, lowest_free;
} plain_space;

extern plain_space plain;

void plain_clear(void);
size_t plain_bytes(plain_atom atom);
u32 plain_arity(u32 id);
bool plain_contains(u32 link, u32 member);
/* The members of an unordered link must be sorted. */
u32 plain_find(plain_atom atom);
u32 plain_add(plain_atom atom);
/* Returns false if it is refused. */
bool plain_delete(const u32 *atoms, u32 n, bool recursive);
/* Made if it is absent. */
plain_entry *plain_entry_for(u32 atom, u32 key);
/* Set i is that of atom i. */
vln_sequences plain_incoming(vln_type type);

#endif
