/* Slow and simple ways to count and to number, from which the references are built. */
#ifndef SUPPORT_PLAIN_H
#define SUPPORT_PLAIN_H

#include "support/suite.h"

typedef struct cell {
    u32 row, column;
    u64 count;
} cell;

typedef struct tally {
    cell *cells;
    u32 size, room;
} tally;

tally new_tally(u32 room);
void tally_add(tally *t, u32 row, u32 column, u64 count);
/* By row, then column, then count. */
void tally_sort(tally t);
vln_counts tally_as_given(tally t, u32 rows, u32 columns);
/* Sorted, with repeats added up and zeros left out. */
vln_counts tally_summed(tally t, u32 rows, u32 columns);
vln_counts summed(vln_counts m);
/* In a matrix that is summed. */
u64 count_at(vln_counts m, u32 row, u32 column);
/* Reads the counts as signed quarters, which floats add exactly. */
vln_matrix as_quarters(vln_counts m);

typedef struct margins {
    double *row, *column, total;
} margins;

margins margins_of(vln_counts m);

/* What vln_intern() should give. */
vln_sequences plain_intern(vln_sequences all, u32 *numbers);

#endif
