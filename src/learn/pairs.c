#include "learn/pairs.kernel.h"
#include "learn/stages.h"
#include "matrix/caller.h"

/* The pairs whose right token is one of `n` from `first`. */
static vln_counts count_slice(vln_context *ctx, const u32 *ids, const u8 *opens, u32 first, u32 n,
                              u32 words, u32 window)
{
    u64 *tokens = NEW(ctx, u64, n);
    RUN_ITEMS(ctx, pack_tokens, n, .ids = ids, .opens = opens, .first = first, .window = window,
              .tokens = tokens);
    sort_by_key(ctx, &tokens, NULL, n, WORD_SHIFT, WORD_SHIFT + index_bits(words));
    u32 *offsets = NEW(ctx, u32, n + 1);
    RUN_ITEMS(ctx, read_reaches, n, .tokens = tokens, .reaches = offsets);
    u32 events = scan(ctx, offsets, n, "pairs");
    u64 *keys = NEW(ctx, u64, events);
    RUN_ITEMS(ctx, write_pairs, n, .ids = ids, .first = first, .tokens = tokens, .offsets = offsets,
              .keys = keys);
    RELEASE(ctx, tokens, offsets);
    sort_by_key(ctx, &keys, NULL, events, 32, 32 + index_bits(words));
    return counts_from_sorted(ctx, words, words, keys, NULL, events, 32);
}

void add_pairs(vln_context *ctx, counts_sum *sum, vln_sequences sentences, u32 words, u32 window)
{
    if (window < 1 || window > VLN_MAX_WINDOW) {
        FAIL(ctx, VLN_ERR_LIMIT, "the window must be from 1 to %d, not %u", VLN_MAX_WINDOW, window);
        return;
    }
    /* Slices ignore sentence ends, so that text with none takes no more memory. */
    u64 fitting = ctx->traits.scratch_bytes / (2 * sizeof(u64) * window) + 1;
    u32 slice = (u32)LESSER(fitting, 1U << POSITION_BITS);
    const u8 *opens = flag_openings(ctx, sentences, VLN_MAX_ITEMS);
    u32 first = 0;
    do {
        u32 n = LESSER(slice, sentences.length - first);
        sum_add(ctx, sum, count_slice(ctx, sentences.ids, opens, first, n, words, window));
        first += n;
    } while (first < sentences.length && !failed(ctx));
    release(ctx, opens);
}

vln_status vln_count_pairs(vln_context *ctx, const vln_sequences *sentences, uint32_t words,
                           uint32_t window, vln_counts *pairs)
{
    mark start = call_begin(ctx);
    counts_sum sum = {0};
    add_pairs(ctx, &sum, sentences_from_caller(ctx, sentences, words), words, window);
    vln_counts made = counts_result(ctx, sum_finish(ctx, &sum), on_device(ctx, sentences->start));
    *pairs = call_end(ctx, start) ? (vln_counts){0} : made;
    return ctx->error.status;
}
