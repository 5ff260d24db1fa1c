#include "atoms/cells.h"

enum { CELLS_AHEAD = 16 };

/* Item i is atom ids[i], or if `ids` is null, atom first + i. It gets its first cell and then what
 * to put there, or all ones if its slot is empty. */
ITEM_KERNEL(hash_atoms, PART(slot_view, slots), IN(u32, ids), VAL(u32, first), VAL(u32, size),
            OUT(u64, entries))
{
    u32 id = a.ids ? a.ids[i] : a.first + i;
    content c = content_at(a.slots, id);
    u64 hash = content_hash(c);
    a.entries[i] = c.kind ? join32(first_cell(a.size, hash), cell_for(a.size, hash, id)) : ~0UL;
}

/* The lower of two rivals keeps a cell and the higher moves on, so the order of arrival does not
 * show in the result. */
ITEM_KERNEL(place_atoms, IN(u64, entries), PART(cell_view, index))
{
    if (i + CELLS_AHEAD < a.items && ~a.entries[i + CELLS_AHEAD])
        PREFETCH(&a.index.cells[a.entries[i + CELLS_AHEAD] >> 32]);
    u32 at = (u32)(a.entries[i] >> 32);
    for (u32 moving = (u32)a.entries[i]; moving != EMPTY_CELL; at = next_cell(a.index.size, at)) {
        u32 held = global_min(&a.index.cells[at], moving);
        moving = GREATER(moving, held);
    }
}

KERNEL(empty_cells, PART(cell_view, index))
{
    u64 first = (u64)g.index * TILE;
    EACH_LANE (i, 0, (u32)LESSER((u64)TILE, a.index.size - first))
        a.index.cells[first + i] = EMPTY_CELL;
}
