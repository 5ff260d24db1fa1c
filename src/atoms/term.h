/* An atom written out as a tree, with each variable tied to the scope that binds it. */
#ifndef ATOMS_TERM_H
#define ATOMS_TERM_H

#include "atoms/space.h"

/* A link's members are adjacent, and come after it. */
typedef struct term_node {
    content c;
    u32 first_member;
    u32 binder;        /* or NONE */
    u64 hash, context; /* of what is under it, and of the way down to it */
} term_node;

/* A bound variable, without its name: how deep its scope is, and its place in the declaration.
 * It is loose if no declaration gives it a place. */
typedef struct binder {
    u32 depth, place;
    bool loose;
    u32 node, previous; /* where it first occurs, and the binder before it in the same scope */
    u64 colour, kind; /* if it is loose, a hash of the places it is used in; an earlier such hash */
} binder;

typedef struct term {
    buffer nodes, binders;
    bool has_free_variables;
} term;

/* `work` counts steps, which fail past a limit. */
term write_out(vln_space *s, const forest *f, content root, u64 *work);
bool count_work(vln_space *s, u64 *work, u64 steps);
void term_free(term *t);

/* A hash that ignores the names of bound variables. */
u64 hash_term(term *t);
/* Leaves the hashes of both changed. `b` must be as write_out() made it. */
bool equal_up_to_names(vln_space *s, term *a, term *b, u64 *work);

#endif
