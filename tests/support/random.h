/* Random inputs, which are the same on every run. */
#ifndef SUPPORT_RANDOM_H
#define SUPPORT_RANDOM_H

#include "support/suite.h"

void seed_random(const char *test_name);
u64 random_bits(void);
u32 random_below(u32 n);
/* Below n, with the chance of k falling as 1 / (k + 1), like the ranks of words. */
u32 random_zipf(u32 n);
u64 *random_values(u32 n, u32 bits);
u32 *random_permutation(u32 n);

/* Zipf words in sentences of 0 to `longest` tokens. */
vln_sequences random_sentences(u32 tokens, u32 words, u32 longest);
/* Unsorted, with repeats, Zipf columns, and counts from 0 to `largest`. */
vln_counts random_counts(u32 rows, u32 columns, u32 entries, u32 largest);
/* Sentences of Zipf words, each of which tends to be followed by its own few. */
char *random_prose(u32 tokens, u32 words);

#endif
