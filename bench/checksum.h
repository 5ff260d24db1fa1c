/* Counts are checked without a sort: if the entries are distinct, and their hashes times their
 * counts sum to the hashes of what was counted, then they are right but for a fluke of hashing. */
#ifndef BENCH_CHECKSUM_H
#define BENCH_CHECKSUM_H

#include "bench.h"

/* SplitMix64, which is one to one. */
static inline u64 mix(u64 x)
{
    x += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
}

static inline u64 extend(u64 hash, u64 item)
{
    return mix(mix(hash) + item);
}

/* The hash of each sequence, extended from 0 item by item; null if two are equal. */
const u64 *distinct_hashes(row *r, vln_sequences s);

/* Whether the entries are in order, and sum to `expected` as extend(column, row). A column stands
 * for its item of `column_hashes`, if there are any. */
bool counts_match(vln_counts c, const u64 *column_hashes, u64 expected);

#endif
