/* Tokens are sorted by word first. Their pairs then come out in order of the right word, and need
 * sorting by the left one alone: half the passes over the six times larger array. */
#include "device/kernel.h"

/* A token is its word, how many tokens before it it pairs with, and its position in the slice. */
enum { POSITION_BITS = 25, REACH_BITS = 8, WORD_SHIFT = POSITION_BITS + REACH_BITS };
enum { TOKENS_AHEAD = 16 };

INLINE u32 token_position(u64 token)
{
    return (u32)token & ((1U << POSITION_BITS) - 1);
}

ITEM_KERNEL(pack_tokens, IN(u32, ids), IN(u8, opens), VAL(u32, first), VAL(u32, window),
            OUT(u64, tokens))
{
    u32 reach = 0;
    while (reach < a.window && !a.opens[a.first + i - reach])
        reach++;
    a.tokens[i] = (u64)a.ids[a.first + i] << WORD_SHIFT | (u64)reach << POSITION_BITS | i;
}

ITEM_KERNEL(read_reaches, IN(u64, tokens), OUT(u32, reaches))
{
    a.reaches[i] = (u32)(a.tokens[i] >> POSITION_BITS) & ((1U << REACH_BITS) - 1);
}

ITEM_KERNEL(write_pairs, IN(u32, ids), VAL(u32, first), IN(u64, tokens), IN(u32, offsets),
            OUT(u64, keys))
{
    if (i + TOKENS_AHEAD < a.items)
        PREFETCH(&a.ids[a.first + token_position(a.tokens[i + TOKENS_AHEAD])]);
    u32 right = (u32)(a.tokens[i] >> WORD_SHIFT);
    u32 left = a.first + token_position(a.tokens[i]);
    for (u32 at = a.offsets[i], end = a.offsets[i + 1]; at < end; at++)
        a.keys[at] = join32(a.ids[--left], right);
}
