#include "atoms/encoding.h"
#include "atoms/forest.h"

enum { PLACE_WORDS = 3 };

/* A forest of the links (atom, key). `keys` may be null. */
ITEM_KERNEL(pack_places, IN(u32, atoms), IN(u32, keys), VAL(u32, key), OUT(u64, records),
            OUT(u32, pool))
{
    content place = {a.pool, 2, 0, LINK};
    a.records[i] = start_in_forest(place, a.pool, PLACE_WORDS * i);
    a.pool[PLACE_WORDS * i + 1] = a.atoms[i];
    a.pool[PLACE_WORDS * i + 2] = a.keys ? a.keys[i] : a.key;
}

/* A double is only moved, so it is its bits. `found` may be null. */
ITEM_KERNEL(gather_floats, PART(slot_view, values), IN(u32, slots), VAL(u32, index),
            OUT(u64, floats), OUT(u8, found))
{
    u64 bits = 0;
    bool found = read_float(content_at(a.values, a.slots[i]), a.index, &bits);
    a.floats[i] = bits;
    if (a.found)
        a.found[i] = found;
}
