/* Values. Each atom maps keys, which are atoms too, to values. Doubles keep every bit. */
#ifndef VALENCE_VALUE_H
#define VALENCE_VALUE_H

#include "space.h"

/* The name of the PredicateNode under which a truth value is kept, as VLN_FLOATS. */
#define VLN_TRUTH_KEY "*-TruthValueKey-*"

typedef enum vln_value_kind {
    VLN_VOID,
    VLN_FLOATS,
    VLN_STRINGS,
    VLN_BOOLS,
    VLN_ATOM,
    VLN_LIST,  /* a LinkValue */
    VLN_QUEUE, /* a QueueValue and a UnisetValue are lists that keep their name */
    VLN_UNISET
} vln_value_kind;

typedef struct vln_string {
    const char *text; /* in a value that is returned, a NUL follows it */
    size_t bytes;
} vln_string;

/* In host memory. `count` items are in the array that goes with the kind. */
typedef struct vln_value {
    vln_value_kind kind;
    uint32_t count;
    union {
        const double *floats;
        const vln_string *strings;
        const bool *bools;
        const struct vln_value *values;
        vln_atom atom;
    };
} vln_value;

/* A null value erases the key. A value must take less than 512 MiB. */
VLN_API vln_status vln_set_value(vln_space *space, vln_atom atom, vln_atom key,
                                 const vln_value *value);
/* *value is null if there is none. One vln_free() frees all of it. */
VLN_API vln_status vln_get_value(vln_space *space, vln_atom atom, vln_atom key, vln_value **value);
/* The keys that an atom has values for, by rising id. Free them with vln_free(). */
VLN_API vln_status vln_keys(vln_space *space, vln_atom atom, vln_atom **keys, size_t *count);

/* Atom i gets the `width` numbers from floats[i * width]. Of equal atoms, the last wins. */
VLN_API vln_status vln_set_floats(vln_space *space, const vln_atom *atoms, size_t n, vln_atom key,
                                  const double *floats, uint32_t width);
/* Adds them instead, element by element and in order; what is missing counts as zeros. Fails with
 * VLN_ERR_KIND if an atom's value is not VLN_FLOATS. */
VLN_API vln_status vln_add_floats(vln_space *space, const vln_atom *atoms, size_t n, vln_atom key,
                                  const double *floats, uint32_t width);
/* Element `index` of each atom's value, or 0 if it has no such float. `found` may be null. */
VLN_API vln_status vln_get_floats(vln_space *space, const vln_atom *atoms, size_t n, vln_atom key,
                                  uint32_t index, double *floats, bool *found);

/* The key for truth values, which is added if it is absent. */
VLN_API vln_status vln_truth_key(vln_space *space, vln_atom *key);

#endif
