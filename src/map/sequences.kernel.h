#include "map/spans.h"

INLINE bool is_out_of_order(GLOBAL const u32 *start, u32 i, u32 count, u32 length)
{
    return (i == 0 && start[i]) || (i == count ? start[i] != length : start[i] > start[i + 1]);
}

ITEM_KERNEL(check_starts, IN(u32, start), VAL(u32, length), OUT(u32, fault))
{
    if (is_out_of_order(a.start, i, a.items - 1, a.length))
        global_min(a.fault, i);
}

ITEM_KERNEL(measure_spans, PART(spans, from), IN(u32, index), OUT(u32, lengths))
{
    a.lengths[i] = a.from.end[a.index[i]] - a.from.begin[a.index[i]];
}

ITEM_KERNEL(copy_spans, PART(spans, from), IN(u32, index), IN(u32, start), OUT(u8, bytes))
{
    u32 source = a.from.begin[a.index[i]];
    for (u32 at = a.start[i], end = a.start[i + 1]; at < end; at++, source++) {
        if (a.from.width == 1)
            a.bytes[at] = a.from.bytes[source];
        else
            ((GLOBAL u32 *)a.bytes)[at] = ((GLOBAL const u32 *)a.from.bytes)[source];
    }
}
