#include "base/hash_index.h"

#include <stdlib.h>
#include <xxhash.h>

u32 hash_bytes(const void *bytes, size_t size)
{
    return (u32)XXH3_64bits(bytes, size);
}

static void place(hash_index *index, u64 cell)
{
    u32 at = (u32)(cell >> 32);
    while (index->cells[at & (index->size - 1)])
        at++;
    index->cells[at & (index->size - 1)] = cell;
}

bool index_add(hash_index *index, u32 hash, u32 number, failure *error)
{
    if (index->count >= index->size / 2) {
        u32 size = index->size ? 2 * index->size : 64;
        hash_index larger = {size ? calloc(size, sizeof(u64)) : NULL, size, index->count};
        if (!larger.cells)
            return fail_host_memory(error);
        for (u32 at = 0; at < index->size; at++)
            if (index->cells[at])
                place(&larger, index->cells[at]);
        free(index->cells);
        *index = larger;
    }
    place(index, (u64)hash << 32 | (number + 1));
    index->count++;
    return true;
}

void index_drop(hash_index *index, u32 hash, u32 *step)
{
    u32 mask = index->size - 1;
    u32 hole = (hash + --*step) & mask;
    for (u32 at = (hole + 1) & mask; index->cells[at]; at = (at + 1) & mask) {
        u32 displacement = (at - (u32)(index->cells[at] >> 32)) & mask;
        if (displacement >= ((at - hole) & mask)) {
            index->cells[hole] = index->cells[at];
            hole = at;
        }
    }
    index->cells[hole] = 0;
    index->count--;
}

void index_free(hash_index *index)
{
    free(index->cells);
    *index = (hash_index){0};
}
