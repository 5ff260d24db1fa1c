#include "learn/scores.h"
#include "matrix/entries.h"

enum { PLACE_BITS = 11, PLACE_MASK = (1 << PLACE_BITS) - 1 };

/* An unordered corner is filled on both sides, so that one word's scores lie together. */
ITEM_KERNEL(fill_corner, PART(entries, e), IN(float, value), OUT(u32, corner), VAL(u32, side),
            VAL(u32, unordered), OUT(u8, is_outside))
{
    u32 left = a.e.row[i];
    u32 right = a.e.column[i];
    bool used = !a.unordered || left <= right;
    a.is_outside[i] = used && !in_corner(a.side, left, right);
    if (!used || a.is_outside[i])
        return;
    a.corner[left * a.side + right] = float_bits(a.value[i]);
    if (a.unordered)
        a.corner[right * a.side + left] = float_bits(a.value[i]);
}

ITEM_KERNEL(list_scores, PART(entries, e), IN(float, value), IN(u32, index), OUT(u64, keys),
            OUT(u64, values))
{
    a.keys[i] = entry_key(a.e, a.index[i]);
    a.values[i] = float_bits(a.value[a.index[i]]);
}

ITEM_KERNEL(flag_lengths, IN(u32, pieces), VAL(u32, shortest), VAL(u32, longest), OUT(u8, flags))
{
    u32 length = a.pieces[i + 1] - a.pieces[i];
    a.flags[i] = length >= a.shortest && length <= a.longest;
}

/* An edge from a token in the tree to one outside, as a number: better score, then shorter, then
 * earlier. No two are equal, so the best tree is unique. The last bit says which end is outside. */
INLINE u64 edge_key(u32 rank, u32 inside, u32 outside)
{
    u32 left = LESSER(inside, outside);
    u32 length = GREATER(inside, outside) - left;
    return join32(rank, ((PLACE_MASK - length) << PLACE_BITS | (PLACE_MASK - left)) << 1 |
                            (outside > inside));
}

INLINE range edge_ends(u64 key)
{
    range ends;
    ends.begin = ~(u32)key >> 1 & PLACE_MASK;
    ends.end = ends.begin + (~(u32)key >> (PLACE_BITS + 1) & PLACE_MASK);
    return ends;
}

/* The tokens outside the tree. Each lane has its own list: every LANES-th cell, up to `end`. */
typedef struct fringe {
    SHARED u64 *best; /* edge to the tree */
    SHARED u32 *word;
    SHARED u16 *place;
    u32 end;
} fringe;

/* Offers each token an edge to the one that just joined. Returns the cell with the best edge. */
INLINE u32 relax(score_table scores, fringe outside, u32 joined, u32 word, u64 *best)
{
    EACH_LANE (at, 0, outside.end) {
        bool first = scores.unordered || joined < outside.place[at];
        prefetch_score(scores, first ? word : outside.word[at], first ? outside.word[at] : word);
    }
    u32 best_cell = 0;
    EACH_LANE (at, 0, outside.end) {
        bool first = scores.unordered || joined < outside.place[at];
        u32 other = outside.word[at];
        u32 rank = score_rank(scores, first ? word : other, first ? other : word);
        u64 edge = edge_key(rank, joined, outside.place[at]);
        edge = outside.best[at] = GREATER(edge, outside.best[at]);
        best_cell = edge > *best ? at : best_cell;
        *best = GREATER(edge, *best);
    }
    return best_cell;
}

/* Prim's algorithm, a group to a piece. It meets each pair of tokens once, so scores are looked up
 * as they are needed and never stored. */
KERNEL(grow_trees, IN(u32, ids), IN(u32, pieces), IN(u32, chosen), VAL(u32, longest),
       IN(u32, corner), VAL(u32, side), VAL(u32, unordered), PART(hash_table, rest), OUT(u32, left),
       OUT(u32, right))
{
    score_table scores = {a.corner, a.side, a.unordered, a.rest};
    u32 piece = a.chosen[g.index];
    u32 first = a.pieces[piece];
    u32 edges = a.pieces[piece + 1] - first - 1;
    fringe outside = {(SHARED u64 *)g.memory, g.memory + 2 * a.longest,
                      (SHARED u16 *)(g.memory + 3 * a.longest), LANE};
    for (; outside.end < edges; outside.end += LANES) {
        outside.best[outside.end] = 0;
        outside.word[outside.end] = a.ids[first + outside.end + 1];
        outside.place[outside.end] = (u16)(outside.end + 1);
    }
    for (u32 step = 0, joined = 0; step < edges; step++) {
        u64 mine = 0;
        u32 cell = relax(scores, outside, joined, a.ids[first + joined], &mine);
        u64 best = group_max(g, mine);
        range ends = edge_ends(best);
        joined = best & 1 ? ends.end : ends.begin;
        if (mine == best) {
            /* Each earlier piece has one edge fewer than it has tokens. */
            a.left[first - piece + joined - 1] = first + ends.begin;
            a.right[first - piece + joined - 1] = first + ends.end;
            outside.end -= LANES;
            outside.best[cell] = outside.best[outside.end];
            outside.word[cell] = outside.word[outside.end];
            outside.place[cell] = outside.place[outside.end];
        }
    }
}
