/* The score of an edge between two words. */
#ifndef LEARN_SCORES_H
#define LEARN_SCORES_H

#include "map/table.h"

/* Most edges join two frequent words, whose ids are under `side`. Their scores are in a dense
 * corner that stays in the cache, and the others in a hash table. Both hold the bits of floats. */
typedef struct score_table {
    GLOBAL const u32 *corner;
    u32 side, unordered;
    hash_table rest;
} score_table;

INLINE bool in_corner(u32 side, u32 left, u32 right)
{
    return GREATER(left, right) < side;
}

INLINE u64 score_key(score_table scores, u32 left, u32 right)
{
    return scores.unordered && left > right ? join32(right, left) : join32(left, right);
}

INLINE void prefetch_score(score_table scores, u32 left, u32 right)
{
    if (in_corner(scores.side, left, right))
        PREFETCH(&scores.corner[left * scores.side + right]);
    else
        prefetch_key(scores.rest, score_key(scores, left, right));
}

/* A number that sorts as the score does. */
INLINE u32 score_rank(score_table scores, u32 left, u32 right)
{
    u64 bits = 0;
    if (in_corner(scores.side, left, right))
        bits = scores.corner[left * scores.side + right];
    else
        find_key(scores.rest, score_key(scores, left, right), &bits);
    return bits >> 31 ? -(u32)bits : (u32)bits | 1U << 31; /* -0 equals 0 */
}

#endif
