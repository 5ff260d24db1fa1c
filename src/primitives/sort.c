#include "device/backend.h"
#include "primitives/primitives.h"
#include "primitives/sort.kernel.h"

enum { COUNTERS = 4096, WIDEST_DIGIT = 12, KEYS_PER_COUNTER = 4, LONGEST_TILE = 1 << 18 };

/* As backend.sort. A group's counters are split among its lanes, so fewer lanes take wider digits.
 */
static int portable_sort(vln_context *ctx, u64 *keys[2], u64 *values[2], u32 n, u32 low, u32 high)
{
    u32 lanes = granted_lanes(ctx, USUAL_LANES);
    u32 widest = LESSER(index_bits(COUNTERS / lanes), LESSER(WIDEST_DIGIT, bit_length(n) + 2));
    u32 tile = (lanes << widest) * KEYS_PER_COUNTER;
    while (lanes == 1 && tile < LONGEST_TILE && n / tile > 8 * ctx->threads)
        tile *= 2;
    shape size = tiles(ctx, n, tile, COUNTERS * sizeof(u32));
    digit_pass pass = {.n = n, .tile = tile, .shift = low, .workers = size.groups * lanes};
    pass.table = NEW(ctx, u32, (pass.workers << widest) + 1);
    int from = 0;
    for (u32 passes = DIVIDE_UP(high - low, widest); passes; passes--, from = !from) {
        u32 bits = DIVIDE_UP(high - pass.shift, passes);
        pass.keys = keys[from];
        pass.digits = 1U << bits;
        RUN(ctx, count_digits, size, .pass = pass);
        scan_unchecked(ctx, pass.table, pass.digits * pass.workers);
        RUN(ctx, scatter_digits, size, .pass = pass, .values = values[from],
            .keys_out = keys[!from], .values_out = values[!from]);
        pass.shift += bits;
    }
    release(ctx, pass.table);
    return from;
}

void sort_by_key(vln_context *ctx, u64 **keys, u64 **values, u32 n, u32 low, u32 high)
{
    if (n < 2 || low == high)
        return;
    u64 *key_arrays[2] = {*keys, NEW(ctx, u64, n)};
    u64 *value_arrays[2] = {values ? *values : NULL, values ? NEW(ctx, u64, n) : NULL};
    if (failed(ctx))
        return;
    int result = (ctx->backend->sort ? ctx->backend->sort
                                     : portable_sort)(ctx, key_arrays, value_arrays, n, low, high);
    *keys = key_arrays[result];
    if (values)
        *values = value_arrays[result];
    release(ctx, key_arrays[!result]);
    release(ctx, value_arrays[!result]);
}
