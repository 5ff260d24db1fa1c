#include "map/table.h"

enum { KEYS_AHEAD = 16 };

/* Each output may be null. */
ITEM_KERNEL(find_keys, PART(hash_table, table), IN(u64, keys), OUT(u64, values), OUT(u8, found),
            OUT(u32, where))
{
    if (a.table.slots && i + KEYS_AHEAD < a.items)
        prefetch_key(a.table, a.keys[i + KEYS_AHEAD]);
    u64 value = 0;
    u32 at = a.table.slots ? find_key(a.table, a.keys[i], &value) : NONE;
    if (a.values)
        a.values[i] = value;
    if (a.found)
        a.found[i] = at != NONE;
    if (a.where)
        a.where[i] = at;
}

/* The state is in the second of a slot's four words. Of equal keys, only one finds it live. */
KERNEL(delete_slots, OUT(u32, slot_words), IN(u32, where), VAL(u32, n), OUT(u32, deleted))
{
    u32 live = (u32)(SLOT_LIVE >> 32);
    u32 count = 0;
    EACH_IN_TILE (i, TILE, a.n)
        if (a.where[i] != NONE)
            count += (global_max(&a.slot_words[4UL * a.where[i] + 1], (u32)(SLOT_DELETED >> 32)) &
                      live) != 0;
    u64 total = 0;
    group_scan(g, count, &total);
    if (LANE == 0)
        global_add(a.deleted, (u32)total);
}
