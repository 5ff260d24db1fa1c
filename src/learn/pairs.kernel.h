/* Tokens are sorted by word, which brings the repeats of each pair close together. A group counts
 * those with a frequent partner in its own memory, which leaves a third as many keys to sort. */
#include "device/kernel.h"

/* A token is its word, how many tokens before it it pairs with, and its position in the slice. */
enum { POSITION_BITS = 25, REACH_BITS = 8, WORD_SHIFT = POSITION_BITS + REACH_BITS };
enum { TOKENS_AHEAD = 16 };

INLINE u32 token_position(u64 token)
{
    return (u32)token & ((1U << POSITION_BITS) - 1);
}

INLINE u32 token_reach(u64 token)
{
    return (u32)(token >> POSITION_BITS) & ((1U << REACH_BITS) - 1);
}

INLINE u32 token_word(u64 token)
{
    return (u32)(token >> WORD_SHIFT);
}

KERNEL(pack_tokens, IN(u32, ids), IN(u8, opens), VAL(u32, n), VAL(u32, window), OUT(u64, tokens))
{
    range mine = lane_range(g, TILE, a.n);
    u32 reach = 0;
    while (mine.begin < mine.end && reach < a.window && !*(a.opens + mine.begin - reach))
        reach++;
    for (u32 i = mine.begin; i < mine.end; i++) {
        reach &= a.opens[i] - 1U;
        a.tokens[i] = (u64)a.ids[i] << WORD_SHIFT | (u64)reach << POSITION_BITS | i;
        reach += reach < a.window;
    }
}

/* A key is a left word, a right word, and in `repeat_bits` one less than their count. */
#define pair_output_FIELDS \
    OUT(u64, keys), OUT(u32, written), VAL(u32, word_bits), VAL(u32, repeat_bits)
VIEW(pair_output);

/* A group takes `step` tokens at a time, with `sharing` lanes to each, and no lane meets more than
 * `depth` pairs in them. `counters` is 0 or a power of two. */
#define pair_plan_FIELDS \
    VAL(u32, tile), VAL(u32, step), VAL(u32, sharing), VAL(u32, depth), VAL(u32, counters)
VIEW(pair_plan);

/* A group's memory. Each of some right words from `first_word` has a count for each of the
 * commonest `head` left words. The other pairs wait in their lane's queue. */
typedef struct tally {
    SHARED u64 *queue; /* every LANES-th key is this lane's */
    SHARED u32 *counts, *cursor;
    u32 first_word, head;
    pair_output out;
} tally;

INLINE u64 pair_key(pair_output out, u32 left, u32 right)
{
    return ((u64)left << out.word_bits | right) << out.repeat_bits;
}

/* Writes the queues out, in no fixed order. */
INLINE void empty_queues(group g, tally t, u32 length)
{
    u64 total = 0;
    u32 before = (u32)group_scan(g, length, &total);
    if (LANE == 0)
        *t.cursor = global_add(t.out.written, (u32)total);
    SYNC();
    GLOBAL u64 *keys = t.out.keys + *t.cursor + before;
    for (u32 i = 0; i < length; i++)
        keys[i] = t.queue[i * LANES];
}

/* Returns the length of the queue. No branch depends on whether a pair is counted, which cannot be
 * predicted: one that is not adds 0, and one that is gets overwritten in the queue. */
INLINE u32 tally_tokens(tally t, u32 sharing, GLOBAL const u32 *ids, GLOBAL const u64 *tokens,
                        range step, u32 n)
{
    u64 left_unit = pair_key(t.out, 1, 0);
    u32 in_head = GREATER(t.head, 1U) - 1;
    u32 length = 0;
    for (u32 i = step.begin + LANE / sharing; i < step.end; i += LANES / sharing) {
        u64 later = tokens[LESSER(i + TOKENS_AHEAD, n - 1)];
        PREFETCH(ids + token_position(later) - token_reach(later));
        PREFETCH(ids + token_position(later));
        u64 token = tokens[i];
        u64 key = pair_key(t.out, 0, token_word(token));
        SHARED u32 *row = t.counts + (token_word(token) - t.first_word) * t.head;
        GLOBAL const u32 *partners = ids + token_position(token) - token_reach(token);
        for (u32 j = LANE % sharing; j < token_reach(token); j += sharing) {
            u32 left = partners[j];
            shared_add(&row[left & in_head], left < t.head);
            t.queue[length * LANES] = key + left * left_unit;
            length += left >= t.head;
        }
    }
    return length;
}

/* Writes out the first `used` counts, and leaves them 0. */
INLINE void empty_counts(group g, tally t, u32 depth, u32 used)
{
    u32 bits = index_bits(t.head);
    u64 left_unit = pair_key(t.out, 1, 0);
    u64 right_unit = pair_key(t.out, 0, 1);
    for (u32 first = 0; first < used; first += depth * LANES) {
        u32 length = 0;
        EACH_LANE (at, first, LESSER(used, first + depth * LANES)) {
            u32 count = t.counts[at];
            t.counts[at] = 0;
            t.queue[length * LANES] = (at & (t.head - 1)) * left_unit +
                                      (t.first_word + (at >> bits)) * right_unit + count - 1;
            length += count != 0;
        }
        empty_queues(g, t, length);
    }
}

/* The end of the tokens that have the word of token `at`. */
INLINE u32 end_of_word(GLOBAL const u64 *tokens, u32 at, u32 end)
{
    u32 word = token_word(tokens[at]);
    while (at < end) {
        u32 middle = at + (end - at) / 2;
        if (token_word(tokens[middle]) == word)
            at = middle + 1;
        else
            end = middle;
    }
    return at;
}

/* The counters are shared out among whole words that have enough tokens to pay for emptying them.
 */
KERNEL(combine_pairs, IN(u32, ids), IN(u64, tokens), VAL(u32, n), PART(pair_plan, plan),
       PART(pair_output, out))
{
    SHARED u32 *cursor = g.memory + 2 * a.plan.depth * LANES;
    tally t = {(SHARED u64 *)g.memory + LANE, cursor + 1, cursor, 0, 0, a.out};
    EACH_LANE (at, 0, a.plan.counters + 1)
        t.counts[at] = 0;
    SYNC();
    for (u32 next = g.index * a.plan.tile, last = LESSER(a.n, next + a.plan.tile); next < last;) {
        u32 end = end_of_word(a.tokens, LESSER(next + a.plan.counters / 8, last - 1), last);
        end = a.plan.counters ? end : last;
        t.first_word = token_word(a.tokens[next]);
        u32 words = token_word(a.tokens[end - 1]) - t.first_word + 1;
        t.head = a.plan.counters >> index_bits(words);
        for (; next < end; next = LESSER(end, next + a.plan.step)) {
            range step = {next, LESSER(end, next + a.plan.step)};
            empty_queues(
                g, t, tally_tokens(t, LANES == 1 ? 1 : a.plan.sharing, a.ids, a.tokens, step, a.n));
        }
        empty_counts(g, t, a.plan.depth, words * t.head);
    }
}
