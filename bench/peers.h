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

/* A build without CUDA has no peers, and no CUDA device on which they would be called. */
#define PEER __attribute__((weak)) peer

PEER cub_sort_pairs(int repeats, const uint64_t *keys, const uint64_t *values, uint32_t n);
/* Sorts on the low `bits`. */
PEER cub_sort_narrow(int repeats, const uint32_t *keys, const uint32_t *values, uint32_t n,
                     int bits);
/* Sorts on the low `bits`, and counts runs. Fails unless it finds `distinct` of them. */
PEER cub_count(int repeats, const uint64_t *keys, uint32_t n, int bits, uint32_t distinct);
/* Multiplies a matrix by its transpose, which is made beforehand. Picks no neighbours. */
PEER cusparse_cosines(int repeats, const unit_rows *m);

#endif
