#include "atoms/incoming.h"
#include "atoms/values.h"

static bool is_among(const u32 *sorted, u32 n, u32 id)
{
    u32 at = lower_bound(sorted, 0, n, id);
    return at < n && sorted[at] == id;
}

/* The values that belong to an atom, or have it as their key or inside them. */
static void list_values_with(vln_space *s, u32 atom, buffer *to)
{
    if (live_count(&s->tables[VALUE_KEYS].slots))
        list_incoming(&s->tables[VALUE_KEYS], atom, ANY_TYPE, SIZE_MAX, to);
    if (live_count(&s->tables[VALUE_ATOMS].slots))
        list_incoming(&s->tables[VALUE_ATOMS], atom, ANY_TYPE, SIZE_MAX, to);
}

static void check_unused(vln_space *s, u32 atom, const u32 *batch, u32 n)
{
    s->links.size = 0;
    list_incoming(&s->tables[ATOMS], atom, ANY_TYPE, n + 1ULL, &s->links);
    for (size_t i = 0; i < ITEM_COUNT(s->links, u32); i++)
        if (!is_among(batch, n, ITEMS(s->links, u32)[i]))
            FAIL(s->ctx, VLN_ERR_IN_USE, "atom %u is in link %u", atom, ITEMS(s->links, u32)[i]);
    s->links.size = 0;
    list_values_with(s, atom, &s->links);
    for (size_t i = 0; i < ITEM_COUNT(s->links, u32) && !failed(s->ctx); i++) {
        u32 owner = place_of_value(s, ITEMS(s->links, u32)[i]).atom;
        if (!is_among(batch, n, owner))
            FAIL(s->ctx, VLN_ERR_IN_USE, "atom %u is the key or a part of a value of atom %u", atom,
                 owner);
    }
}

static void remove_with_values(vln_space *s, u32 atom)
{
    s->links.size = 0;
    list_values_with(s, atom, &s->links);
    for (size_t i = 0; i < ITEM_COUNT(s->links, u32); i++)
        erase_value(s, ITEMS(s->links, u32)[i]);
    table_remove(&s->tables[ATOMS], atom);
}

/* A refusal comes before any write, since undoing one would drop the indexes. */
void space_delete(vln_space *s, const u32 *atoms, u32 n, bool recursive)
{
    buffer doomed = {0};
    if (!n || !atoms || !buffer_append(&doomed, atoms, n * sizeof *atoms, &s->ctx->error))
        return;
    u32 *sorted = ITEMS(doomed, u32);
    sort_ids(sorted, n);
    for (u32 i = 0; !recursive && i < n && !failed(s->ctx); i++)
        if (!i || sorted[i] != sorted[i - 1])
            check_unused(s, sorted[i], sorted, n);
    for (size_t next = 0; next < ITEM_COUNT(doomed, u32) && !failed(s->ctx); next++) {
        u32 atom = ITEMS(doomed, u32)[next];
        if (!slot_record(atom_slots(s), atom))
            continue;
        if (recursive)
            list_incoming(&s->tables[ATOMS], atom, ANY_TYPE, SIZE_MAX, &doomed);
        remove_with_values(s, atom);
    }
    buffer_free(&doomed);
}

vln_status vln_delete(vln_space *space, const vln_atom *atoms, size_t n, bool recursive)
{
    mark start = write_begin(space);
    u32 count = checked_count(space->ctx, n, "atoms");
    space_delete(space, TO_HOST(space->ctx, atoms, count), count, recursive);
    return write_end(space, start);
}
