#include "map/intern.kernel.h"
#include "map/sequences.h"
#include "primitives/primitives.h"

vln_sequences intern(vln_context *ctx, spans all, u32 count, u32 *numbers)
{
    mark start = memory_mark(ctx);
    u32 cells = count + count / 2 + 1;
    u32 bits = bit_length(count); /* so that no index is all ones, as an empty cell is */
    u32 *hashes = NEW(ctx, u32, count);
    u32 *table = NONES(ctx, cells);
    u8 *is_first = NEW(ctx, u8, count);
    RUN_ITEMS(ctx, hash_spans, count, .all = all, .hashes = hashes);
    RUN_ITEMS(ctx, claim_cells, count, .all = all, .hashes = hashes, .table = table, .cells = cells,
              .bits = bits, .where = numbers);
    RUN_ITEMS(ctx, find_firsts, count, .table = table, .bits = bits, .where = numbers,
              .is_first = is_first);
    selection firsts = compact(ctx, is_first, count);
    u32 *number_at = hashes;
    RUN_ITEMS(ctx, number_firsts, firsts.count, .firsts = firsts.index, .number = number_at);
    renumber(ctx, numbers, count, number_at);
    vln_sequences distinct = take_spans(ctx, all, firsts.index, firsts.count);
    KEEP(ctx, start, SEQUENCE_ARRAYS(distinct));
    return distinct;
}

vln_status vln_intern(vln_context *ctx, const vln_sequences *sequences, uint32_t *numbers,
                      vln_sequences *distinct)
{
    mark start = call_begin(ctx);
    vln_sequences all = sequences_from_caller(ctx, sequences);
    u32 *room = ROOM_FOR(ctx, numbers, all.count);
    vln_sequences made = intern(ctx, spans_of(&all), all.count, room);
    made = sequences_result(ctx, made, on_device(ctx, sequences->start));
    COPY(ctx, numbers, room, all.count);
    *distinct = call_end(ctx, start) ? (vln_sequences){0} : made;
    return ctx->error.status;
}
