/* Sorts the incoming index on the device: in one piece if that fits, or by ranges of members. */
#include "atoms/incoming.h"
#include "atoms/incoming_base.kernel.h"

enum {
    TYPE_COUNT = 1 << 16,
    SCRATCH_PER_KEY = 8 /* half of the truth: each piece reads every link */
};

/* What a pass over the links finds for a range of members. */
typedef struct census {
    member_range wanted;
    u32 *tile_offsets, *rank;
    u64 keys;
    u32 highest, types;
} census;

static census take_census(vln_context *ctx, slot_view slots, member_range wanted)
{
    shape size = tiles(ctx, slots.count, SLOT_TILE, NEAR_TYPES * sizeof(u32));
    census c = {wanted, NEW(ctx, u32, size.groups + 1), ZEROS(ctx, u32, TYPE_COUNT + 2)};
    RUN(ctx, count_members, size, .slots = slots, .wanted = wanted, .tile_counts = c.tile_offsets,
        .highest = c.rank + TYPE_COUNT + 1, .type_used = c.rank);
    scan_unchecked(ctx, c.rank, TYPE_COUNT);
    c.keys = scan_wide(ctx, c.tile_offsets, size.groups);
    u64 both = read_u64(ctx, (const u64 *)(const void *)(c.rank + TYPE_COUNT));
    c.types = (u32)both;
    c.highest = (u32)(both >> 32);
    return c;
}

/* Appends to the index. Returns false if a key is repeated. */
static bool append_keys(atom_table *t, const u64 *keys, u32 n, key_layout layout,
                        member_range wanted, u64 base)
{
    vln_context *ctx = t->slots.ctx;
    u64 end = (u64)wanted.first + wanted.span;
    u64 *start =
        (u64 *)mirror_for_kernels(&t->incoming.start, wanted.first, end + 1) + wanted.first;
    u32 *links = (u32 *)mirror_for_kernels(&t->incoming.links, base, base + n) + base;
    u32 *repeated = ZEROS(ctx, u32, 1);
    RUN_ITEMS(ctx, forget_starts, wanted.span, .start = start);
    RUN_ITEMS(ctx, split_member_keys, n, .keys = keys, .layout = layout, .base = base,
              .links = links, .start = start, .repeated = repeated);
    RUN_ITEMS(ctx, search_member_starts, wanted.span, .keys = keys, .n = n, .layout = layout,
              .base = base, .start = start);
    COPY(ctx, start + wanted.span, &(u64){base + n}, 1);
    return !read_u32(ctx, repeated);
}

static void add_piece(atom_table *t, slot_view slots, census c, key_layout layout)
{
    vln_context *ctx = t->slots.ctx;
    u32 n = checked_count(ctx, c.keys, "uses of one atom");
    u64 base = t->incoming.links.count;
    u64 *keys = NEW(ctx, u64, n);
    RUN(ctx, write_member_keys, tiles(ctx, slots.count, SLOT_TILE, 0), .slots = slots,
        .wanted = c.wanted, .tile_offsets = c.tile_offsets,
        .rank = t->incoming.by_type ? c.rank : NULL, .layout = layout, .keys = keys);
    sort_by_key(ctx, &keys, NULL, n, layout.rank_shift,
                layout.member_shift + index_bits(c.wanted.span));
    if (append_keys(t, keys, n, layout, c.wanted, base))
        return;
    selection runs = find_runs(ctx, keys, n, 0);
    u64 *distinct = NEW(ctx, u64, runs.count);
    RUN_ITEMS(ctx, take_keys, runs.count, .keys = keys, .index = runs.index, .taken = distinct);
    append_keys(t, distinct, runs.count, layout, c.wanted, base);
}

void sort_incoming(atom_table *t)
{
    vln_context *ctx = t->slots.ctx;
    slot_view slots = slots_on_device(&t->slots);
    u64 most = LESSER(GREATER(ctx->traits.scratch_bytes / SCRATCH_PER_KEY, slots.count / 8),
                      VLN_MAX_ITEMS);
    member_range wanted = {0, NONE};
    for (bool done = false; !done && !failed(ctx);) {
        mark start = memory_mark(ctx);
        census c = take_census(ctx, slots, wanted);
        key_layout layout = {index_bits(slots.count), index_bits(slots.count)};
        layout.member_shift += t->incoming.by_type ? index_bits(c.types) : 0;
        u32 span = c.wanted.span = LESSER(wanted.span, c.highest + 1 - wanted.first);
        if (span > 1 && (c.keys > most || layout.member_shift + index_bits(span) > 64)) {
            wanted.span = (u32)DIVIDE_UP(span, 2 + c.keys / most / 2);
        } else {
            add_piece(t, slots, c, layout);
            wanted.first += span;
            wanted.span = (u32)LESSER(span * LESSER(GREATER(most / (c.keys + 1), 1), 16), NONE / 2);
            done = wanted.first > c.highest;
        }
        KEEP_NONE(ctx, start);
    }
}
