#include "text/tokens.h"

#include "text/tokens.kernel.h"

spans find_tokens(vln_context *ctx, utf8 text, u32 *count)
{
    mark start = memory_mark(ctx);
    u32 stretches = text.size / STRETCH + 1; /* the last token ends one past the text */
    u32 *starts = NEW(ctx, u32, stretches);
    u32 *ends = NEW(ctx, u32, stretches);
    u32 *offsets = NEW(ctx, u32, stretches + 1);
    u32 *fault = NONES(ctx, 1);
    u64 *traits = NEW(ctx, u64, 256);
    RUN_ITEMS(ctx, tabulate_traits, 256, .kinds = text.kinds, .traits = traits);
    RUN_ITEMS(ctx, mark_tokens, stretches, .text = text, .traits = traits, .starts = starts,
              .ends = ends, .counts = offsets, .fault = fault);
    u32 invalid = read_u32(ctx, fault);
    if (invalid != NONE)
        FAIL(ctx, VLN_ERR_INPUT, "byte %u of the text is a NUL, or is not valid UTF-8", invalid);
    *count = scan(ctx, offsets, stretches, "tokens");
    u32 *begin = NEW(ctx, u32, *count);
    u32 *end = NEW(ctx, u32, *count);
    RUN_ITEMS(ctx, list_tokens, stretches, .starts = starts, .ends = ends, .offsets = offsets,
              .begin = begin, .end = end);
    KEEP(ctx, start, begin, end);
    return (spans){text.bytes, begin, end, text.size, 1};
}
