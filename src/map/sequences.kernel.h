#include "map/spans.h"

ITEM_KERNEL(check_starts, IN(u32, start), VAL(u32, length), OUT(u32, fault))
{
    bool last = i + 1 == a.items;
    if ((i == 0 && a.start[i]) || (last ? a.start[i] != a.length : a.start[i] > a.start[i + 1]))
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
