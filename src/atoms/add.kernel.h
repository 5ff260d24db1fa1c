/* A caller's batch becomes a forest of one level. */
#include "atoms/forest.h"
#include "map/spans.h"

/* `types` may be null. `kinds` has NO_ATOM for each type that kernels cannot take. */
#define flat_batch_FIELDS IN(u16, types), VAL(u32, type), IN(u8, kinds), VAL(u32, type_count)
VIEW(flat_batch);

INLINE content item_content(flat_batch batch, spans contents, u32 i)
{
    content c = {(GLOBAL const u32 *)contents.bytes, contents.end[i] - contents.begin[i],
                 batch.types ? batch.types[i] : batch.type, NO_ATOM};
    c.kind = c.type < batch.type_count ? batch.kinds[c.type] : NO_ATOM;
    c.words += contents.width > 1 ? contents.begin[i] : 0;
    return c;
}

INLINE bool members_exist(content c, slot_view slots)
{
    bool all = true;
    for (u32 j = 0; j < arity_of(c); j++)
        all &= c.words[j] < slots.count && slots.records[c.words[j]];
    return all;
}

/* Flags a batch that has a fault, or an item that only the host can take. */
ITEM_KERNEL(measure_items, PART(flat_batch, batch), PART(spans, contents), PART(slot_view, slots),
            VAL(u32, adding), OUT(u32, sizes), OUT(u32, irregular))
{
    content c = item_content(a.batch, a.contents, i);
    a.sizes[i] = 1 + stored_words(c);
    if (!c.kind || (c.kind == NODE) != (a.contents.width == 1) ||
        (c.kind == UNORDERED_LINK && c.length > WIDEST_SORTED) ||
        (a.adding && !members_exist(c, a.slots)))
        *a.irregular = 1;
}

/* A member that no atom could be makes its link one of no type, which is then not found. */
ITEM_KERNEL(pack_items, PART(flat_batch, batch), PART(spans, contents), IN(u32, offsets),
            OUT(u64, records), OUT(u32, pool))
{
    content c = item_content(a.batch, a.contents, i);
    GLOBAL u32 *to = a.pool + a.offsets[i + 1] - word_count(c);
    for (u32 j = 0; j < word_count(c); j++) {
        to[j] = c.kind == NODE ? (u32)span_word(a.contents, i, 4 * j) : c.words[j] & ~IN_BATCH;
        c.type = c.kind != NODE && c.words[j] & IN_BATCH ? ANY_TYPE : c.type;
    }
    a.records[i] = start_in_forest(c, a.pool, a.offsets[i]);
}
