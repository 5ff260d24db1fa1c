#include "primitives/primitives.h"
#include "primitives/reduce.kernel.h"

reduction reduce_by_key(vln_context *ctx, sorted_keys sorted)
{
    selection runs = find_runs(ctx, sorted.keys, sorted.count, sorted.repeat_bits);
    reduction out = {.count = runs.count};
    out.high = NEW(ctx, u32, out.count);
    out.low = NEW(ctx, u32, out.count);
    out.sum = NEW(ctx, u64, out.count);
    RUN_ITEMS(ctx, sum_runs, out.count, .keys = sorted.keys, .values = sorted.values,
              .runs = runs.index, .low_bits = sorted.low_bits, .repeat_bits = sorted.repeat_bits,
              .high = out.high, .low = out.low, .sums = out.sum);
    release(ctx, runs.index);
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
