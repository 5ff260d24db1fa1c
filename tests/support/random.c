#include "support/support.h"

#include <math.h>

static u64 state;

void seed_random(const char *test_name)
{
    const char *seed = getenv("VALENCE_SEED");
    state = seed ? strtoull(seed, NULL, 0) : 0;
    for (; *test_name; test_name++)
        state = random_bits() + (u8)*test_name;
}

/* SplitMix64. */
u64 random_bits(void)
{
    u64 x = state += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

u32 random_below(u32 n)
{
    return (u32)((random_bits() >> 32) * n >> 32);
}

u32 random_zipf(u32 n)
{
    return (u32)pow(n + 1.0, ldexp((double)(random_bits() >> 32), -32)) - 1;
}

u64 *random_values(u32 n, u32 bits)
{
    u64 *values = ARRAY(u64, n);
    for (u32 i = 0; i < n; i++)
        values[i] = random_bits() >> (64 - bits);
    return values;
}

u32 *random_permutation(u32 n)
{
    u32 *order = ARRAY(u32, n);
    for (u32 i = 0; i < n; i++) {
        u32 other = random_below(i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

vln_sequences random_sentences(u32 tokens, u32 words, u32 longest)
{
    u32 *ids = ARRAY(u32, tokens);
    for (u32 i = 0; i < tokens; i++)
        ids[i] = random_zipf(words);
    u32 *start = ARRAY(u32, 2 * tokens + 1);
    u32 count = 0;
    for (u32 end = 0; end < tokens; start[++count] = LESSER(end, tokens))
        end += count % 2 ? random_below(longest + 1) : 1 + random_below(longest);
    return (vln_sequences){count, tokens, start, NULL, ids};
}

vln_counts random_counts(u32 rows, u32 columns, u32 entries, u32 largest)
{
    tally made = new_tally(entries);
    for (u32 i = 0; i < entries; i++) {
        u32 row = random_below(rows);
        u32 column = random_zipf(columns);
        tally_add(&made, row, column, random_zipf(largest + 1));
    }
    return tally_as_given(made, rows, columns);
}

char *random_prose(u32 tokens, u32 words)
{
    char *text = ARRAY(char, 10 * tokens + 1);
    char *end = text;
    for (u32 i = 0, word = 0; i < tokens; i++) {
        word = random_below(2) ? random_zipf(words) : (word / 3 + random_below(3)) % words;
        for (u32 rest = word + 26; rest; rest /= 26)
            *end++ = (char)('a' + rest % 26);
        end = stpcpy(end, random_below(10) ? " " : "!\n");
    }
    return text;
}
