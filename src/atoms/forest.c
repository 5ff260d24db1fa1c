/* Builds a forest on the host. */
#include "atoms/batch.h"
#include "base/hash_index.h"

#include <stdlib.h>

enum { RECENT_BITS = 14 };

static u32 level_of(const forest_builder *b, content c)
{
    u32 level = c.kind != NODE;
    for (u32 i = 0; i < arity_of(c); i++)
        if (c.words[i] & IN_BATCH)
            level = GREATER(level, ITEMS(b->levels, u8)[c.words[i] ^ IN_BATCH] + 1U);
    return LESSER(level, MOST_LEVELS);
}

INLINE u32 append_item(forest_builder *b, content c, failure *error)
{
    size_t at = ITEM_COUNT(b->pool, u32);
    size_t words = 1 + (size_t)stored_words(c);
    if (at + words > VLN_MAX_ITEMS)
        fail(error, VLN_ERR_LIMIT, "one batch of atoms can take at most 8 GiB");
    u64 *record = (void *)buffer_reserve(&b->records, sizeof(u64), error);
    u8 *level = (void *)buffer_reserve(&b->levels, 1, error);
    if (!buffer_reserve(&b->pool, words * sizeof(u32), error))
        return 0;
    *record = start_in_forest(c, ITEMS(b->pool, u32), (u32)at);
    u32 *to = ITEMS(b->pool, u32) + (*record >> OFFSET_SHIFT);
    for (u32 j = 0; j < word_count(c); j++)
        to[j] = c.words[j];
    *level = (u8)level_of(b, c);
    b->top = GREATER(b->top, *level);
    b->awkward |= *level == MOST_LEVELS || (c.kind == UNORDERED_LINK && c.length > WIDEST_SORTED);
    b->records.size += sizeof(u64);
    b->pool.size += words * sizeof(u32);
    return IN_BATCH | (u32)b->levels.size++;
}

/* Most mentions of nodes are repeats. Merging them here costs less than interning them would, and
 * is done by every thread. */
u32 forest_push(forest_builder *b, const content *atom, failure *error)
{
    /* Copying `*atom` whole, just after its fields were written, would stall the processor. */
    content c = {atom->words, atom->length, atom->type, atom->kind};
    if (c.kind != NODE || (!b->recent && !(b->recent = calloc(1 << RECENT_BITS, sizeof(u64)))))
        return append_item(b, c, error);
    u32 hash = hash_bytes(c.words, c.length);
    u64 *entry = &b->recent[hash % (1 << RECENT_BITS)];
    u32 item = (u32)*entry;
    if (*entry >> 32 != hash || item >= b->levels.size ||
        !same_content(c, content_of(ITEMS(b->records, u64)[item], ITEMS(b->pool, u32))))
        item = append_item(b, c, error) & ~IN_BATCH;
    *entry = join32(hash, item);
    return IN_BATCH | item;
}

forest built_forest(const forest_builder *b)
{
    return (forest){ITEMS(b->records, u64), ITEMS(b->pool, u32),           ITEMS(b->levels, u8),
                    (u32)b->levels.size,    (u32)ITEM_COUNT(b->pool, u32), b->top};
}

void forest_truncate(forest_builder *b, u32 count)
{
    if (count < b->levels.size) {
        u64 record = ITEMS(b->records, u64)[count];
        b->pool.size =
            ((record >> OFFSET_SHIFT) - 1 - (record_length(record) == LONG_LENGTH)) * sizeof(u32);
        b->records.size = count * sizeof(u64);
        b->levels.size = count;
    }
    b->top = count ? b->top : 0;
    b->awkward &= count > 0;
}

void forest_free(forest_builder *b)
{
    buffer_free(&b->records);
    buffer_free(&b->pool);
    buffer_free(&b->levels);
    free(b->recent);
}
