#include "map/sequences.h"

#include "map/sequences.kernel.h"
#include "primitives/primitives.h"

spans spans_of(const vln_sequences *s)
{
    const void *items = s->ids ? (const void *)s->ids : s->bytes;
    return (spans){items, s->start, s->start + 1, s->length, s->ids ? sizeof(u32) : 1};
}

static vln_sequences with_checked_sizes(vln_context *ctx, const vln_sequences *given)
{
    static const u32 no_sequences[] = {0};
    if (given->bytes && given->ids)
        FAIL(ctx, VLN_ERR_INPUT, "sequences must have bytes or ids, not both");
    return (vln_sequences){.count = checked_count(ctx, given->count, "sequences"),
                           .length = checked_count(ctx, given->length, "items"),
                           .start = given->start || given->count ? given->start : no_sequences};
}

static void refuse_start(vln_context *ctx, u32 at, u32 length)
{
    FAIL(ctx, VLN_ERR_INPUT, "start[%u] is out of order: starts must rise from 0 to the length, %u",
         at, length);
}

vln_sequences sequences_on_host(vln_context *ctx, const vln_sequences *given)
{
    vln_sequences s = with_checked_sizes(ctx, given);
    s.start = TO_HOST(ctx, s.start, s.count + 1);
    if (given->bytes)
        s.bytes = TO_HOST(ctx, given->bytes, s.length);
    else
        s.ids = TO_HOST(ctx, given->ids, s.length);
    for (u32 i = 0; i <= s.count && !failed(ctx); i++)
        if (is_out_of_order(s.start, i, s.count, s.length))
            refuse_start(ctx, i, s.length);
    return s;
}

vln_sequences sequences_from_caller(vln_context *ctx, const vln_sequences *given)
{
    vln_sequences s = with_checked_sizes(ctx, given);
    s.start = TO_DEVICE(ctx, s.start, s.count + 1);
    if (given->bytes)
        s.bytes = TO_DEVICE(ctx, given->bytes, s.length);
    else
        s.ids = TO_DEVICE(ctx, given->ids, s.length);
    u32 *fault = NONES(ctx, 1);
    RUN_ITEMS(ctx, check_starts, s.count + 1, .start = s.start, .length = s.length, .fault = fault);
    u32 at = read_u32(ctx, fault);
    if (at != NONE)
        refuse_start(ctx, at, s.length);
    return s;
}

vln_sequences sequences_result(vln_context *ctx, vln_sequences made, bool stay)
{
    made.start = RESULT(ctx, made.start, made.count + 1, stay);
    made.bytes = made.bytes ? RESULT(ctx, made.bytes, made.length, stay) : NULL;
    made.ids = made.ids ? RESULT(ctx, made.ids, made.length, stay) : NULL;
    return made;
}

void vln_sequences_free(vln_context *ctx, vln_sequences *sequences)
{
    RELEASE(ctx, SEQUENCE_ARRAYS(*sequences));
    *sequences = (vln_sequences){0};
}

vln_sequences take_spans(vln_context *ctx, spans from, const u32 *index, u32 count)
{
    u32 *start = NEW(ctx, u32, count + 1);
    RUN_ITEMS(ctx, measure_spans, count, .from = from, .index = index, .lengths = start);
    u32 length = scan(ctx, start, count, "items");
    void *items = device_alloc(ctx, (u64)length * from.width);
    RUN_ITEMS(ctx, copy_spans, count, .from = from, .index = index, .start = start, .bytes = items);
    return (vln_sequences){count, length, start, from.width == 1 ? items : NULL,
                           from.width == 1 ? NULL : items};
}

vln_sequences concatenate(vln_context *ctx, const vln_sequences *parts, size_t count)
{
    u64 sequences = 0;
    u64 length = 0;
    for (size_t p = 0; p < count; p++) {
        sequences += parts[p].count;
        length += parts[p].length;
    }
    u32 *start = NEW(ctx, u32, checked_count(ctx, sequences, "sequences") + 1);
    u32 *ids = NEW(ctx, u32, checked_count(ctx, length, "items"));
    vln_sequences all = {.start = start, .ids = ids};
    for (const vln_sequences *part = parts; part < parts + count && !failed(ctx); part++) {
        add_to_each(ctx, start + all.count, part->start, part->count + 1, all.length);
        COPY(ctx, ids + all.length, part->ids, part->length);
        all.count += part->count;
        all.length += part->length;
    }
    return all;
}
