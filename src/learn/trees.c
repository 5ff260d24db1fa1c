#include "learn/stages.h"
#include "learn/trees.kernel.h"
#include "map/update.h"
#include "matrix/caller.h"

enum { LARGEST_CORNER = 2048, SHORT_PIECE = 96, BYTES_PER_TOKEN = 14 };

_Static_assert(VLN_MAX_TREE_TOKENS == 1 << PLACE_BITS, "an edge key holds two places");

score_table tabulate_scores(vln_context *ctx, vln_matrix m, bool unordered)
{
    mark start = memory_mark(ctx);
    u32 side = LESSER(LESSER(m.rows, LARGEST_CORNER), m.entries);
    u32 *corner = ZEROS(ctx, u32, side * side);
    u8 *is_outside = NEW(ctx, u8, m.entries);
    RUN_ITEMS(ctx, fill_corner, m.entries, .e = ENTRIES_OF(m), .value = m.value, .corner = corner,
              .side = side, .unordered = unordered, .is_outside = is_outside);
    selection outside = compact(ctx, is_outside, m.entries);
    u64 *keys = NEW(ctx, u64, outside.count);
    u64 *values = NEW(ctx, u64, outside.count);
    RUN_ITEMS(ctx, list_scores, outside.count, .e = ENTRIES_OF(m), .value = m.value,
              .index = outside.index, .keys = keys, .values = values);
    RELEASE(ctx, is_outside, outside.index);
    map_state rest =
        map_update(ctx, (map_state){0}, (map_batch){keys, values, outside.count, false});
    score_table scores = {corner, side, unordered, rest.table};
    KEEP(ctx, start, SCORE_ARRAYS(scores));
    return scores;
}

/* Long pieces get many lanes, or the longest alone would take longer than all the rest. */
static const struct {
    u32 shortest, longest, lanes;
} tiers[] = {{SHORT_PIECE + 1, VLN_MAX_TREE_TOKENS, 1024}, {2, SHORT_PIECE, 32}};

vln_edges spanning_trees(vln_context *ctx, vln_sequences sentences, score_table scores)
{
    mark start = memory_mark(ctx);
    selection pieces =
        compact(ctx, flag_openings(ctx, sentences, VLN_MAX_TREE_TOKENS), sentences.length);
    u32 count = sentences.length - pieces.count;
    u32 *left = NEW(ctx, u32, count);
    u32 *right = NEW(ctx, u32, count);
    u8 *flags = NEW(ctx, u8, pieces.count);
    for (size_t t = 0; t < COUNT_OF(tiers); t++) {
        RUN_ITEMS(ctx, flag_lengths, pieces.count, .pieces = pieces.index,
                  .shortest = tiers[t].shortest, .longest = tiers[t].longest, .flags = flags);
        selection chosen = compact(ctx, flags, pieces.count);
        shape size = {chosen.count, tiers[t].lanes, tiers[t].longest * BYTES_PER_TOKEN};
        RUN(ctx, grow_trees, size, .ids = sentences.ids, .pieces = pieces.index,
            .chosen = chosen.index, .longest = tiers[t].longest, .corner = scores.corner,
            .side = scores.side, .unordered = scores.unordered, .rest = scores.rest, .left = left,
            .right = right);
    }
    KEEP(ctx, start, left, right);
    return (vln_edges){count, left, right};
}

void vln_edges_free(vln_context *ctx, vln_edges *edges)
{
    RELEASE(ctx, edges->left, edges->right);
    *edges = (vln_edges){0};
}

vln_status vln_spanning_trees(vln_context *ctx, const vln_sequences *sentences,
                              const vln_matrix *scores, bool unordered, vln_edges *edges)
{
    mark start = call_begin(ctx);
    if (scores->rows != scores->columns)
        FAIL(ctx, VLN_ERR_INPUT, "scores must be a square matrix, not %u by %u", scores->rows,
             scores->columns);
    vln_sequences checked = sentences_from_caller(ctx, sentences, scores->rows);
    score_table table = tabulate_scores(ctx, matrix_from_caller(ctx, scores), unordered);
    vln_edges made = spanning_trees(ctx, checked, table);
    bool stay = on_device(ctx, sentences->start);
    made.left = RESULT(ctx, made.left, made.count, stay);
    made.right = RESULT(ctx, made.right, made.count, stay);
    *edges = call_end(ctx, start) ? (vln_edges){0} : made;
    return ctx->error.status;
}
