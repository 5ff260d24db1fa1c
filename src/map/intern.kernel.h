/* The table holds indexes of spans, whose contents are compared where they lie. The bits that an
 * index does not need hold part of the hash, which spares most comparisons. */
#include "map/spans.h"

enum { SPANS_AHEAD = 16 };

ITEM_KERNEL(hash_spans, PART(spans, all), OUT(u32, hashes))
{
    u64 size = span_bytes(a.all, i);
    u64 hash = size * 0x9E3779B97F4A7C15UL;
    for (u64 offset = 0; offset < size; offset += 8)
        hash = mix(hash ^ span_word(a.all, i, offset));
    a.hashes[i] = (u32)hash;
}

INLINE bool same_span(spans all, u32 i, u32 j)
{
    u64 size = span_bytes(all, i);
    if (size != span_bytes(all, j))
        return false;
    for (u64 offset = 0; offset < size; offset += 8)
        if (span_word(all, i, offset) != span_word(all, j, offset))
            return false;
    return true;
}

INLINE u32 home_cell(u32 hash, u32 cells)
{
    return (u32)((u64)hash * cells >> 32);
}

/* Leaves the lowest index of each distinct span in the table, and each span's cell in `where`. */
ITEM_KERNEL(claim_cells, PART(spans, all), IN(u32, hashes), OUT(u32, table), VAL(u32, cells),
            VAL(u32, bits), OUT(u32, where))
{
    if (i + SPANS_AHEAD < a.items)
        PREFETCH(&a.table[home_cell(a.hashes[i + SPANS_AHEAD], a.cells)]);
    u32 mine = a.hashes[i] << a.bits | i;
    u32 cell = home_cell(a.hashes[i], a.cells);
    for (;; cell = cell + 1 < a.cells ? cell + 1 : 0) {
        u32 held = global_peek(&a.table[cell]);
        if (held == NONE)
            held = global_swap_if(&a.table[cell], NONE, mine);
        if (held == NONE)
            break;
        if ((held ^ mine) >> a.bits == 0 && same_span(a.all, i, held & ((1U << a.bits) - 1))) {
            if (mine < held)
                global_min(&a.table[cell], mine);
            break;
        }
    }
    a.where[i] = cell;
}

/* Turns each span's cell into the index of its first appearance. */
ITEM_KERNEL(find_firsts, IN(u32, table), VAL(u32, bits), OUT(u32, where), OUT(u8, is_first))
{
    u32 first = a.table[a.where[i]] & ((1U << a.bits) - 1);
    a.where[i] = first;
    a.is_first[i] = first == i;
}

ITEM_KERNEL(number_firsts, IN(u32, firsts), OUT(u32, number))
{
    a.number[a.firsts[i]] = i;
}
