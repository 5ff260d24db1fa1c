/* Matrices as they cross the public interface. */
#ifndef MATRIX_CALLER_H
#define MATRIX_CALLER_H

#include "device/device.h"

#include <valence/matrix.h>

#define MATRIX_ARRAYS(m) (m).row, (m).column, (m).value

/* Each checks the entries, brings them to the device, puts them in order and sums the repeats. */
vln_counts counts_from_caller(vln_context *ctx, const vln_counts *given);
vln_matrix matrix_from_caller(vln_context *ctx, const vln_matrix *given);

vln_counts counts_result(vln_context *ctx, vln_counts made, bool stay);
/* Ends a public call whose result is a matrix. */
vln_status return_matrix(vln_context *ctx, mark start, vln_matrix made, bool stay, vln_matrix *to);

#endif
