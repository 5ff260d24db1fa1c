#include "learn/pairs.kernel.h"
#include "learn/stages.h"
#include "matrix/caller.h"

enum { PAIR_LANES = 512, MOST_COUNTERS = 16384, MOST_QUEUED = 3072, MOST_REPEAT_BITS = 24 };

/* Keys gather from many slices, and are sorted and added to the sum only when room runs out. */
typedef struct pair_counter {
    u32 words, window;
    pair_output out;
    u32 written, room; /* keys */
    counts_sum sum;
} pair_counter;

static void add_up_keys(vln_context *ctx, pair_counter *c)
{
    pair_output out = c->out;
    sort_by_key(ctx, &out.keys, NULL, c->written, out.repeat_bits,
                out.repeat_bits + 2 * out.word_bits);
    sorted_keys sorted = {out.keys, NULL, c->written, out.word_bits, out.repeat_bits};
    sum_add(ctx, &c->sum, counts_from_sorted(ctx, c->words, c->words, sorted));
    release(ctx, out.written);
}

static void start_keys(vln_context *ctx, pair_counter *c)
{
    c->out.keys = NEW(ctx, u64, c->room);
    c->out.written = ZEROS(ctx, u32, 1);
    c->written = 0;
}

/* With the cursor, and a spare counter. */
static u32 queue_bytes(pair_plan plan, u32 lanes)
{
    return (plan.depth * lanes + 1) * (u32)sizeof(u64);
}

static pair_plan plan_pairs(vln_context *ctx, const pair_counter *c, u32 lanes)
{
    pair_plan plan = {.tile = lanes > 1 ? 1 << 14 : 1 << 16,
                      .depth = LESSER(MOST_QUEUED, ctx->traits.shared_bytes / 32) / lanes};

    plan.sharing = 1U << index_bits(DIVIDE_UP(c->window, plan.depth));
    plan.step = lanes / plan.sharing * (plan.depth / DIVIDE_UP(c->window, plan.sharing));
    u32 room = (ctx->traits.shared_bytes - queue_bytes(plan, lanes)) / sizeof(u32);
    /* Words so many that a key has no room for a count are only queued. */
    bool countable = ((u64)plan.tile * c->window - 1) >> c->out.repeat_bits == 0;
    plan.counters = countable ? LESSER(1U << (bit_length(room) - 1), MOST_COUNTERS) : 0;
    return plan;
}

/* `ids` starts at the first of the tokens. */
static void write_keys(vln_context *ctx, pair_counter *c, const u32 *ids, const u64 *tokens, u32 n)
{
    u32 lanes = granted_lanes(ctx, PAIR_LANES);
    pair_plan plan = plan_pairs(ctx, c, lanes);
    shape size =
        tiles(ctx, n, plan.tile, queue_bytes(plan, lanes) + plan.counters * (u32)sizeof(u32));
    size.lanes = lanes;
    RUN(ctx, combine_pairs, size, .ids = ids, .tokens = tokens, .n = n, .plan = plan,
        .out = c->out);
    c->written = read_u32(ctx, c->out.written);
}

/* Slices ignore sentence ends, so that text with none takes no more memory. */
static void count_chunk(vln_context *ctx, pair_counter *c, vln_sequences sentences, u32 slice)
{
    const u8 *opens = flag_openings(ctx, sentences, VLN_MAX_ITEMS);
    for (u32 first = 0; first < sentences.length && !failed(ctx); first += slice) {
        u32 n = LESSER(slice, sentences.length - first);
        if (n * c->window > c->room - c->written) {
            add_up_keys(ctx, c);
            start_keys(ctx, c);
        }
        u64 *tokens = NEW(ctx, u64, n);
        RUN(ctx, pack_tokens, tiles(ctx, n, TILE, 0), .ids = sentences.ids + first,
            .opens = opens + first, .n = n, .window = c->window, .tokens = tokens);
        sort_by_key(ctx, &tokens, NULL, n, WORD_SHIFT, WORD_SHIFT + c->out.word_bits);
        write_keys(ctx, c, sentences.ids + first, tokens, n);
        release(ctx, tokens);
    }
    release(ctx, opens);
}

vln_counts count_pairs(vln_context *ctx, const vln_sequences *chunks, size_t count, u32 words,
                       u32 window)
{
    if (window < 1 || window > VLN_MAX_WINDOW) {
        FAIL(ctx, VLN_ERR_LIMIT, "the window must be from 1 to %d, not %u", VLN_MAX_WINDOW, window);
        return (vln_counts){0};
    }
    u64 tokens = 0;
    for (size_t i = 0; i < count; i++)
        tokens += chunks[i].length;
    u32 slice = (u32)LESSER(ctx->traits.scratch_bytes / (2 * sizeof(u64) * window) + 1,
                            1U << POSITION_BITS);
    u32 word_bits = index_bits(words);
    pair_counter c = {.words = words,
                      .window = window,
                      .out = {.word_bits = word_bits,
                              .repeat_bits = LESSER(64 - 2 * word_bits, MOST_REPEAT_BITS)},
                      .room = (u32)LESSER(tokens, 2 * slice) * window};
    start_keys(ctx, &c);
    for (size_t i = 0; i < count; i++) {
        count_chunk(ctx, &c, chunks[i], slice);
        stage_progress(ctx, (double)(i + 1) / (double)(count + 1));
    }
    add_up_keys(ctx, &c);
    return sum_finish(ctx, &c.sum);
}

vln_status vln_count_pairs(vln_context *ctx, const vln_sequences *sentences, uint32_t words,
                           uint32_t window, vln_counts *pairs)
{
    mark start = call_begin(ctx);
    vln_sequences checked = sentences_from_caller(ctx, sentences, words);
    vln_counts made = counts_result(ctx, count_pairs(ctx, &checked, 1, words, window),
                                    on_device(ctx, sentences->start));
    *pairs = call_end(ctx, start) ? (vln_counts){0} : made;
    return ctx->error.status;
}
