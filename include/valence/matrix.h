/* Sparse matrices: counts, weights made from them, and the cosines between rows.
 *
 * Entry i is at (row[i], column[i]). Entries may be given in any order, and repeated ones add.
 * They are returned by row and then column, unless a call says otherwise. */
#ifndef VALENCE_MATRIX_H
#define VALENCE_MATRIX_H

#include "context.h"

typedef struct vln_counts {
    uint32_t rows, columns, entries;
    const uint32_t *row, *column;
    const uint64_t *count;
} vln_counts;

typedef struct vln_matrix {
    uint32_t rows, columns, entries;
    const uint32_t *row, *column;
    const float *value;
} vln_matrix;

VLN_API void vln_counts_free(vln_context *ctx, vln_counts *counts);
VLN_API void vln_matrix_free(vln_context *ctx, vln_matrix *matrix);

/* With n a count, r and c its row's and column's sums, t the sum of all, and logarithms base 2: */
typedef enum vln_weighting {
    VLN_WEIGHT_COUNT,        /* n */
    VLN_WEIGHT_MI,           /* log(n t / (r c)) */
    VLN_WEIGHT_UNORDERED_MI, /* MI of {row, column} without the diagonal, where r and c count the
                                pairs that hold each; gives only entries with row < column */
    VLN_WEIGHT_DAMPED_PPMI   /* (MI - 1) n / (n + 1), keeping only what is positive */
} vln_weighting;

/* Counts of zero are left out. The counts must sum to less than 2^62. */
VLN_API vln_status vln_weigh(vln_context *ctx, const vln_counts *counts, vln_weighting weighting,
                             vln_matrix *weights);

typedef struct vln_cosine_options {
    uint32_t top;       /* neighbours a row; 0 for all of them, with each pair given once */
    bool use_threshold; /* leave out scores under `threshold`; an equal score passes */
    double threshold;   /* rounded to millionths, as scores are */
} vln_cosine_options;

/* Finds similar rows: `similar` gets (row, neighbour, cosine), by row and then best first, with
 * ties to the earlier neighbour. Cosines are whole millionths, within 1e-5 of the true value, and
 * equal rows score exactly 1. A row is not its own neighbour, and zero scores are left out. */
VLN_API vln_status vln_cosine(vln_context *ctx, const vln_matrix *matrix,
                              const vln_cosine_options *options, vln_matrix *similar);

#endif
