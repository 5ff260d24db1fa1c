/* A slot table with its two indexes. Each index is built when it is first needed and can be dropped
 * at any time, so undoing a failed call concerns only the slots. */
#ifndef ATOMS_TABLE_H
#define ATOMS_TABLE_H

#include "atoms/slots.h"

#include <valence/map.h>

/* From content to id. Either side updates it in place. */
typedef struct content_index {
    mirror cells;
    u64 used;        /* cells, counting those of deleted atoms */
    buffer free_ids; /* a heap of their complements; stale unless it has one for each empty slot */
    bool on_host;    /* the host has used it since kernels did */
    u64 declined;    /* items in the batches that have stayed on the host since then */
    double growth;   /* if known, how many times larger the running call will make the table */
} content_index;

/* From an atom to the links that contain it: a base that the device sorts, and changes on the host.
 */
typedef struct incoming_index {
    mirror start, links;
    bool by_type;           /* links are ordered by type and then id, rather than by id alone */
    struct change *changes; /* for each id, or null */
    u64 change_room;
    buffer additions;
    u64 wasted; /* steps that reads have spent on the changes */
} incoming_index;

typedef struct atom_table {
    slot_table slots;
    content_index contents;
    incoming_index incoming;
} atom_table;

atom_table empty_table(vln_context *ctx, bool incoming_by_type);
/* Leaves the table empty. */
void table_free(atom_table *t);
u64 table_bytes(const atom_table *t);
/* Writes lie between these two. If the context has failed by the end, they are undone. */
void table_begin(atom_table *t);
bool table_end(atom_table *t);

/* Writes a slot of a table whose atoms are not found by content. */
void table_put(atom_table *t, u32 id, content c);

/* These keep each content in one slot. They return NONE for what is absent, and after a failure. */
u32 table_find(atom_table *t, content c);
u32 table_add(atom_table *t, content c);
void table_remove(atom_table *t, u32 id);

/* Whether kernels, with what must be copied for them, would beat a loop over n items on the host.
 * The caller must then do as it says. */
bool worth_device(atom_table *t, u64 n, bool adding);

#endif
