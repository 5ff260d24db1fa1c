/* Each member of each link becomes a key: the member, the rank of the link's type, and the link. */
#include "atoms/record.h"

enum { SLOT_TILE = 1024, NEAR_TYPES = 512, LONGEST_FILLED_GAP = 32 };
#define UNKNOWN_START (~0UL)

/* Only the `span` members from `first` are wanted. */
#define member_range_FIELDS VAL(u32, first), VAL(u32, span)
VIEW(member_range);

/* This leaves out the repeats that are adjacent, which as a rule are all of them. */
INLINE bool makes_key(content link, u32 j, member_range wanted)
{
    return link.words[j] - wanted.first < wanted.span && (!j || link.words[j - 1] != link.words[j]);
}

/* Also finds the highest member and flags the types in use; the common ones in group memory first,
 * or every lane would write to the same place. */
KERNEL(count_members, PART(slot_view, slots), PART(member_range, wanted), OUT(u32, tile_counts),
       OUT(u32, highest), OUT(u32, type_used))
{
    EACH_LANE (type, 0, NEAR_TYPES)
        g.memory[type] = 0;
    SYNC();
    u64 count = 0;
    u32 highest = 0;
    EACH_IN_TILE (id, SLOT_TILE, a.slots.count) {
        content link = content_of(a.slots.records[id], a.slots.pool);
        for (u32 j = 0; j < arity_of(link); j++) {
            count += makes_key(link, j, a.wanted);
            highest = GREATER(highest, link.words[j]);
        }
        if (arity_of(link) && link.type < NEAR_TYPES)
            g.memory[link.type] = 1;
        else if (arity_of(link))
            a.type_used[link.type] = 1;
    }
    u64 total = 0;
    group_scan(g, count, &total);
    SYNC();
    highest = (u32)group_max(g, highest);
    EACH_LANE (type, 0, NEAR_TYPES)
        if (g.memory[type])
            a.type_used[type] = 1;
    if (LANE == 0) {
        a.tile_counts[g.index] = (u32)LESSER(total, (u64)NONE);
        global_max(a.highest, highest);
    }
}

#define key_layout_FIELDS VAL(u32, rank_shift), VAL(u32, member_shift)
VIEW(key_layout);

/* In order of id, since the sort is by the other two parts alone. `rank` may be null. */
KERNEL(write_member_keys, PART(slot_view, slots), PART(member_range, wanted), IN(u32, tile_offsets),
       IN(u32, rank), PART(key_layout, layout), OUT(u64, keys))
{
    u32 offset = a.tile_offsets[g.index];
    if (offset == a.tile_offsets[g.index + 1])
        return;
    for (u32 id = g.index * SLOT_TILE + LANE; id < (g.index + 1) * SLOT_TILE; id += LANES) {
        content link = content_at(a.slots, id);
        u32 count = 0;
        for (u32 j = 0; j < arity_of(link); j++)
            count += makes_key(link, j, a.wanted);
        u64 total = 0;
        u32 at = offset + (u32)group_scan(g, count, &total);
        u64 low = (a.rank ? (u64)a.rank[link.type] << a.layout.rank_shift : 0) | id;
        for (u32 j = 0; j < arity_of(link); j++)
            if (makes_key(link, j, a.wanted))
                a.keys[at++] = (u64)(link.words[j] - a.wanted.first) << a.layout.member_shift | low;
        offset += (u32)total;
        SYNC();
    }
}

ITEM_KERNEL(forget_starts, OUT(u64, start))
{
    a.start[i] = UNKNOWN_START;
}

/* Leaves long gaps between members to search_member_starts. Reports any key that is repeated. */
ITEM_KERNEL(split_member_keys, IN(u64, keys), PART(key_layout, layout), VAL(u64, base),
            OUT(u32, links), OUT(u64, start), OUT(u32, repeated))
{
    u64 key = a.keys[i];
    u64 previous = i ? a.keys[i - 1] : ~key;
    u32 first = i ? (u32)(previous >> a.layout.member_shift) + 1 : 0;
    for (u32 member = first;
         member <= key >> a.layout.member_shift && member - first < LONGEST_FILLED_GAP; member++)
        a.start[member] = a.base + i;
    a.links[i] = (u32)(key & ((1UL << a.layout.rank_shift) - 1));
    if (key == previous)
        *a.repeated = 1;
}

ITEM_KERNEL(search_member_starts, IN(u64, keys), VAL(u32, n), PART(key_layout, layout),
            VAL(u64, base), OUT(u64, start))
{
    if (a.start[i] != UNKNOWN_START)
        return;
    u32 begin = 0;
    for (u32 end = a.n; begin < end;) {
        u32 middle = begin + (end - begin) / 2;
        if (a.keys[middle] >> a.layout.member_shift < i)
            begin = middle + 1;
        else
            end = middle;
    }
    a.start[i] = a.base + begin;
}

ITEM_KERNEL(take_keys, IN(u64, keys), IN(u32, index), OUT(u64, taken))
{
    a.taken[i] = a.keys[a.index[i]];
}
