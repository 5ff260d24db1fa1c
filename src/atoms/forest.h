/* A batch of atoms, each of which comes after those of its members that are in the batch too. */
#ifndef ATOMS_FOREST_H
#define ATOMS_FOREST_H

#include "atoms/record.h"

/* A reference is an atom's id, or this bit and a position in the batch. */
#define IN_BATCH 0x80000000U

/* Kernels take a batch a level at a time, and sort each unordered link in one lane. */
enum { MOST_LEVELS = 32, WIDEST_SORTED = 256 };

/* Stored as slots are, except that a header comes before each atom's words, so that two runs of
 * words are equal only if their atoms are. A node has level 0, and a link a higher level than its
 * members in the batch. If `levels` is null, all have the level `top`. */
#define forest_FIELDS                                                                     \
    OUT(u64, records), OUT(u32, pool), OUT(u8, levels), VAL(u32, count), VAL(u32, words), \
        VAL(u32, top)
VIEW(forest);

/* Starts an atom at pool[at], and returns its record. It takes 1 + stored_words(). */
INLINE u64 start_in_forest(content c, GLOBAL u32 *pool, u32 at)
{
    pool[at] = (u32)make_record(c, 0);
    return start_record(c, at + 1, pool + at + 1);
}

/* The id for a reference, given those of the batch. */
INLINE u32 resolved(u32 reference, GLOBAL const u32 *ids)
{
    return reference & IN_BATCH ? ids[reference ^ IN_BATCH] : reference;
}

#endif
