#include "primitives/primitives.h"
#include "primitives/reduce.kernel.h"

reduction reduce_by_key(vln_context *ctx, sorted_keys sorted)
{
    key_runs runs = {sorted.keys, sorted.values, sorted.count, sorted.repeat_bits};
    shape size = tiles(ctx, runs.n, RUN_TILE, 0);
    u32 *offsets = NEW(ctx, u32, size.groups + 1);
    RUN(ctx, count_runs, size, .runs = runs, .tile_counts = offsets);
    reduction out = {.count = scan(ctx, offsets, size.groups, "keys")};
    out.high = NEW(ctx, u32, out.count);
    out.low = NEW(ctx, u32, out.count);
    out.sum = NEW(ctx, u64, out.count);
    u64 *carries = NEW(ctx, u64, size.groups);
    size.shared_bytes = 2 * sizeof(u64) * (RUN_TILE + 1 + USUAL_LANES);
    RUN(ctx, sum_runs, size, .runs = runs, .tile_offsets = offsets, .low_bits = sorted.low_bits,
        .high = out.high, .low = out.low, .sums = out.sum, .carries = carries);
    RUN_ITEMS(ctx, add_carries, size.groups, .carries = carries, .tile_offsets = offsets,
              .sums = out.sum);
    RELEASE(ctx, offsets, carries);
    return out;
}

void histogram(vln_context *ctx, u64 *sums, u32 bins, const u32 *bin, const u64 *amounts, u32 n)
{
    /* Groups with many lanes take little memory, so that several of them fit on a processor. */
    u32 room = ctx->traits.max_lanes > 1 ? 16 << 10 : ctx->traits.shared_bytes;
    u32 head = LESSER(LESSER(bins, n / 16), room / sizeof(u64));
    u32 steps = 8 * head / HISTOGRAM_STEP + 1; /* enough to pay for clearing and flushing */
    RUN(ctx, fill_bins, tiles(ctx, n, steps * HISTOGRAM_STEP, head * sizeof(u64)), .bin = bin,
        .amounts = amounts, .n = n, .steps = steps, .head = head, .sums = sums);
}
