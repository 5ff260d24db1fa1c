/* The positions of a sparse matrix's entries, whatever their values are. */
#ifndef MATRIX_ENTRIES_H
#define MATRIX_ENTRIES_H

#include "device/kernel.h"

#define entries_FIELDS \
    VAL(u32, rows), VAL(u32, columns), VAL(u32, count), IN(u32, row), IN(u32, column)
VIEW(entries);

/* Of a vln_counts or a vln_matrix. */
#define ENTRIES_OF(m) ((entries){(m).rows, (m).columns, (m).entries, (m).row, (m).column})

INLINE u64 entry_key(entries e, u32 i)
{
    return join32(e.row[i], e.column[i]);
}

#endif
