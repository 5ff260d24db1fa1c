/* A space: a set of atoms. A node is a type and a name, and a link is a type and some atoms.
 * docs/atoms.md says when two atoms are the same.
 *
 * An atom's id lasts until it is deleted, also through saving. A new atom gets the lowest free id.
 * Every read sees all earlier writes, and a call that fails leaves the space as it was. */
#ifndef VALENCE_SPACE_H
#define VALENCE_SPACE_H

#include "map.h"

typedef struct vln_space vln_space;
typedef uint32_t vln_atom;
typedef uint16_t vln_type; /* its number belongs to one space */

#define VLN_MAX_ATOMS 0x80000000U
#define VLN_NO_ATOM 0xFFFFFFFFU
#define VLN_ANY_TYPE 0xFFFF

VLN_API vln_status vln_space_create(vln_context *ctx, vln_space **space);
/* Opens a .vln file. It is read as it is needed, and changes only if the space is saved to it. */
VLN_API vln_status vln_space_open(vln_context *ctx, const char *path, vln_space **space);
/* Replaces `path` atomically. */
VLN_API vln_status vln_space_save(vln_space *space, const char *path);
VLN_API void vln_space_close(vln_space *space);
/* Deletes every atom. The types stay. */
VLN_API void vln_space_clear(vln_space *space);
/* Reads the whole file that the space was opened from, and fails if any of it is damaged. */
VLN_API vln_status vln_space_check(vln_space *space);
/* Builds the incoming index on the device now, rather than when a read first needs it. */
VLN_API vln_status vln_space_index(vln_space *space);

typedef struct vln_space_info {
    uint64_t atoms, nodes, links, values;
    uint64_t types;    /* their numbers count from 0 */
    uint64_t id_limit; /* every atom's id is below it */
    uint64_t bytes;    /* that one copy of the atoms, values and indexes has been given */
} vln_space_info;

VLN_API vln_space_info vln_space_describe(const vln_space *space);

typedef struct vln_type_info {
    const char *name; /* the long one; good until a type is added */
    bool is_node, is_link, is_unordered, is_scope;
    bool is_guessed; /* it was found in data, and not declared */
} vln_type_info;

/* Takes a long or a short name. Fails with VLN_ERR_NOT_FOUND. */
VLN_API vln_status vln_type_find(vln_space *space, const char *name, vln_type *type);
/* The new type is a node or a link, unordered or a scope, as its parents are. Declaring a type
 * again with the same parents does nothing. */
VLN_API vln_status vln_type_declare(vln_space *space, const char *name, const vln_type *parents,
                                    size_t count, vln_type *type);
VLN_API vln_status vln_type_describe(vln_space *space, vln_type type, vln_type_info *info);
/* Whether `type` is `ancestor` or descends from it. */
VLN_API bool vln_type_is(vln_space *space, vln_type type, vln_type ancestor);

/* Nodes, if the contents are bytes, or links, if they are ids of atoms. */
typedef struct vln_batch {
    vln_sequences contents;
    const vln_type *types; /* one an atom; if null, all have `type` */
    vln_type type;
} vln_batch;

VLN_API void vln_batch_free(vln_context *ctx, vln_batch *batch);

/* Adds the atoms that are new, in order, and writes the id of each atom. `atoms` may be null.
 * A StateLink that a later one in the batch replaces gets VLN_NO_ATOM. */
VLN_API vln_status vln_add(vln_space *space, const vln_batch *batch, vln_atom *atoms);
/* An atom that is absent gets VLN_NO_ATOM, which may be given as a member. */
VLN_API vln_status vln_find(vln_space *space, const vln_batch *batch, vln_atom *atoms);
/* Each fails with VLN_ERR_NOT_FOUND for an id that is not in use, and VLN_ERR_KIND for an atom of
 * the other kind. The members of an unordered link come by rising id. */
VLN_API vln_status vln_fetch_nodes(vln_space *space, const vln_atom *atoms, size_t n,
                                   vln_batch *nodes);
VLN_API vln_status vln_fetch_links(vln_space *space, const vln_atom *atoms, size_t n,
                                   vln_batch *links);

/* The same for one atom, with arrays in host memory. A fetch writes at most `room` items, with no
 * NUL after a name, and sets the whole length. */
VLN_API vln_status vln_add_node(vln_space *space, vln_type type, const char *name, size_t bytes,
                                vln_atom *atom);
VLN_API vln_status vln_add_link(vln_space *space, vln_type type, const vln_atom *members,
                                size_t arity, vln_atom *atom);
VLN_API vln_status vln_find_node(vln_space *space, vln_type type, const char *name, size_t bytes,
                                 vln_atom *atom);
VLN_API vln_status vln_find_link(vln_space *space, vln_type type, const vln_atom *members,
                                 size_t arity, vln_atom *atom);
VLN_API vln_status vln_fetch_type(vln_space *space, vln_atom atom, vln_type *type);
VLN_API vln_status vln_fetch_node(vln_space *space, vln_atom atom, char *name, size_t room,
                                  size_t *bytes);
VLN_API vln_status vln_fetch_link(vln_space *space, vln_atom atom, vln_atom *members, size_t room,
                                  size_t *arity);

/* By rising id, in host memory; free them with vln_free(). `type` may be VLN_ANY_TYPE. */
VLN_API vln_status vln_atoms_of_type(vln_space *space, vln_type type, bool subtypes,
                                     vln_atom **atoms, size_t *count);

/* Deletes atoms with their values; ids that are not in use are ignored. An atom may also be in a
 * link, or be the key or a part of another atom's value. Unless that link or atom is in the batch
 * too, a plain delete fails with VLN_ERR_IN_USE, and a recursive one deletes the link or value. */
VLN_API vln_status vln_delete(vln_space *space, const vln_atom *atoms, size_t n, bool recursive);

/* Set i is the links that contain atoms[i], each once, by rising type and then id. Only links of
 * exactly `type` count, unless that is VLN_ANY_TYPE. Free them with vln_sequences_free(). */
VLN_API vln_status vln_incoming(vln_space *space, const vln_atom *atoms, size_t n, vln_type type,
                                vln_sequences *sets);
/* The links that are in all of those sets, in the same order. Free them with vln_free(). */
VLN_API vln_status vln_intersect(vln_space *space, const vln_atom *atoms, size_t n, vln_type type,
                                 vln_atom **links, size_t *count);

#endif
