/* A group keeps the best of many keys, in its own memory. Larger is better, and 0 is no key. */
#ifndef MATRIX_BEST_H
#define MATRIX_BEST_H

#include "device/kernel.h"

typedef struct shortlist {
    SHARED u64 *keys;
    SHARED u32 *offered; /* may count past `room` */
    u32 room;            /* a power of two, at least twice `wanted` */
    u32 wanted;
} shortlist;

/* Returns false if the list is full; offer the key again after trim_shortlist(). */
INLINE bool offer(shortlist list, u64 key)
{
    u32 at = shared_add(list.offered, 1);
    if (at < list.room)
        list.keys[at] = key;
    return at < list.room;
}

/* A bitonic sort, best first, of a power of two of keys. */
INLINE void sort_best_first(SHARED u64 *keys, u32 size)
{
    for (u32 run = 2, gap = 1; run <= size;) {
        EACH_LANE (pair, 0, size / 2) {
            u32 low = 2 * pair - (pair & (gap - 1));
            u64 x = keys[low];
            u64 y = keys[low + gap];
            bool swap = (x < y) == !(low & run);
            keys[low] = swap ? y : x;
            keys[low + gap] = swap ? x : y;
        }
        SYNC();
        run = gap == 1 ? 2 * run : run;
        gap = gap == 1 ? run / 2 : gap / 2;
    }
}

/* Every lane calls this, with the count that all have read. Sorts the keys and drops all but the
 * wanted ones. Returns the key that later offers must beat. */
INLINE u64 trim_shortlist(shortlist list, u32 offered)
{
    u32 held = LESSER(offered, list.room);
    u32 size = 1U << index_bits(held);
    EACH_LANE (i, held, size)
        list.keys[i] = 0;
    if (LANE == 0)
        *list.offered = LESSER(held, list.wanted);
    SYNC();
    sort_best_first(list.keys, size);
    return held >= list.wanted ? list.keys[list.wanted - 1] : 0;
}

#endif
