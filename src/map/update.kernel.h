/* A batch is sorted by region, and one group owns each region, so slots need no global atomics. */
#include "map/table.h"

enum { REPORT_NEW, REPORT_CROWDED, REPORT_OVERFLOW, REPORT_WORDS };
enum { REPEAT_TILE = 1 << 16 };

ITEM_KERNEL(hash_batch, PART(hash_table, table), IN(u64, keys), IN(u64, values), OUT(u64, hashes),
            OUT(u64, values_out))
{
    a.hashes[i] = key_hash(a.table, a.keys[i]);
    a.values_out[i] = a.values[i];
}

ITEM_KERNEL(find_regions, PART(hash_table, table), IN(u64, hashes), VAL(u32, n), OUT(u32, start))
{
    u32 begin = 0;
    for (u32 end = a.n; begin < end;) {
        u32 middle = begin + (end - begin) / 2;
        if (region_of(a.table, a.hashes[middle]) < i)
            begin = middle + 1;
        else
            end = middle;
    }
    a.start[i] = begin;
}

/* `fresh` means that the table is unwritten memory, and that there is a group for every region.
 * Without `commit`, the launch only reports what would happen. */
#define region_work_FIELDS                                                             \
    IN(u64, hashes), IN(u64, values), IN(u32, start), VAL(u32, adds), VAL(u32, fresh), \
        VAL(u32, commit), OUT(u32, report)
VIEW(region_work);

/* Finds the position for an item's key. owner[position] becomes 1 + the last item with that key. */
INLINE u32 claim_position(hash_table table, region_work work, SHARED u32 *owner, u32 item)
{
    u64 hash = work.hashes[item];
    for (u32 step = 0; step >> table.slot_bits == 0; step++) {
        u32 position = probe_position(table, hash, step);
        u64 tag = work.fresh ? 0 : table.slots[probe_slot(table, hash, step)].tag;
        if (!tag) {
            u32 rival = shared_swap_if(&owner[position], 0, item + 1);
            if (!rival)
                return position;
            tag = live_tag(work.hashes[rival - 1]);
        }
        if (tag == live_tag(hash)) {
            shared_max(&owner[position], item + 1);
            return position;
        }
    }
    return NONE;
}

/* Writes one slot, and returns whether its key is new. */
INLINE bool settle_slot(region_work work, GLOBAL slot *target, u32 owner, SHARED const u32 *sum)
{
    slot old = {0, 0};
    if (!work.fresh)
        old = *target;
    slot next = old;
    if (owner) {
        next.tag = live_tag(work.hashes[owner - 1]);
        next.value = work.adds ? old.value + join32(sum[1], sum[0]) : work.values[owner - 1];
    }
    if (work.adds && next.value < old.value)
        global_max(&work.report[REPORT_OVERFLOW], 1);
    if (work.commit)
        *target = next;
    return next.tag != old.tag;
}

/* Group memory holds a word a slot for its owner, and when adding two more for its sum. */
KERNEL(update_regions, PART(hash_table, table), PART(region_work, work))
{
    u32 size = 1U << a.table.slot_bits;
    u32 begin = a.work.start[g.index];
    u32 end = a.work.start[g.index + 1];
    SHARED u32 *owner = g.memory;
    SHARED u32 *sums = g.memory + size;
    EACH_LANE (word, 0, a.work.adds ? 3 * size : size)
        g.memory[word] = 0;
    SYNC();
    EACH_LANE (item, begin, end) {
        u32 position = claim_position(a.table, a.work, owner, item);
        if (position == NONE) {
            global_max(&a.work.report[REPORT_CROWDED], 1);
            break;
        }
        if (a.work.adds && shared_add64(sums + 2 * position, a.work.values[item]))
            global_max(&a.work.report[REPORT_OVERFLOW], 1);
    }
    SYNC();
    u32 region = a.work.fresh ? g.index : region_of(a.table, a.work.hashes[begin]);
    GLOBAL slot *slots = a.table.slots + (region << a.table.slot_bits);
    u32 added = 0;
    EACH_LANE (at, 0, size)
        if (owner[at] || a.work.fresh)
            added += settle_slot(a.work, slots + at, owner[at], sums + 2 * at);
    u64 total = 0;
    group_scan(g, added, &total);
    if (LANE == 0)
        global_add(&a.work.report[REPORT_NEW], (u32)total);
}

ITEM_KERNEL(flag_live, IN(slot, slots), OUT(u8, flags))
{
    a.flags[i] = (a.slots[i].tag & SLOT_LIVE) != 0;
}

ITEM_KERNEL(read_slots, PART(hash_table, table), IN(u32, index), OUT(u64, keys), OUT(u64, values))
{
    u32 at = a.index[i];
    slot entry = a.table.slots[at];
    u64 quarter = at >> (a.table.region_bits + a.table.slot_bits - 2);
    a.keys[i] = unmix(quarter << 62 | (entry.tag & SLOT_HASH)) ^ a.table.seed;
    a.values[i] = entry.value;
}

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

/* Counts the cached keys, and passes the others on. Without this, one group would have to read
 * every repeat of the most frequent key. */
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
