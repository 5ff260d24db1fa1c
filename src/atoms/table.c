#include "atoms/table.h"

#include "atoms/contents.h"
#include "atoms/incoming.h"

/* How many atoms can be sorted or decoded, or copied, in the time that the host takes for one. */
enum { SORTED_PER_STEP = 8, COPIED_PER_STEP = 64 };

atom_table empty_table(vln_context *ctx, bool incoming_by_type)
{
    return (atom_table){empty_slots(ctx),
                        {.cells = {ctx, sizeof(u32)}},
                        {{ctx, sizeof(u64)}, {ctx, sizeof(u32)}, incoming_by_type}};
}

void table_free(atom_table *t)
{
    drop_contents(t);
    drop_incoming(t);
    slots_free(&t->slots);
}

u64 table_bytes(const atom_table *t)
{
    const mirror *parts[] = {&t->slots.records, &t->slots.pool, &t->contents.cells,
                             &t->incoming.start, &t->incoming.links};
    u64 bytes = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        bytes += parts[i]->host_room * parts[i]->width;
    return bytes;
}

void table_begin(atom_table *t)
{
    slots_begin(&t->slots);
}

bool table_end(atom_table *t)
{
    t->contents.growth = 0;
    if (!slots_end(&t->slots))
        return false;
    drop_contents(t);
    drop_incoming(t);
    return true;
}

void table_put(atom_table *t, u32 id, content c)
{
    note_change(t, id, c);
    slot_put(&t->slots, id, c);
    if (failed(t->slots.ctx))
        drop_incoming(t);
}

/* Batches stay on the host until they have cost as much as the move would, so that no pattern of
 * calls pays more than twice the better choice. */
bool worth_device(atom_table *t, u64 n, bool adding)
{
    const device_traits *traits = &t->slots.ctx->traits;
    content_index *index = &t->contents;
    if (n < traits->least_batch)
        return false;
    index->declined += n;
    bool costs_a_sort = (adding && t->incoming.start.count) || t->slots.unchecked;
    if (costs_a_sort && index->declined * SORTED_PER_STEP < slot_count(&t->slots))
        return false;
    if (index->on_host && !traits->is_host &&
        index->declined * COPIED_PER_STEP < slot_count(&t->slots))
        return false;
    index->declined = 0;
    index->on_host = false;
    return true;
}
