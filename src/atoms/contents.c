#include "atoms/contents.h"

#include "atoms/contents.kernel.h"
#include "atoms/incoming.h"

enum { FULLEST_PERCENT = 70, LEAST_CELLS = 1024, MOST_GROWTH = 6, HASHED_AT_ONCE = 1 << 24 };

static u32 cell_count(const atom_table *t)
{
    return (u32)t->contents.cells.count;
}

static bool has_room(const atom_table *t, u64 extra)
{
    u64 used = GREATER(t->contents.used, slot_count(&t->slots)) + extra;
    return cell_count(t) && 100 * used <= FULLEST_PERCENT * (u64)cell_count(t);
}

void drop_contents(atom_table *t)
{
    mirror_free(&t->contents.cells);
    buffer_free(&t->contents.free_ids);
    t->contents.used = 0;
}

/* `ids` may be null, for the first n. */
static void place(atom_table *t, cell_view index, const u32 *ids, u32 n)
{
    vln_context *ctx = t->slots.ctx;
    slot_view slots = slots_on_device(&t->slots);
    u64 *entries = NEW(ctx, u64, LESSER(n, HASHED_AT_ONCE));
    for (u32 first = 0; first < n; first += HASHED_AT_ONCE) {
        u32 count = LESSER(n - first, HASHED_AT_ONCE);
        RUN_ITEMS(ctx, hash_atoms, count, .slots = slots, .ids = ids ? ids + first : NULL,
                  .first = first, .size = index.size, .entries = entries);
        RUN_ITEMS(ctx, place_atoms, count, .entries = entries, .index = index);
    }
    release(ctx, entries);
    if (failed(ctx))
        drop_contents(t);
}

void build_contents(atom_table *t, u64 extra)
{
    u32 size = (u32)LESSER(2 * (slot_count(&t->slots) + extra) + LEAST_CELLS, DELETED_CELL);
    mirror_free(&t->contents.cells);
    t->contents.used = live_count(&t->slots);
    cell_view index = {mirror_for_kernels(&t->contents.cells, 0, size), size};
    RUN(t->slots.ctx, empty_cells, ((shape){(u32)DIVIDE_UP((u64)size, TILE), USUAL_LANES, 0}),
        .index = index);
    place(t, index, NULL, slot_count(&t->slots));
}

/* Building again is faster than decoding a file's cells, and needs no trust in them. */
static bool is_usable_by_kernels(const atom_table *t)
{
    return cell_count(t) && !t->contents.cells.file.entry;
}

cell_view contents_on_device(atom_table *t)
{
    if (!is_usable_by_kernels(t))
        build_contents(t, 0);
    return (cell_view){(u32 *)mirror_on_device(&t->contents.cells), cell_count(t)};
}

/* After a batch of n. Growth that is only foreseen is trusted just so far. */
static u64 room_for_more(const atom_table *t, u32 n)
{
    double foreseen = (LESSER(t->contents.growth, MOST_GROWTH) - 1) * slot_count(&t->slots);
    return (u64)GREATER(foreseen, (slot_count(&t->slots) - n) / 2.0);
}

void index_atoms(atom_table *t, const u32 *ids, u32 n)
{
    t->contents.used += n;
    if (is_usable_by_kernels(t) && has_room(t, 0))
        place(t,
              (cell_view){mirror_for_kernels(&t->contents.cells, 0, cell_count(t)), cell_count(t)},
              ids, n);
    else
        build_contents(t, room_for_more(t, n));
}

/* Returns the atom's id and sets *where to its cell; or returns NONE and gives a cell for it. */
static u32 probe(atom_table *t, content c, u64 hash, u32 *where)
{
    u32 size = cell_count(t);
    u32 at = first_cell(size, hash);
    t->contents.on_host = true;
    *where = NONE;
    for (u32 steps = 0; steps < size; steps++, at = next_cell(size, at)) {
        const u32 *cell = mirror_read(&t->contents.cells, at, 1);
        if (cell && *cell >= DELETED_CELL && *where == NONE)
            *where = at;
        if (!cell || *cell == EMPTY_CELL)
            break;
        u32 id = candidate(size, hash, *cell);
        if (id < slot_count(&t->slots) && same_content(c, slot_content(&t->slots, id))) {
            *where = at;
            return id;
        }
    }
    return NONE;
}

static void set_cell(atom_table *t, u32 at, u32 value)
{
    u32 *cell = mirror_write(&t->contents.cells, at, 1);
    if (cell) {
        t->contents.used += *cell == EMPTY_CELL;
        *cell = value;
    }
}

u32 table_find(atom_table *t, content c)
{
    u32 where = 0;
    if (!cell_count(t) && live_count(&t->slots))
        build_contents(t, 0);
    return failed(t->slots.ctx) ? NONE : probe(t, c, content_hash(c), &where);
}

static void list_free_ids(atom_table *t)
{
    vln_context *ctx = t->slots.ctx;
    buffer *heap = &t->contents.free_ids;
    mark start = memory_mark(ctx);
    selection empty = select_slots(&t->slots, NULL, 0);
    const u32 *ids = TO_HOST(ctx, empty.index, empty.count);
    heap->size = 0;
    for (u32 i = 0; ids && i < empty.count; i++)
        buffer_append(heap, &(u32){~ids[i]}, sizeof(u32), &ctx->error);
    KEEP_NONE(ctx, start);
}

u32 take_free_ids(atom_table *t, u32 *ids, u32 n)
{
    buffer *heap = &t->contents.free_ids;
    if (ITEM_COUNT(*heap, u32) != empty_count(&t->slots))
        list_free_ids(t);
    u32 *complements = ITEMS(*heap, u32);
    u32 taken = 0;
    for (; taken < n && heap->size && !failed(t->slots.ctx); taken++) {
        ids[taken] = ~complements[0];
        heap->size -= sizeof(u32);
        sink(complements, (u32)ITEM_COUNT(*heap, u32), 0, complements[ITEM_COUNT(*heap, u32)]);
    }
    return taken;
}

/* Comes before the slot is emptied. A heap that is stale stays so. */
static void give_free_id(atom_table *t, u32 id)
{
    buffer *heap = &t->contents.free_ids;
    size_t at = ITEM_COUNT(*heap, u32);
    if (at != empty_count(&t->slots) || !buffer_append(heap, &id, sizeof id, &t->slots.ctx->error))
        return;
    u32 *complements = ITEMS(*heap, u32);
    for (; at && complements[(at - 1) / 2] < ~id; at = (at - 1) / 2)
        complements[at] = complements[(at - 1) / 2];
    complements[at] = ~id;
}

u32 table_add(atom_table *t, content c)
{
    if (!has_room(t, 1))
        build_contents(t, slot_count(&t->slots) / 2);
    u64 hash = content_hash(c);
    u32 where = 0;
    u32 id = failed(t->slots.ctx) ? NONE : probe(t, c, hash, &where);
    if (id == NONE && !failed(t->slots.ctx)) {
        id = slot_count(&t->slots);
        take_free_ids(t, &id, 1);
        table_put(t, id, c);
        set_cell(t, where, cell_for(cell_count(t), hash, id));
        if (failed(t->slots.ctx))
            drop_contents(t);
    }
    return failed(t->slots.ctx) ? NONE : id;
}

void table_remove(atom_table *t, u32 id)
{
    content c = slot_content(&t->slots, id);
    u32 where = 0;
    if (!c.kind || failed(t->slots.ctx))
        return;
    if (probe(t, c, content_hash(c), &where) == id)
        set_cell(t, where, DELETED_CELL);
    give_free_id(t, id);
    table_put(t, id, (content){0});
    if (failed(t->slots.ctx))
        drop_contents(t);
}
