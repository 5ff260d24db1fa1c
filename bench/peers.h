/* The same work in NVIDIA's libraries. Every array is on the current CUDA device. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "timing.h"

#include <stdint.h>

typedef struct peer {
    char name[200]; /* and, where there are no runs, why it failed */
    timing time;
} peer;

/* Compressed rows, each of unit length. */
typedef struct unit_rows {
    uint32_t rows, columns, entries;
    const uint32_t *start, *column;
    const float *value;
    double cosine_sum; /* over every two rows, to tell a right product from a wrong one */
} unit_rows;

peer cub_sort_pairs(int repeats, const uint64_t *keys, const uint64_t *values, uint32_t n);
/* Sorts on the low `bits`, and counts runs. Fails unless it finds `distinct` of them. */
peer cub_count(int repeats, const uint64_t *keys, uint32_t n, int bits, uint32_t distinct);
/* Multiplies a matrix by its transpose, which is made beforehand. Picks no neighbours. */
peer cusparse_cosines(int repeats, const unit_rows *m);

#ifdef WITH_PEERS
#define PEER(r, call, ...) call((r)->repeats, __VA_ARGS__)
#else
#define PEER(r, call, ...) ((void)sizeof call((r)->repeats, __VA_ARGS__), (peer){0})
#endif

#endif
