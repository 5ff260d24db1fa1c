/* Putting batches into a hash table. */
#ifndef MAP_UPDATE_H
#define MAP_UPDATE_H

#include "map/table.h"

typedef struct map_state {
    hash_table table;
    u32 size; /* live slots */
    u32 used; /* live and deleted ones */
} map_state;

typedef struct map_batch {
    const u64 *keys, *values;
    u32 count;
    bool adds; /* to a key's value, rather than replacing it */
} map_batch;

static inline u32 table_capacity(hash_table table)
{
    return table.slots ? 1U << (table.region_bits + table.slot_bits) : 0;
}

/* Applies a batch in place, or to a new table that the result points to. `map` may be all zero.
 * The old table is unchanged unless the whole batch went into it. */
map_state map_update(vln_context *ctx, map_state map, map_batch batch);

/* The live entries, in no fixed order. */
map_batch map_entries(vln_context *ctx, map_state map);

/* A batch that adds 1 for each key, with most repeats of the frequent keys combined. */
map_batch count_repeats(vln_context *ctx, const u64 *keys, u32 n);

#endif
