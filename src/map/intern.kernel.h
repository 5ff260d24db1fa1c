/* The table holds indexes of spans, whose contents are compared where they lie. The bits that an
 * index does not need hold part of the hash, which spares most comparisons. */
#include "map/spans.h"

enum { SPANS_AHEAD = 12 };

/* A span of up to 15 bytes is its own digest, with its size on top. Any other has this bit there,
 * and a hash of all but its first eight bytes. */
#define DIGEST_IS_HASH (1UL << 63)

typedef struct ALIGNED(16) digest {
    u64 head, rest;
} digest;

ITEM_KERNEL(digest_spans, PART(spans, all), OUT(digest, digests))
{
    u64 size = span_bytes(a.all, i);
    digest made = {size ? span_word(a.all, i, 0) : 0, size << 56};
    if (size && size < 16) /* the choice of offset spares a branch */
        made.rest |= span_word(a.all, i, choose(size > 8, 8, 0)) & -(u64)(size > 8);
    for (u64 offset = 8; size >= 16 && offset < size; offset += 8)
        made.rest = mix(made.rest ^ span_word(a.all, i, offset)) + made.rest;
    made.rest |= size < 16 ? 0 : DIGEST_IS_HASH;
    a.digests[i] = made;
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

/* An index takes the low `bits` of a cell. A search gives up after `patience` cells. */
#define span_table_FIELDS OUT(u32, cells), VAL(u32, size), VAL(u32, bits), VAL(u32, patience)
VIEW(span_table);

INLINE u64 spread(digest d)
{
    u64 both = d.head + (d.rest ^ d.rest >> 29) * 0xC4CEB9FE1A85EC53UL;
    u64 product = (both ^ both >> 29) * 0x9E3779B97F4A7C15UL;
    return product ^ product >> 32;
}

INLINE u32 home_cell(span_table table, u64 hash)
{
    return (u32)((hash >> 32) * table.size >> 32);
}

INLINE u32 held_index(span_table table, u32 held)
{
    return held & ((1U << table.bits) - 1);
}

/* The index in a digest's home cell, or at most `limit`. */
INLINE u32 likely_rival(span_table table, digest d, u32 limit)
{
    u32 held = held_index(table, global_peek(&table.cells[home_cell(table, spread(d))]));
    return LESSER(held, limit);
}

/* Returns the cell that has the span's contents, or NONE. It keeps the lowest index. */
INLINE u32 claim_cell(span_table table, spans all, GLOBAL const digest *digests, u32 i)
{
    digest own = digests[i];
    u64 hash = spread(own);
    u32 mine = (u32)hash << table.bits | i;
    u32 cell = home_cell(table, hash);
    for (u32 step = 0; step < table.patience; step++, cell = cell + 1 < table.size ? cell + 1 : 0) {
        u32 held = global_peek(&table.cells[cell]);
        if (held == NONE && (held = global_swap_if(&table.cells[cell], NONE, mine)) == NONE)
            return cell;
        u32 rival = held_index(table, held);
        if ((held ^ mine) >> table.bits || digests[rival].head != own.head ||
            digests[rival].rest != own.rest ||
            (own.rest & DIGEST_IS_HASH && !same_span(all, i, rival)))
            continue;
        if (mine < held)
            global_min(&table.cells[cell], mine);
        return cell;
    }
    return NONE;
}

KERNEL(claim_cells, PART(spans, all), IN(digest, digests), VAL(u32, n), PART(span_table, table),
       OUT(u32, where), OUT(u32, crowded))
{
    if (group_max(g, LANE == 0 ? global_peek(a.crowded) : 0))
        return;
    EACH_IN_TILE (i, TILE, a.n) {
        if (i + 2 * SPANS_AHEAD < a.n) {
            PREFETCH(&a.table.cells[home_cell(a.table, spread(a.digests[i + 2 * SPANS_AHEAD]))]);
            PREFETCH(&a.digests[likely_rival(a.table, a.digests[i + SPANS_AHEAD], i)]);
        }
        u32 cell = a.where[i] = claim_cell(a.table, a.all, a.digests, i);
        if (cell == NONE) {
            global_max(a.crowded, 1);
            break;
        }
    }
}

ITEM_KERNEL(flag_firsts, PART(span_table, table), OUT(u8, is_first))
{
    if (a.table.cells[i] != NONE)
        a.is_first[held_index(a.table, a.table.cells[i])] = 1;
}

ITEM_KERNEL(number_cells, IN(u32, firsts), IN(u32, where), OUT(u32, cells))
{
    a.cells[a.where[a.firsts[i]]] = i;
}
