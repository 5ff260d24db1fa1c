#include "atoms/record.h"

ITEM_KERNEL(flag_slots, IN(u64, records), IN(u8, wanted), VAL(u32, types), OUT(u8, flags))
{
    u64 record = a.records[i];
    bool empty = record_kind(record) == NO_ATOM;
    a.flags[i] =
        a.wanted ? !empty && record_type(record) < a.types && a.wanted[record_type(record)] : empty;
}

INLINE bool is_sound(u64 record, GLOBAL const u32 *pool, u64 pool_words)
{
    u64 offset = record >> OFFSET_SHIFT;
    if (offset > pool_words || (!offset && record_length(record) == LONG_LENGTH))
        return false;
    content c = content_of(record, pool);
    if (c.length >> 31 || word_count(c) > pool_words - offset || (c.kind == NO_ATOM && record))
        return false;
    for (u32 i = 0; i < arity_of(c); i++)
        if (c.words[i] >> 31)
            return false;
    return true;
}

ITEM_KERNEL(check_slots, PART(slot_view, slots), VAL(u64, pool_words), OUT(u32, fault))
{
    if (!is_sound(a.slots.records[i], a.slots.pool, a.pool_words))
        global_min(a.fault, i);
}
