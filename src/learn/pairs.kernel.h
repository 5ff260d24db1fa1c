/* Tokens are sorted by word, which brings the repeats of each pair close together. A group counts
 * them in its own memory, so that only about a quarter of the pairs are left to be sorted. */
#include "device/kernel.h"

/* A token is its word, how many tokens before it it pairs with, and its position in the slice. */
enum { POSITION_BITS = 25, REACH_BITS = 8, WORD_SHIFT = POSITION_BITS + REACH_BITS };
enum { TOKENS_AHEAD = 16, STEPS_IN_TILE = 32 };

INLINE u32 token_position(u64 token)
{
    return (u32)token & ((1U << POSITION_BITS) - 1);
}

INLINE u32 token_reach(u64 token)
{
    return (u32)(token >> POSITION_BITS) & ((1U << REACH_BITS) - 1);
}

ITEM_KERNEL(pack_tokens, IN(u32, ids), IN(u8, opens), VAL(u32, first), VAL(u32, window),
            OUT(u64, tokens))
{
    u32 reach = 0;
    while (reach < a.window && !a.opens[a.first + i - reach])
        reach++;
    a.tokens[i] = (u64)a.ids[a.first + i] << WORD_SHIFT | (u64)reach << POSITION_BITS | i;
}

/* All ones is empty, and so `repeats` is one less than the count. */
typedef struct pair_slot {
    u32 left, right, repeats;
} pair_slot;

/* A pair is written as its left word, its right word, and `repeat_bits` of its repeats. */
#define pair_output_FIELDS \
    OUT(u64, keys), OUT(u32, written), VAL(u32, word_bits), VAL(u32, repeat_bits)
VIEW(pair_output);

INLINE bool claim_half(SHARED u32 *half_key, u32 word)
{
    u32 held = shared_swap_if(half_key, NONE, word);
    return (held == NONE ? word : held) == word;
}

/* Returns whether the pair is new. Only a lane whose left word is in a slot sets its right word,
 * so two 32-bit swaps do the work of a 64-bit one. The frequent partners of one word have low ids,
 * and so get adjacent slots and never collide. */
INLINE bool tally_pair(SHARED pair_slot *slots, u32 bits, u32 left, u32 right)
{
    u32 at = (left + (right * 0x9E3779B1U >> (32 - bits))) & ((1U << bits) - 1);
    while (!claim_half(&slots[at].left, left) || !claim_half(&slots[at].right, right))
        at = (at + (left * 0x85EBCA6BU >> (32 - bits) | 1)) & ((1U << bits) - 1);
    return shared_add(&slots[at].repeats, 1) == NONE;
}

/* Returns how many new pairs this lane found. With fewer tokens than lanes, lanes share a token. */
INLINE u32 tally_tokens(SHARED pair_slot *slots, u32 bits, GLOBAL const u32 *ids,
                        GLOBAL const u64 *tokens, range step)
{
    u32 sharing = LANES == 1 ? 1 : GREATER(LANES >> index_bits(step.end - step.begin), 1U);
    u32 added = 0;
    for (u32 i = step.begin + LANE / sharing; i < step.end; i += LANES / sharing) {
        u64 later = tokens[LESSER(i + TOKENS_AHEAD, step.end - 1)];
        PREFETCH(ids + token_position(later) - token_reach(later));
        PREFETCH(ids + token_position(later));
        u64 token = tokens[i];
        GLOBAL const u32 *right = ids + token_position(token);
        for (u32 back = 1 + LANE % sharing; back <= token_reach(token); back += sharing)
            added += tally_pair(slots, bits, *(right - back), (u32)(token >> WORD_SHIFT));
    }
    return added;
}

/* Writes the pairs out, in no fixed order. One with too many repeats for a key takes several. */
INLINE void flush_pairs(group g, SHARED const pair_slot *slots, u32 bits, SHARED u32 *cursor,
                        pair_output out)
{
    u32 keys = 0;
    EACH_LANE (at, 0, 1U << bits)
        keys += (u32)(((i32)slots[at].repeats >> out.repeat_bits) + 1);
    u64 total = 0;
    group_scan(g, keys, &total);
    if (LANE == 0)
        *cursor = global_add(out.written, (u32)total);
    SYNC();
    i32 most = (1 << out.repeat_bits) - 1;
    EACH_LANE (at, 0, 1U << bits) {
        u64 pair = ((u64)slots[at].left << out.word_bits | slots[at].right) << out.repeat_bits;
        for (i32 repeats = (i32)slots[at].repeats; repeats >= 0; repeats -= most + 1)
            out.keys[shared_add(cursor, 1)] = pair | (u32)LESSER(repeats, most);
    }
    SYNC();
}

/* The pairs of `step` tokens must fill less than half of the 2^bits slots. */
KERNEL(combine_pairs, IN(u32, ids), IN(u64, tokens), VAL(u32, n), VAL(u32, step), VAL(u32, bits),
       PART(pair_output, out))
{
    SHARED pair_slot *slots = (SHARED pair_slot *)(g.memory + 1);
    u32 next = g.index * a.step * STEPS_IN_TILE;
    for (u32 end = LESSER(a.n, next + a.step * STEPS_IN_TILE); next < end;) {
        EACH_LANE (word, 0, 3U << a.bits)
            g.memory[1 + word] = NONE;
        SYNC();
        for (u64 held = 0, added = 0; next < end && held <= 1U << (a.bits - 1); held += added) {
            range step = {next, LESSER(end, next + a.step)};
            group_scan(g, tally_tokens(slots, a.bits, a.ids, a.tokens, step), &added);
            next = step.end;
        }
        SYNC();
        flush_pairs(g, slots, a.bits, g.memory, a.out);
    }
}
