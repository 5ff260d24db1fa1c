#include "atoms/record.h"

enum { LINK_TILE = 2048, LINKS_AHEAD = 8 };

/* Only the first `atoms` atoms are in any link. */
#define incoming_view_FIELDS IN(u64, start), IN(u32, links), VAL(u32, atoms), IN(u64, records)
VIEW(incoming_view);

INLINE u64 first_link_of_type(incoming_view index, u64 begin, u64 end, u32 type)
{
    while (begin < end) {
        u64 middle = begin + (end - begin) / 2;
        if (record_type(index.records[index.links[middle]]) < type)
            begin = middle + 1;
        else
            end = middle;
    }
    return begin;
}

ITEM_KERNEL(measure_sets, PART(incoming_view, index), IN(u32, atoms), VAL(u32, type),
            OUT(u64, first), OUT(u32, sizes))
{
    u32 atom = a.atoms[i];
    u64 begin = atom < a.index.atoms ? a.index.start[atom] : 0;
    u64 end = atom < a.index.atoms ? a.index.start[atom + 1UL] : 0;
    if (a.type != ANY_TYPE) {
        begin = first_link_of_type(a.index, begin, end, a.type);
        end = first_link_of_type(a.index, begin, end, a.type + 1);
    }
    a.first[i] = begin;
    a.sizes[i] = (u32)(end - begin);
}

/* Lanes share out the links rather than the sets, so that a hub is no slower. */
KERNEL(copy_sets, IN(u32, links), IN(u64, first), IN(u32, start), VAL(u32, sets), VAL(u32, n),
       OUT(u32, copied))
{
    range mine = lane_range(g, LINK_TILE, a.n);
    u32 set = 0;
    for (u32 i = mine.begin; i < mine.end; i++) {
        if (a.start[set + 1] <= i)
            set = a.start[set + 2] > i ? set + 1 : lower_bound(a.start, set, a.sets, i + 1) - 1;
        a.copied[i] = a.links[a.first[set] + (i - a.start[set])];
    }
}

/* Whether a link has `one`, and n more atoms. */
INLINE bool has_members(content link, u32 one, GLOBAL const u32 *more, u32 n)
{
    bool all = has_member(link, one);
    for (u32 i = 0; all && i < n; i++)
        all = has_member(link, more[i]);
    return all;
}

ITEM_KERNEL(flag_containers, PART(slot_view, slots), IN(u32, links), VAL(u32, one), IN(u32, more),
            VAL(u32, n), OUT(u8, flags))
{
    if (i + 2 * LINKS_AHEAD < a.items) {
        PREFETCH(&a.slots.records[a.links[i + 2 * LINKS_AHEAD]]);
        PREFETCH(content_at(a.slots, a.links[i + LINKS_AHEAD]).words);
    }
    a.flags[i] = has_members(content_at(a.slots, a.links[i]), a.one, a.more, a.n);
}
