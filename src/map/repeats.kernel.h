/* Combines the repeats of frequent keys. Without this, one group would have to read every repeat of
 * the most frequent key. */
#include "device/kernel.h"

enum { REPEAT_TILE = 1 << 16 };

INLINE u32 cache_line(u64 key, u32 bits)
{
    return (u32)(key * 0x9E3779B97F4A7C15UL >> (64 - bits));
}

/* Fills a cache with a sample of the tile, which holds each key about as often as it occurs.
 * A line that nothing was drawn for gets a key that belongs elsewhere, and so never matches. */
INLINE void sample_keys(GLOBAL const u64 *keys, range tile, u32 bits, SHARED u64 *cached,
                        SHARED u32 *hits)
{
    EACH_LANE (line, 0, 1U << bits)
        hits[line] = 0;
    SYNC();
    EACH_LANE (i, tile.begin, LESSER(tile.end, tile.begin + (2U << bits)))
        shared_max(&hits[cache_line(keys[i], bits)], i - tile.begin);
    SYNC();
    EACH_LANE (line, 0, 1U << bits) {
        cached[line] = keys[tile.begin + hits[line]];
        hits[line] = 0;
    }
    SYNC();
}

/* Counts the cached keys, and passes the others on. */
KERNEL(absorb_repeats, IN(u64, keys), VAL(u32, n), VAL(u32, bits), OUT(u64, keys_out),
       OUT(u64, amounts), OUT(u32, written))
{
    range tile = {g.index * REPEAT_TILE, LESSER(a.n, (g.index + 1) * REPEAT_TILE)};
    SHARED u64 *cached = (SHARED u64 *)g.memory;
    SHARED u32 *hits = g.memory + (2U << a.bits);
    SHARED u32 *cursor = hits + (1U << a.bits);
    sample_keys(a.keys, tile, a.bits, cached, hits);
    u32 outputs = 0;
    EACH_LANE (i, tile.begin, tile.end) {
        u32 line = cache_line(a.keys[i], a.bits);
        outputs += cached[line] != a.keys[i] || shared_add(&hits[line], 1) == 0;
    }
    u64 total = 0;
    group_scan(g, outputs, &total);
    if (LANE == 0)
        *cursor = global_add(a.written, (u32)total);
    SYNC();
    EACH_LANE (i, tile.begin, tile.end) {
        u64 key = a.keys[i];
        if (cached[cache_line(key, a.bits)] != key) {
            u32 to = shared_add(cursor, 1);
            a.keys_out[to] = key;
            a.amounts[to] = 1;
        }
    }
    EACH_LANE (line, 0, 1U << a.bits) {
        if (hits[line]) {
            u32 to = shared_add(cursor, 1);
            a.keys_out[to] = cached[line];
            a.amounts[to] = hits[line];
        }
    }
}
