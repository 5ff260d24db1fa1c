#include "map/repeats.kernel.h"
#include "map/update.h"

enum { BYTES_PER_LINE = 12, MOST_LINES = 4096 };

map_batch count_repeats(vln_context *ctx, const u64 *keys, u32 n)
{
    u32 lines = LESSER(MOST_LINES, ctx->traits.shared_bytes / BYTES_PER_LINE - 1);
    u32 bits = LESSER(bit_length(lines) - 1, bit_length(n) + 1);
    u64 *keys_out = NEW(ctx, u64, n);
    u64 *amounts = NEW(ctx, u64, n);
    u32 *written = ZEROS(ctx, u32, 1);
    shape size = tiles(ctx, n, REPEAT_TILE, (BYTES_PER_LINE << bits) + 4);
    size.lanes = 512;
    RUN(ctx, absorb_repeats, size, .keys = keys, .n = n, .bits = bits, .keys_out = keys_out,
        .amounts = amounts, .written = written);
    return (map_batch){keys_out, amounts, read_u32(ctx, written), true};
}
