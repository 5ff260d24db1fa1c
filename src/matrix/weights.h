/* From counts to weights. vln_weighting gives the formulas. */
#ifndef MATRIX_WEIGHTS_H
#define MATRIX_WEIGHTS_H

#include "device/device.h"

#include <valence/matrix.h>

/* The result shares no array with the counts. */
vln_matrix weigh(vln_context *ctx, vln_counts m, vln_weighting weighting);

/* VLN_WEIGHT_UNORDERED_MI, for a caller that has the transpose already. */
vln_matrix unordered_mi(vln_context *ctx, vln_counts m, vln_counts transposed);

/* What VLN_WEIGHT_MI gives for one entry, bit for bit. */
float mutual_information(u64 count, u64 total, u64 row_sum, u64 column_sum);

#endif
