#include "atoms/record.h"

ITEM_KERNEL(measure_atoms, PART(slot_view, slots), IN(u32, ids), VAL(u32, nodes), OUT(u16, types),
            OUT(u32, lengths), OUT(u32, fault))
{
    content c = content_at(a.slots, a.ids[i]);
    a.types[i] = (u16)c.type;
    a.lengths[i] = c.length;
    if (!c.kind || (c.kind == NODE) != a.nodes)
        global_min(a.fault, i);
}

ITEM_KERNEL(copy_atoms, PART(slot_view, slots), IN(u32, ids), IN(u32, start), OUT(u8, bytes))
{
    content c = content_at(a.slots, a.ids[i]);
    for (u32 j = 0; j < c.length; j++) {
        if (c.kind == NODE)
            a.bytes[a.start[i] + j] = ((GLOBAL const u8 *)c.words)[j];
        else
            ((GLOBAL u32 *)a.bytes)[a.start[i] + j] = c.words[j];
    }
}

ITEM_KERNEL(find_absent, PART(slot_view, slots), IN(u32, ids), OUT(u32, fault))
{
    if (!content_at(a.slots, a.ids[i]).kind)
        global_min(a.fault, i);
}
