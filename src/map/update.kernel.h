/* A batch is sorted by region, and one group owns each region, so slots need no global atomics. */
#include "map/table.h"

enum { REPORT_NEW, REPORT_CROWDED, REPORT_OVERFLOW, REPORT_WORDS };
enum { SAMPLE_BITS = 18 };

/* If there is a `sample`, each hash that ends in `rarity` zeros flags a cell of it. */
ITEM_KERNEL(hash_batch, PART(hash_table, table), IN(u64, keys), IN(u64, values), OUT(u64, hashes),
            OUT(u64, values_out), OUT(u8, sample), VAL(u32, rarity))
{
    u64 hash = a.hashes[i] = key_hash(a.table, a.keys[i]);
    a.values_out[i] = a.values[i];
    if (a.sample && !(hash & ((1U << a.rarity) - 1)))
        a.sample[hash >> (64 - SAMPLE_BITS)] = 1;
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

/* Group r has the items from start[r], which all belong to one region. */
#define region_work_FIELDS \
    OUT(u64, hashes), OUT(u64, values), IN(u32, start), VAL(u32, adds), OUT(u32, report)
VIEW(region_work);

/* A group's memory: for each slot of its region, 1 + the last item with that slot's key; and when
 * adding, the sum of those items in two words. */
typedef struct claims {
    SHARED u32 *owner, *sums;
} claims;

INLINE u32 claim_position(hash_table table, bool fresh, region_work work, claims made, u32 item)
{
    u64 hash = work.hashes[item];
    for (u32 step = 0; step >> table.slot_bits == 0; step++) {
        u32 position = probe_position(table, hash, step);
        u64 tag = fresh ? 0 : table.slots[probe_slot(table, hash, step)].tag;
        if (!tag) {
            u32 rival = shared_swap_if(&made.owner[position], 0, item + 1);
            if (!rival)
                return position;
            tag = live_tag(work.hashes[rival - 1]);
        }
        if (tag == live_tag(hash)) {
            shared_max(&made.owner[position], item + 1);
            return position;
        }
    }
    return NONE;
}

/* Finds a position for each item, and notes it in `positions` unless the table is fresh. */
INLINE claims claim_region(group g, hash_table table, bool fresh, region_work work,
                           GLOBAL u32 *positions)
{
    claims made = {g.memory, g.memory + (1U << table.slot_bits)};
    EACH_LANE (word, 0, (work.adds ? 3U : 1U) << table.slot_bits)
        g.memory[word] = 0;
    SYNC();
    bool crowded = false;
    EACH_LANE (item, work.start[g.index], work.start[g.index + 1]) {
        u32 position = crowded ? NONE : claim_position(table, fresh, work, made, item);
        crowded = position == NONE;
        if (!fresh)
            positions[item] = position;
        if (!crowded && work.adds && shared_add64(made.sums + 2 * position, work.values[item]))
            global_max(&work.report[REPORT_OVERFLOW], 1);
    }
    if (crowded)
        global_max(&work.report[REPORT_CROWDED], 1);
    SYNC();
    return made;
}

INLINE u64 claimed_value(region_work work, claims made, u32 position)
{
    return work.adds ? join32(made.sums[2 * position + 1], made.sums[2 * position])
                     : work.values[made.owner[position] - 1];
}

INLINE void report_added(group g, region_work work, u32 added)
{
    u64 total = 0;
    group_scan(g, added, &total);
    if (LANE == 0)
        global_add(&work.report[REPORT_NEW], (u32)total);
}

/* Writes every slot of a new table, with a group for each region. */
KERNEL(fill_regions, PART(hash_table, table), PART(region_work, work))
{
    claims made = claim_region(g, a.table, true, a.work, 0);
    GLOBAL slot *slots = a.table.slots + (g.index << a.table.slot_bits);
    u32 added = 0;
    EACH_LANE (position, 0, 1U << a.table.slot_bits) {
        slot filled = {0, 0};
        if (made.owner[position]) {
            filled.tag = live_tag(a.work.hashes[made.owner[position] - 1]);
            filled.value = claimed_value(a.work, made, position);
            added++;
        }
        slots[position] = filled;
    }
    report_added(g, a.work, added);
}

/* Leaves the table as it is. The last item with each key gets its slot and its new value, and
 * the others get NONE. */
KERNEL(plan_updates, PART(hash_table, table), PART(region_work, work), OUT(u32, targets))
{
    claims made = claim_region(g, a.table, false, a.work, a.targets);
    u32 added = 0;
    EACH_LANE (item, a.work.start[g.index], a.work.start[g.index + 1]) {
        u32 position = a.targets[item];
        a.targets[item] = NONE;
        if (position == NONE || made.owner[position] != item + 1)
            continue;
        a.targets[item] = region_of(a.table, a.work.hashes[item]) << a.table.slot_bits | position;
        slot old = a.table.slots[a.targets[item]];
        added += !old.tag;
        if (a.work.adds &&
            (a.work.values[item] = old.value + claimed_value(a.work, made, position)) < old.value)
            global_max(&a.work.report[REPORT_OVERFLOW], 1);
    }
    report_added(g, a.work, added);
}

ITEM_KERNEL(apply_updates, OUT(slot, slots), IN(u64, hashes), IN(u64, values), IN(u32, targets))
{
    slot updated = {live_tag(a.hashes[i]), a.values[i]};
    if (a.targets[i] != NONE)
        a.slots[a.targets[i]] = updated;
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
