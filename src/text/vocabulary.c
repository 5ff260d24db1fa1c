#include "text/vocabulary.h"

#include "primitives/primitives.h"
#include "text/unicode.h"
#include "text/vocabulary.kernel.h"

#include <stdlib.h>
#include <string.h>

u32 add_spellings(vln_context *ctx, spellings *all, vln_sequences found, const u64 *counts,
                  const vln_text_options *options)
{
    mark scope = memory_mark(ctx);
    u32 first = (u32)ITEM_COUNT(all->starts, u32);
    const u32 *start = TO_HOST(ctx, found.start, found.count + 1);
    const char *bytes = TO_HOST(ctx, found.bytes, found.length);
    counts = TO_HOST(ctx, counts, found.count);
    buffer_append(&all->counts, counts, found.count * sizeof *counts, &ctx->error);
    u32 *new_start = (void *)buffer_reserve(&all->starts, found.count * sizeof(u32), &ctx->error);
    for (u32 i = 0, end = 0; i < found.count && !failed(ctx); i = end) {
        /* Words in ASCII keep their length, so a run of them is normalised as one. */
        size_t plain = start[i] + ascii_length(bytes + start[i], found.length - start[i]);
        do
            new_start[end] = (u32)all->bytes.size + start[end] - start[i];
        while (++end < found.count && start[end + 1] <= plain);
        normalize_word(bytes + start[i], start[end] - start[i], options, &all->bytes, &ctx->error);
    }
    all->starts.size += failed(ctx) ? 0 : found.count * sizeof(u32);
    checked_count(ctx, all->bytes.size, "bytes of distinct words");
    KEEP_NONE(ctx, scope);
    return first;
}

void spellings_free(spellings *all)
{
    buffer_free(&all->bytes);
    buffer_free(&all->starts);
    buffer_free(&all->counts);
}

int compare_bytes(const char *a, size_t a_size, const char *b, size_t b_size)
{
    int order = memcmp(a, b, LESSER(a_size, b_size));
    return order ? order : COMPARE(a_size, b_size);
}

static int by_bytes(const void *left, const void *right, void *sequences)
{
    const vln_sequences *words = sequences;
    const u32 *a = words->start + *(const u64 *)left;
    const u32 *b = words->start + *(const u64 *)right;
    return compare_bytes(words->bytes + a[0], a[1] - a[0], words->bytes + b[0], b[1] - b[0]);
}

/* Few words share a long prefix, but it can be of any length, so the host compares those. */
static void break_ties(vln_context *ctx, vln_sequences words, u64 *order, const u8 *tied)
{
    u64 *host_order = (u64 *)TO_HOST(ctx, order, words.count);
    tied = TO_HOST(ctx, tied, words.count);
    words.start = TO_HOST(ctx, words.start, words.count + 1);
    words.bytes = TO_HOST(ctx, words.bytes, words.length);
    for (u32 begin = 0, end = 1; end <= words.count && !failed(ctx); end++) {
        if (end < words.count && tied[end])
            continue;
        if (end - begin > 1)
            qsort_r(host_order + begin, end - begin, sizeof *order, by_bytes, &words);
        begin = end;
    }
    COPY(ctx, order, host_order, words.count);
}

static u64 *byte_order(vln_context *ctx, vln_sequences words)
{
    mark start = memory_mark(ctx);
    u64 *order = NEW(ctx, u64, words.count);
    u64 *keys = NEW(ctx, u64, words.count);
    for (u32 end = SORTED_PREFIX; end; end -= 8) {
        RUN_ITEMS(ctx, key_by_bytes, words.count, .words = spans_of(&words), .offset = end - 8,
                  .order = order, .keys = keys);
        sort_by_key(ctx, &keys, &order, words.count, 0, 64);
    }
    u8 *tied = NEW(ctx, u8, words.count);
    RUN_ITEMS(ctx, flag_ties, words.count, .words = spans_of(&words), .order = order, .keys = keys,
              .tied = tied);
    break_ties(ctx, words, order, tied);
    KEEP(ctx, start, order);
    return order;
}

/* Orders distinct words, and sets word_of to the new number of each. */
static vocabulary order_words(vln_context *ctx, vln_sequences words, const u64 *counts, u64 tokens)
{
    u32 n = words.count;
    u64 *order = byte_order(ctx, words);
    u64 *keys = NEW(ctx, u64, n);
    RUN_ITEMS(ctx, key_by_count, n, .counts = counts, .tokens = tokens, .order = order,
              .keys = keys);
    sort_by_key(ctx, &keys, &order, n, 0, bit_length(tokens));
    vocabulary v = {
        .counts = NEW(ctx, u64, n), .alphabetical = NEW(ctx, u32, n), .word_of = NEW(ctx, u32, n)};
    u32 *by_rank = NEW(ctx, u32, n);
    RUN_ITEMS(ctx, rank_words, n, .order = order, .counts = counts, .by_rank = by_rank,
              .rank = v.word_of, .alphabetical = v.alphabetical, .ranked_counts = v.counts);
    v.words = take_spans(ctx, spans_of(&words), by_rank, n);
    return v;
}

vocabulary make_vocabulary(vln_context *ctx, spellings *all, u64 tokens)
{
    mark start = memory_mark(ctx);
    vln_sequences found = {.count = (u32)ITEM_COUNT(all->starts, u32),
                           .length = (u32)all->bytes.size};
    buffer_append(&all->starts, &found.length, sizeof(u32), &ctx->error);
    found.start = TO_DEVICE(ctx, ITEMS(all->starts, u32), found.count + 1);
    found.bytes = TO_DEVICE(ctx, all->bytes.data, found.length);

    u32 *word_of = NEW(ctx, u32, found.count);
    vln_sequences words = intern(ctx, spans_of(&found), found.count, found.count, word_of);
    u64 *counts = ZEROS(ctx, u64, words.count);
    histogram(ctx, counts, words.count, word_of,
              TO_DEVICE(ctx, ITEMS(all->counts, u64), found.count), found.count);
    vocabulary v = order_words(ctx, words, counts, tokens);
    renumber(ctx, word_of, found.count, v.word_of);
    v.word_of = word_of;
    KEEP(ctx, start, SEQUENCE_ARRAYS(v.words), v.counts, v.alphabetical, v.word_of);
    return v;
}
