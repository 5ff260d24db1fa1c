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

/* A group's memory. Each of some right words from `first_word` has a count for each of the
 * commonest `head` left words. Other pairs wait in a queue, whose length follows the counts. */
typedef struct tally {
    SHARED u64 *queue; /* `room` keys, and then a spare one for each lane */
    SHARED u32 *counts;
    u32 room, counters, first_word, head;
    pair_output out;
} tally;

INLINE u64 pair_key(pair_output out, u32 left, u32 right)
{
    return ((u64)left << out.word_bits | right) << out.repeat_bits;
}

/* Writes the queue out, in no fixed order. */
INLINE void empty_queue(tally t)
{
    SHARED u32 *length = t.counts + t.counters;
    SYNC();
    if (LANE == 0) {
        length[1] = global_add(t.out.written, length[0]);
        length[2] = length[0];
        length[0] = 0;
    }
    SYNC();
    GLOBAL u64 *keys = t.out.keys + length[1];
    EACH_LANE (i, 0, length[2])
        keys[i] = t.queue[i];
    SYNC();
}

/* With fewer tokens than lanes, lanes share a token. */
INLINE void tally_tokens(tally t, GLOBAL const u32 *ids, GLOBAL const u64 *tokens, range step,
                         u32 n)
{
    u32 sharing = LANES == 1 ? 1 : GREATER(LANES >> index_bits(step.end - step.begin), 1U);
    u64 step_of_left = pair_key(t.out, 1, 0);
    for (u32 i = step.begin + LANE / sharing; i < step.end; i += LANES / sharing) {
        u64 later = tokens[LESSER(i + TOKENS_AHEAD, n - 1)];
        PREFETCH(ids + token_position(later) - token_reach(later));
        PREFETCH(ids + token_position(later));
        u64 token = tokens[i];
        u32 right = token_word(token);
        u32 row = (right - t.first_word) * t.head;
        u64 key = pair_key(t.out, 0, right);
        GLOBAL const u32 *partners = ids + token_position(token);
        for (u32 back = 1 + LANE % sharing; back <= token_reach(token); back += sharing) {
            u32 left = *(partners - back);
            /* One sum and one store serve both kinds of pair, which come in no predictable order. */
            u32 old = shared_add(&t.counts[choose(left < t.head, row + left, t.counters)], 1);
            t.queue[choose(left < t.head, t.room + LANE, old)] = key + left * step_of_left;
        }
    }
    empty_queue(t);
}

/* Writes out the first `used` counts, and leaves them 0. */
INLINE void empty_counts(tally t, u32 used)
{
    u32 bits = index_bits(t.head);
    for (u32 first = 0; first < used; first += t.room) {
        EACH_LANE (at, first, LESSER(used, first + t.room)) {
            u32 count = t.counts[at];
            u64 key = pair_key(t.out, at & (t.head - 1), t.first_word + (at >> bits));
            t.counts[at] = 0;
            t.queue[choose(count, shared_add(t.counts + t.counters, count != 0), t.room + LANE)] =
                key | (count - 1);
        }
        empty_queue(t);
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

/* The counters, 0 or a power of two, are shared out among whole words that have enough tokens to
 * pay for emptying them. The queue has room for the pairs of `step` tokens. */
KERNEL(combine_pairs, IN(u32, ids), IN(u64, tokens), VAL(u32, n), VAL(u32, tile), VAL(u32, step),
       VAL(u32, room), VAL(u32, counters), PART(pair_output, out))
{
    tally t = {
        (SHARED u64 *)g.memory, g.memory + 2 * (a.room + LANES), a.room, a.counters, 0, 0, a.out};
    EACH_LANE (at, 0, a.counters + 1)
        t.counts[at] = 0;
    SYNC();
    for (u32 next = g.index * a.tile, last = LESSER(a.n, next + a.tile); next < last;) {
        u32 end = end_of_word(a.tokens, LESSER(next + a.counters / 8, last - 1), last);
        end = a.counters ? end : last;
        t.first_word = token_word(a.tokens[next]);
        u32 words = token_word(a.tokens[end - 1]) - t.first_word + 1;
        t.head = a.counters >> index_bits(words);
        for (; next < end; next = LESSER(end, next + a.step)) {
            range step = {next, LESSER(end, next + a.step)};
            tally_tokens(t, a.ids, a.tokens, step, a.n);
        }
        empty_counts(t, words * t.head);
    }
}
