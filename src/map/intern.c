#include "map/intern.kernel.h"
#include "map/sequences.h"
#include "primitives/primitives.h"

enum { HOPEFUL_PATIENCE = 128 };

/* Sets where[i] to the cell of span i. */
static span_table fill_table(vln_context *ctx, spans all, u32 count, u32 likely, u32 *where)
{
    digest *digests = NEW(ctx, digest, count);
    RUN_ITEMS(ctx, digest_spans, count, .all = all, .digests = digests);
    span_table table = {.bits =
                            bit_length(count)}; /* so no index is all ones, as an empty cell is */
    for (bool hopeful = likely < count;; hopeful = false) {
        table.size = hopeful ? 2 * likely + 1 : LESSER(count + count / 2 + 1, VLN_MAX_ITEMS + 1);
        table.patience = hopeful ? HOPEFUL_PATIENCE : table.size;
        table.cells = NONES(ctx, table.size);
        u32 *crowded = ZEROS(ctx, u32, 1);
        RUN(ctx, claim_cells, tiles(ctx, count, TILE, 0), .all = all, .digests = digests,
            .n = count, .table = table, .where = where, .crowded = crowded);
        if (!hopeful || !read_u32(ctx, crowded))
            break;
    }
    release(ctx, digests);
    return table;
}

selection number_spans(vln_context *ctx, spans all, u32 count, u32 likely, u32 *numbers)
{
    mark start = memory_mark(ctx);
    span_table table = fill_table(ctx, all, count, likely, numbers);
    u8 *is_first = ZEROS(ctx, u8, count);
    RUN_ITEMS(ctx, flag_firsts, table.size, .table = table, .is_first = is_first);
    selection firsts = compact(ctx, is_first, count);
    RUN_ITEMS(ctx, number_cells, firsts.count, .firsts = firsts.index, .where = numbers,
              .cells = table.cells);
    renumber(ctx, numbers, count, table.cells);
    KEEP(ctx, start, firsts.index);
    return firsts;
}

vln_sequences intern(vln_context *ctx, spans all, u32 count, u32 likely, u32 *numbers)
{
    selection firsts = number_spans(ctx, all, count, likely, numbers);
    vln_sequences distinct = take_spans(ctx, all, firsts.index, firsts.count);
    release(ctx, firsts.index);
    return distinct;
}

vln_status vln_intern(vln_context *ctx, const vln_sequences *sequences, uint32_t *numbers,
                      vln_sequences *distinct)
{
    mark start = call_begin(ctx);
    vln_sequences all = sequences_from_caller(ctx, sequences);
    u32 *room = ROOM_FOR(ctx, numbers, all.count);
    vln_sequences made = intern(ctx, spans_of(&all), all.count, all.count, room);
    made = sequences_result(ctx, made, on_device(ctx, sequences->start));
    COPY(ctx, numbers, room, all.count);
    *distinct = call_end(ctx, start) ? (vln_sequences){0} : made;
    return ctx->error.status;
}
