/* Finds numbers by a hash, on the host. The caller keeps what they stand for, and compares it. */
#ifndef BASE_HASH_INDEX_H
#define BASE_HASH_INDEX_H

#include "base/error.h"

typedef struct hash_index {
    u64 *cells; /* a hash, and then 1 + a number; 0 is empty */
    u32 size, count;
} hash_index;

u32 hash_bytes(const void *bytes, size_t size);
bool index_add(hash_index *index, u32 hash, u32 number, failure *error);
/* Removes the number that index_next() gave last, and lets the search go on. */
void index_drop(hash_index *index, u32 hash, u32 *step);
void index_free(hash_index *index);

/* The next number that was added with `hash`, or NONE. *step starts at 0. */
static inline u32 index_next(const hash_index *index, u32 hash, u32 *step)
{
    for (u64 cell = 0;
         index->size && (cell = index->cells[(hash + (*step)++) & (index->size - 1)]);)
        if (cell >> 32 == hash)
            return (u32)cell - 1;
    return NONE;
}

#endif
